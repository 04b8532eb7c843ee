// Reads a JSONPath template. It throws a Failure for one that is malformed.
import { Failure } from '../../base/errors.ts';
import type { TemplatePart, PathStep } from './syntax.ts';
import { unquote } from './unquote.ts';

const QUOTED = String.raw`"(?:[^"\n]|(?<=\\)")*(?<!\\)"|'(?:[^'\n]|(?<=\\)')*(?<!\\)'`;
const NAME = String.raw`(?:\\[^]|[^ \t\r\n.,[\]$@{}\\])*`;
const WORD_END = String.raw`(?=[ \t\r\n.,[\]$@{}]|$)`;

const sticky = (pattern: string) => new RegExp(pattern, 'uy');
const RANGE = sticky(` *range${WORD_END}`);
const END = sticky(' *end *\\}');

/** The first that fits is taken. Each function gets the pattern's group. */
const TOKENS: [RegExp, (group: string) => PathStep[]][] = [
  [sticky('[ @$]'), () => []],
  [
    sticky(String.raw`\.\.(?!\.\.)((?=[\p{L}\p{Nd}_])${NAME})?`),
    (name) => [{ kind: 'descendants' }, ...(name ? [fieldNamed(name)] : [])],
  ],
  [sticky(String.raw`\.(?!\.)(${NAME})`), (name) => [fieldNamed(name)]],
  [sticky(String.raw`\[\?\(((?:${QUOTED}|[^)"'\n])*)\)\]`), (condition) => [filterOn(condition)]],
  [sticky(String.raw`\[(?!\?\()([^\]\n]*)\]`), subscript],
  [sticky(`(${QUOTED})`), (quoted) => [{ kind: 'text', text: unquote(quoted) }]],
  [sticky(String.raw`([+-]?\d+)(?![\d.])`), (digits) => [constant(BigInt(digits))]],
  [sticky(String.raw`([+-]?\d+\.\d*|[+-]\.\d+)(?![\d.])`), (digits) => [constant(Number(digits))]],
  [sticky(`(true|false)${WORD_END}`), (word) => [constant(word === 'true')]],
];

const constant = (value: bigint | number | boolean): PathStep => ({ kind: 'constant', value });

function fieldNamed(name: string): PathStep {
  return name === '*' ? { kind: 'children' } : { kind: 'field', name: name.replaceAll('\\', '') };
}

function filterOn(condition: string): PathStep {
  const [, left, operator, right] = /^([^!<>=]+)([!<>=]+)(.+)$/.exec(condition) ?? [];
  if (!left || !operator || !right) return { kind: 'exists', path: wholePath(condition) };
  return { kind: 'compare', left: wholePath(left), operator, right: wholePath(right) };
}

function subscript(text: string): PathStep[] {
  if (text.includes(',')) {
    return [{ kind: 'union', paths: text.split(',').map((each) => subscript(each.trim())) }];
  }
  if (text === '*') return [{ kind: 'slice' }];
  // A quoted key is a path too, so its dots still need their backslashes.
  if (/^'[^']*'$/.test(text)) return wholePath(`.${text.slice(1, -1)}`);
  if (!/^(-?\d+)?(:(-?\d+)?){0,2}$/.test(text)) throw new Failure(`[${text}] is not an index`);
  if (!text.includes(':')) return [{ kind: 'index', at: Number(text) }];
  const [start, end, stride] = text.split(':').map((each) => (each ? Number(each) : undefined));
  return [{ kind: 'slice', start, end, stride }];
}

class Reader {
  private readonly text: string;
  private position = 0;

  constructor(text: string) {
    this.text = text;
  }

  /** The pattern's group, if it fits here. */
  take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.position;
    const match = pattern.exec(this.text);
    if (!match) return undefined;
    this.position = pattern.lastIndex;
    return match[1] ?? '';
  }

  /** Up to, and with, the closing brace. */
  path(): PathStep[] {
    const steps: PathStep[] = [];
    while (this.take(/\}/y) === undefined) steps.push(...this.token());
    return steps;
  }

  private token(): PathStep[] {
    for (const [pattern, build] of TOKENS) {
      const group = this.take(pattern);
      if (group !== undefined) return build(group);
    }
    const rest = this.text.slice(this.position);
    throw new Failure(rest ? `it is malformed at ${rest}` : 'it lacks a closing }');
  }
}

const wholePath = (text: string) => new Reader(`${text}}`).path();

function readParts(reader: Reader, isInRange: boolean): TemplatePart[] {
  const parts: TemplatePart[] = [];
  for (;;) {
    const text = reader.take(/([^{]+)/y);
    if (text) parts.push({ path: [{ kind: 'text', text }] });
    const isOver = reader.take(/\{/y) === undefined;
    if (isOver && isInRange) throw new Failure('a range lacks its {end}');
    if (isOver || (isInRange && reader.take(END) !== undefined)) return parts;

    const isRange = reader.take(RANGE) !== undefined;
    const path = reader.path();
    parts.push(isRange ? { path, body: readParts(reader, true) } : { path });
  }
}

export function parseTemplate(template: string): TemplatePart[] {
  return readParts(new Reader(template), false);
}
