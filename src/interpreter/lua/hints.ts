// What to write instead of the things that only newer or unrestricted Lua accepts.

export interface Advice {
  message: string;
  hint: string;
}

export const REQUIRE_KUBE = 'start the script with: local kube = require("kube")';

const BITS = 'use arithmetic, such as math.floor(x / 2^n) % 2 for one bit';

const NEWER_SYNTAX: [pattern: RegExp, what: string, hint: string][] = [
  [/\/\//g, 'the // operator', 'write math.floor(a / b); a comment starts with --'],
  [/<\s*(const|close)\s*>/g, 'attributes such as <const>', 'remove the attribute'],
  [/&&|\|\|/g, '&& or ||', 'write `and` or `or`'],
  [/!=/g, 'the != operator', 'write ~='],
  [/[-+*/]=/g, 'compound assignment', 'write it out, as in n = n + 1'],
  [/<<|>>|[&|]|~(?!=)/g, 'bitwise operators', BITS],
];

/** Explains a syntax error that lies on syntax from another Lua, or another language. */
export function newerSyntax(text: string, offset: number): Advice | undefined {
  for (const [pattern, what, hint] of NEWER_SYNTAX) {
    for (const match of text.matchAll(pattern)) {
      // The parser may stop at the name just before the operator.
      const start =
        match.index - (/[\w.]*\s*$/.exec(text.slice(offset, match.index))?.[0].length ?? 0);
      if (start <= offset && offset <= match.index + match[0].length) {
        return { message: `Karmada's Lua 5.1 does not have ${what}`, hint };
      }
    }
  }
  return undefined;
}

/** Functions of later Lua versions and of libraries that Karmada leaves out. */
export const MISSING_NAMES: Record<string, string> = {
  'table.unpack': 'write unpack(t)',
  'table.pack': 'write {n = select("#", ...), ...}',
  'table.move': 'copy the items in a for loop',
  'math.type': 'every number is a float; x == math.floor(x) tells whether it is whole',
  'math.tointeger': 'write math.floor(x)',
  'math.ult': 'compare with <',
  'math.maxinteger': 'write 2^53',
  'math.mininteger': 'write -2^53',
  'string.pack': 'build the bytes with string.char',
  'string.unpack': 'read the bytes with string.byte',
  'os.clock': 'os has only date and time',
  'os.difftime': 'subtract the two times',
  'os.execute': 'os has only date and time',
  'os.exit': 'return a result, or call error',
  'os.getenv': 'os has only date and time',
  rawlen: 'write #t',
  utf8: 'work on bytes with the string library',
  bit32: BITS,
  coroutine: 'use plain functions',
  debug: 'use print',
  io: 'use print; a script cannot reach files',
};

/** Functions that exist in Karmada, and raise an error when called. */
export const DISABLED_NAMES: Record<string, string> = {
  'string.gsub': 'build the result with string.find, string.gmatch and string.sub',
  'string.rep': 'repeat the text in a for loop',
  rawget: 'write t[key]',
  rawset: 'write t[key] = value',
  rawequal: 'write a == b',
  ...Object.fromEntries(
    ['getmetatable', 'setmetatable'].map((name) => [name, 'use plain tables and functions']),
  ),
  ...Object.fromEntries(
    'collectgarbage dofile getfenv load loadfile loadstring module newproxy setfenv string.dump'
      .split(' ')
      .map((name) => [name, 'a script must do without it']),
  ),
};

const MISSING_VALUE =
  /^attempt to .* a nil value \((?:(?:global|field|method|local|upvalue) ')?([\w.]+)'?\)/;

/** Explains a run-time error of Karmada's dialect. `code` is the script up to the failing line. */
export function explainRuntimeError(message: string, code: string): Partial<Advice> {
  const [, disabled] = /^([\w.]+) is disabled in Karmada/.exec(message) ?? [];
  if (disabled !== undefined) return { hint: DISABLED_NAMES[disabled] };
  if (message === 'stack overflow') return { hint: 'Karmada allows calls to nest 256 deep' };
  if (/^module .* not found/.test(message)) return { hint: 'the only extra module is "kube"' };

  const [, name] = MISSING_VALUE.exec(message) ?? [];
  if (name === 'kube') return { hint: REQUIRE_KUBE };
  for (const [missing, hint] of Object.entries(MISSING_NAMES)) {
    const isMeant = missing === name || (missing.endsWith(`.${name}`) && code.includes(missing));
    if (isMeant) return { message: `Karmada's Lua 5.1 does not have ${missing}`, hint };
  }
  return {};
}
