// Escapes that several formats have in common.

/** What a letter after a backslash stands for, in Go and in Lua. */
export const LETTER_ESCAPES: Readonly<Record<string, string>> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

/** The marks that reorder text on a terminal. */
export const REORDERING_MARK = /[\u202a-\u202e\u2066-\u2069]/u;

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Go's JSON also escapes what HTML would notice. */
export function withGoEscapes(json: string): string {
  return json.replace(/[<>&\u2028\u2029]/g, unicodeEscape);
}
