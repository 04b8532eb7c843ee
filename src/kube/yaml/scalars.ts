// What an unquoted YAML scalar means to Kubernetes: YAML 1.1 without dates or base-60 numbers.

const WORDS = new Map<string, null | boolean | number>([
  ...spellings('~ null Null NULL', null),
  ...spellings('y Y yes Yes YES on On ON true True TRUE', true),
  ...spellings('n N no No NO off Off OFF false False FALSE', false),
  ...spellings('.inf .Inf .INF +.inf +.Inf +.INF', Infinity),
  ...spellings('-.inf -.Inf -.INF', -Infinity),
  ...spellings('.nan .NaN .NAN', NaN),
  ['', null],
]);

const RADIX_INTEGER = /^([-+]?)(0x[\da-f]+|0b[01]+|0o?[0-7]+)$/i;
const DECIMAL = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;

function spellings<T>(words: string, value: T): [string, T][] {
  return words.split(' ').map((word) => [word, value]);
}

function readNumber(text: string): number | undefined {
  const digits = text.replaceAll('_', '');
  const [, sign, magnitude] = RADIX_INTEGER.exec(digits) ?? [];
  if (magnitude !== undefined) {
    const value = Number(magnitude.replace(/^0(?=\d)/, '0o'));
    if (value < 2 ** 64) return sign === '-' ? -value : value;
  }
  // A commit hash such as 12e4567 overflows, and so stays text.
  return DECIMAL.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : undefined;
}

export function resolvePlainScalar(text: string): null | boolean | number | string {
  const word = WORDS.get(text);
  if (word !== undefined) return word;
  return (/^[-+.\d]/.test(text) ? readNumber(text) : undefined) ?? text;
}
