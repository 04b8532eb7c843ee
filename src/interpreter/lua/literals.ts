// Respells Karmada's literals for Lua 5.4, each on one line.
import { LETTER_ESCAPES } from '../../base/escapes.ts';

// Printable ASCII in double quotes, with no escape.
const PLAIN_STRING = /^"[ !#-[\]-~]*"$/;

/** Every number is a float. */
export function numberLiteral(spelling: string): string {
  const value = Number(spelling);
  if (!Number.isFinite(value)) return '(0.0/0.0)';
  return /[.e]/.test(String(value)) ? String(value) : `${value}.0`;
}

export function stringLiteral(spelling: string): string {
  if (PLAIN_STRING.test(spelling)) return spelling;
  const bytes = Buffer.from(spelling).toString('latin1');
  const [, level] = /^\[(=*)\[/.exec(bytes) ?? [];
  if (level === undefined) return quoteBytes(unescape(bytes.slice(1, -1)));
  const bracket = level.length + 2;
  const content = bytes.slice(bracket, -bracket).replace(/\r\n?|\n\r/g, '\n');
  return quoteBytes(content.replace(/^\n/, ''));
}

export function quote(text: string): string {
  return quoteBytes(Buffer.from(text).toString('latin1'));
}

/** An escape that Lua 5.1 does not know, `\x41` included, just loses its backslash. */
function unescape(content: string): string {
  return content.replace(/\\(\d{1,3}|\r\n?|[^])/g, (_, escape: string) => {
    if (/^\d/.test(escape)) return String.fromCharCode(Number(escape) % 256);
    return escape.startsWith('\r') ? '\n' : (LETTER_ESCAPES[escape] ?? escape);
  });
}

function quoteBytes(bytes: string): string {
  const decimal = (byte: string) => `\\${String(byte.charCodeAt(0)).padStart(3, '0')}`;
  return `"${bytes.replace(/[^ -~]|["\\]/g, decimal)}"`;
}
