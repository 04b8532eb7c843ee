// Lays YAML out as kubectl and karmadactl do, byte for byte. No library's options can do that.
import { goFloat } from '../../base/text.ts';
import { writeString, type ScalarPosition } from './write-scalar.ts';

const MAX_INLINE_KEY_BYTES = 128;

interface Output {
  lines: string[];
  keepsMarks: boolean;
}

/** `keepsMarks` is for YAML that is itself a value, and must be Karmada's to the byte. */
export function writeYaml(value: unknown, { keepsMarks = false } = {}): string {
  const output: Output = { lines: [], keepsMarks };
  writeAfter('', value, 0, output);
  return `${output.lines.join('\n')}\n`;
}

/** Writes a value that starts on the line of `lead`: nothing, or dashes and their indentation. */
function writeAfter(lead: string, value: unknown, indent: number, output: Output): void {
  const { lines, keepsMarks } = output;
  const leadOf = (index: number) => (index === 0 ? lead : ' '.repeat(indent));
  if (!hasChildren(value)) {
    const position = { column: lead.length, indent: Math.max(indent, 2), keepsMarks };
    lines.push(lead + writeLeaf(value, position));
  } else if (Array.isArray(value)) {
    value.forEach((item, index) => writeAfter(`${leadOf(index)}- `, item, indent + 2, output));
  } else {
    const entries = definedEntries(value).sort(([a], [b]) => compareKeys(a, b));
    entries.forEach((entry, index) => writeEntry(leadOf(index), entry, indent, output));
  }
}

function writeEntry(
  lead: string,
  [key, value]: [string, unknown],
  indent: number,
  output: Output,
): void {
  const { lines, keepsMarks } = output;
  if (key.includes('\n') || Buffer.byteLength(key) > MAX_INLINE_KEY_BYTES) {
    writeAfter(`${lead}? `, key, indent + 2, output);
    writeAfter(`${' '.repeat(indent)}: `, value, indent + 2, output);
    return;
  }
  const head = `${lead}${writeString(key, { column: indent, indent, isKey: true, keepsMarks })}:`;
  if (hasChildren(value)) {
    const inner = Array.isArray(value) ? indent : indent + 2;
    lines.push(head);
    writeAfter(' '.repeat(inner), value, inner, output);
  } else {
    const position = { column: head.length + 1, indent: indent + 2, keepsMarks };
    lines.push(`${head} ${writeLeaf(value, position)}`);
  }
}

function definedEntries(map: object): [string, unknown][] {
  return Object.entries(map).filter(([, value]) => value !== undefined);
}

function hasChildren(value: unknown): value is object {
  if (typeof value !== 'object' || value === null) return false;
  return Object.values(value).some((child) => child !== undefined);
}

function writeLeaf(value: unknown, position: ScalarPosition): string {
  if (typeof value === 'string') return writeString(value, position);
  if (typeof value === 'number') {
    const fitsInteger = Number.isInteger(value) && value > -(2 ** 63) && value < 2 ** 64;
    return fitsInteger ? String(value) : goFloat(value);
  }
  return JSON.stringify(value ?? null);
}

/** Natural order: punctuation, then numbers by their value, then letters. */
function compareKeys(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at += 1;
  if (at === a.length || at === b.length) return a.length - b.length;

  const byCharacter = a.charCodeAt(at) - b.charCodeAt(at);
  const aIsLetter = /\p{L}/u.test(a.charAt(at));
  const bIsLetter = /\p{L}/u.test(b.charAt(at));
  if (aIsLetter && bIsLetter) return byCharacter;
  if (aIsLetter || bIsLetter) return aIsLetter ? 1 : -1;

  const sharedDigits = /\d*$/.exec(a.slice(0, at))?.[0] ?? '';
  const digitsOf = (key: string) => sharedDigits + (/^\d*/.exec(key.slice(at))?.[0] ?? '');
  const aDigits = digitsOf(a);
  const bDigits = digitsOf(b);
  return Number(aDigits) - Number(bDigits) || aDigits.length - bDigits.length || byCharacter;
}
