// Loads the layout libraries on first use. They are slow to load, and a start-up snapshot cannot
// hold their Intl.Segmenter. This is CommonJS because only `require` is both lazy and synchronous.

/** @type {typeof import('string-width').default} */
let stringWidth;
/** @type {typeof import('wrap-ansi').default} */
let wrapAnsi;

/** @param {string} text */
exports.stringWidth = (text) => {
  stringWidth ??= require('string-width').default;
  return stringWidth(text);
};

/**
 * @param {string} text
 * @param {number} columns
 * @param {import('wrap-ansi').Options} options
 */
exports.wrapAnsi = (text, columns, options) => {
  wrapAnsi ??= require('wrap-ansi').default;
  return wrapAnsi(text, columns, options);
};
