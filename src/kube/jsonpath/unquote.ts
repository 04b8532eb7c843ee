// A quoted string in a JSONPath template has Go's escapes.
import { Failure } from '../../base/errors.ts';
import { LETTER_ESCAPES } from '../../base/escapes.ts';

const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5}|[0-3][0-7]{2}|.)/g;

export function unquote(quoted: string): string {
  return quoted.slice(1, -1).replace(ESCAPE, (escape, code: string) => {
    if (code.length > 1) {
      const isOctal = /^\d/.test(code);
      return String.fromCodePoint(isOctal ? parseInt(code, 8) : parseInt(code.slice(1), 16));
    }
    const character = code === quoted[0] || code === '\\' ? code : LETTER_ESCAPES[code];
    if (character === undefined) throw new Failure(`${escape} is no escape in ${quoted}`);
    return character;
  });
}
