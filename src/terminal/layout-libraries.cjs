// Loads the layout libraries on first use. They are slow to load, and a start-up snapshot cannot
// hold their Intl.Segmenter. This is CommonJS because only `require` is both lazy and synchronous.
let stringWidth;
let wrapAnsi;

exports.stringWidth = (text) => (stringWidth ??= require('string-width').default)(text);

exports.wrapAnsi = (text, columns, options) =>
  (wrapAnsi ??= require('wrap-ansi').default)(text, columns, options);
