// Draws terminal text, with its colours, as an SVG that follows a dark or a light page.
import { stripVTControlCharacters } from 'node:util';

const CELL = { width: 8.4, height: 18 };
const MARGIN = 14;
const COLOURS = {
  31: 'red',
  32: 'green',
  33: 'yellow',
  34: 'blue',
  35: 'magenta',
  36: 'cyan',
  94: 'blue',
  95: 'magenta',
  96: 'cyan',
};

const STYLE = `
  svg { fill: #24292f; font: 14px 'DejaVu Sans Mono', Menlo, Consolas, monospace; white-space: pre }
  rect { fill: #f6f8fa } .bold { font-weight: bold } .dim { fill-opacity: .6 }
  .red { fill: #cf222e } .green { fill: #116329 } .yellow { fill: #9a6700 } .cyan { fill: #1b7c83 }
  .blue { fill: #0969da } .magenta { fill: #8250df }
  @media (prefers-color-scheme: dark) {
    svg { fill: #e6edf3 } rect { fill: #161b22 }
    .red { fill: #ff7b72 } .green { fill: #3fb950 } .yellow { fill: #d29922 } .cyan { fill: #39c5cf }
    .blue { fill: #58a6ff } .magenta { fill: #bc8cff }
  }`;

const escaped = (text) => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

/** Each word is pinned to its column, so that any font lines up. */
function drawRow(row, index) {
  const style = { weight: '', colour: '' };
  const words = [];
  let column = 0;
  for (const [position, piece] of row.split('\x1b[').entries()) {
    const [, code, rest = piece] = /^(\d+)m([^]*)/.exec(piece) ?? [];
    if (code === '1' || code === '2' || code === '22') {
      style.weight = { 1: 'bold', 2: 'dim' }[code] ?? '';
    } else if (code) style.colour = COLOURS[code] ?? '';
    const text = code || position === 0 ? rest : stripVTControlCharacters(`\x1b[${piece}`);
    for (const { 0: word, index: at } of text.matchAll(/\S+/g)) {
      const x = (MARGIN + (column + at) * CELL.width).toFixed(1);
      words.push(
        `<tspan x="${x}" class="${`${style.weight} ${style.colour}`.trim()}">${escaped(word)}</tspan>`,
      );
    }
    column += text.length;
  }
  return `<text y="${MARGIN + (index + 0.75) * CELL.height}">${words.join('')}</text>`;
}

export function terminalPicture(text, columns) {
  const rows = text.trimEnd().split('\n');
  const size = `width="${columns * CELL.width + 2 * MARGIN}" height="${rows.length * CELL.height + 2 * MARGIN}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size}>\n<style>${STYLE}\n</style>\n<rect ${size} rx="8"/>\n${rows.map(drawRow).join('\n')}\n</svg>\n`;
}
