// Changes values in a YAML file by replacing only their text, so that comments and layout stay.
import {
  isMap,
  isNode,
  isScalar,
  isSeq,
  parseAllDocuments,
  type ParsedNode,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { differences } from '../../base/diff.ts';
import { Failure } from '../../base/errors.ts';
import { fieldAt, isObject, type Json, type JsonObject } from '../../base/json.ts';
import { asBlock, asFlow } from './fragment.ts';
import { readDocuments } from './read.ts';
import { SourceFile, type TextRange } from './source.ts';

/** Text that replaces a span of the file. */
type Splice = TextRange & { text: string };

const isSame = (a: Json | undefined, b: Json | undefined) => differences(a, b).length === 0;
const read = (source: SourceFile) => readDocuments(source, { warn() {}, recordsLines: false });

/** Works out the splices that turn a node's value from `before` into `after`. */
class Splicer {
  private readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  /** Undefined when the node cannot be changed piece by piece. */
  within(node: unknown, before: Json | undefined, after: Json): Splice[] | undefined {
    if (isSame(before, after)) return [];
    if (isMap(node) && isObject(before) && isObject(after)) {
      return this.inMap(node as YAMLMap.Parsed, before, after);
    }
    if (isSeq(node) && Array.isArray(before) && Array.isArray(after)) {
      return this.inList(node as YAMLSeq.Parsed, before, after);
    }
    return undefined;
  }

  /** Replaces the whole node with JSON, which is valid wherever a YAML value is. */
  inline(node: ParsedNode, after: Json): Splice {
    return { start: node.range[0], end: this.endOf(node), text: asFlow(after) };
  }

  private inMap(map: YAMLMap.Parsed, before: JsonObject, after: JsonObject) {
    const names = map.items.map(({ key }) => (isScalar(key) ? key.source : ''));
    const added = Object.entries(after).filter(([name]) => !Object.hasOwn(before, name));
    const kept = names.filter((name) => Object.hasOwn(after, name));
    const hasMerge = names.some((name) => !Object.hasOwn(before, name));
    const changesKeys = added.length > 0 || kept.length < names.length;
    if (hasMerge || kept.length === 0 || (map.flow && changesKeys)) return undefined;

    const splices = map.items.flatMap(({ key, value }, index): Splice[] => {
      const name = names[index] ?? '';
      const wanted = fieldAt(after, name);
      const entry = { start: key.range[0], end: this.endOf(value ?? key) };
      if (wanted === undefined) return [this.removal(entry)];
      const inner = this.within(value, before[name], wanted);
      if (inner) return inner;
      if (map.flow && value) return [this.inline(value, wanted)];
      return [this.replacement(entry, value, { [name]: wanted })];
    });
    return added.length > 0 ? [...splices, this.addition(map, Object.fromEntries(added))] : splices;
  }

  private inList(list: YAMLSeq.Parsed, before: Json[], after: Json[]) {
    if (after.length === 0 || (list.flow && before.length !== after.length)) return undefined;
    // Items that only shift are left alone, so that their comments stay with them.
    let tail = 0;
    const shortest = Math.min(before.length, after.length);
    while (tail < shortest && isSame(before.at(-tail - 1), after.at(-tail - 1))) tail += 1;
    const splices = list.items.slice(0, before.length - tail).flatMap((item, index) => {
      if (index >= after.length - tail) {
        return [this.removal({ start: this.dashOf(item), end: this.endOf(item) })];
      }
      const wanted = after[index] ?? null;
      return this.within(item, before[index], wanted) ?? [this.inline(item, wanted)];
    });
    const added = after.slice(before.length - tail, after.length - tail);
    if (added.length === 0) return splices;
    const previous = list.items[before.length - tail - 1];
    if (previous) return [...splices, this.addition(list, added, previous)];
    const [start] = list.range;
    return [
      {
        start,
        end: start,
        text: `${this.block(added, start)}\n${' '.repeat(this.columnOf(start))}`,
      },
    ];
  }

  /** A comment on the old value's own line moves to the new value's first line. */
  private replacement(
    { start, end }: TextRange,
    old: ParsedNode | null,
    entry: JsonObject,
  ): Splice {
    const lineEnd = this.lineEnd(end);
    const header = /^[|>]\S*([ \t]+#.*)?/.exec(this.text.slice(old?.range[0] ?? end, end));
    const isOneValue = !(isMap(old) || isSeq(old)) || old.flow;
    const comment = header ? header[1] : isOneValue && this.text.slice(end, lineEnd).trimEnd();
    const [first = '', ...rest] = this.block(entry, start).split('\n');
    return { start, end: lineEnd, text: [first + (comment || ''), ...rest].join('\n') };
  }

  private dashOf(item: ParsedNode): number {
    return this.text.lastIndexOf('-', item.range[0] - 1);
  }

  private removal({ start, end }: TextRange): Splice {
    const lineStart = start - this.columnOf(start);
    const isAlone = this.text.slice(lineStart, start).trim() === '';
    // The first key of a list item shares its line with the dash, which must stay.
    return {
      start: isAlone ? Math.max(lineStart - 1, 0) : start,
      end: this.lineEnd(end),
      text: '',
    };
  }

  private addition(collection: ParsedNode, value: Json, previous = collection): Splice {
    const [start] = collection.range;
    const at = this.lineEnd(this.endOf(previous));
    return {
      start: at,
      end: at,
      text: `\n${' '.repeat(this.columnOf(start))}${this.block(value, start)}`,
    };
  }

  /** As block YAML whose first line starts at the offset. */
  private block(value: Json, offset: number): string {
    const margin = ' '.repeat(this.columnOf(offset));
    return asBlock(value)
      .replace(/\n$/, '')
      .replace(/\n(?=.)/g, `\n${margin}`);
  }

  private endOf(node: ParsedNode): number {
    const last: unknown =
      (isMap(node) || isSeq(node)) && !node.flow ? node.items.at(-1) : undefined;
    const inner = isNode(last) ? last : (last as { value?: unknown } | undefined)?.value;
    return isNode(inner)
      ? this.endOf(inner as ParsedNode)
      : this.text.slice(0, node.range[1]).trimEnd().length;
  }

  private lineEnd(offset: number): number {
    const end = this.text.indexOf('\n', offset);
    return end === -1 ? this.text.length : end;
  }

  private columnOf(offset: number): number {
    return offset - (this.text.lastIndexOf('\n', offset - 1) + 1);
  }
}

/** `change` is given its own copy of the documents. Fails unless the new text reads back as that. */
export function rewriteYaml(source: SourceFile, change: (documents: Json[]) => void): string {
  const before = read(source);
  const after = JSON.parse(JSON.stringify(before)) as Json[];
  change(after);

  let text = source.text.replaceAll('\r\n', '\n');
  const splicer = new Splicer(text);
  const roots = parseAllDocuments(text, { uniqueKeys: false })
    .flatMap(({ contents }) => contents ?? [])
    .filter((root) => !isScalar(root) || root.value !== null);
  const splices = roots.flatMap((root, index) => {
    const wanted = after[index] ?? null;
    return splicer.within(root, before[index], wanted) ?? [splicer.inline(root, wanted)];
  });
  // Last first, so that offsets stay valid. Of two additions at one place, the inner ends up first.
  const lastFirst = splices.toReversed().sort((a, b) => b.start - a.start);
  for (const { start, end, text: replacement } of lastFirst) {
    text = text.slice(0, start) + replacement + text.slice(end);
  }
  if (!readsAs(new SourceFile(source.name, text), after)) {
    throw new Failure('it cannot be rewritten without changing something else', {
      location: { file: source.name },
      hint: 'an anchor on the changed value, or several JSON values in one file, can cause this',
    });
  }
  return source.text.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;
}

function readsAs(source: SourceFile, documents: Json[]): boolean {
  try {
    return isSame(read(source), documents);
  } catch (error) {
    if (error instanceof Failure) return false;
    throw error;
  }
}
