// Changes values in a YAML file by replacing only their text, so that comments and layout stay.
import { isMap, isNode, isScalar, isSeq, parseAllDocuments, stringify } from 'yaml';
import type { ParsedNode, YAMLMap, YAMLSeq } from 'yaml';
import { differences } from '../../diff.ts';
import { Failure } from '../../errors.ts';
import { fieldAt, isObject, type Json, type JsonObject } from '../../json.ts';
import { readDocuments } from './read.ts';
import { SourceFile, type Span } from './source.ts';

type Splice = Span & { text: string };

// Kubernetes reads YAML 1.1, in which `yes` needs quotes.
const STYLE = {
  version: '1.1',
  lineWidth: 0,
  blockQuote: 'literal',
  aliasDuplicateObjects: false,
} as const;

const isSame = (a: Json | undefined, b: Json | undefined) => differences(a, b).length === 0;
const read = (source: SourceFile) => readDocuments(source, { warn() {}, recordsLines: false });

class Splicer {
  private readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  /** Undefined when the node cannot be changed piece by piece. */
  within(node: unknown, before: Json | undefined, after: Json): Splice[] | undefined {
    if (isSame(before, after)) return [];
    if (isMap(node) && isObject(before) && isObject(after))
      return this.inMap(node as YAMLMap.Parsed, before, after);
    if (isSeq(node) && Array.isArray(before) && Array.isArray(after))
      return this.inList(node as YAMLSeq.Parsed, before, after);
    return undefined;
  }

  inline(node: ParsedNode, after: Json): Splice {
    return { start: node.range[0], end: this.endOf(node), text: JSON.stringify(after) };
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
      return [{ ...entry, text: this.block({ [name]: wanted }, entry.start) }];
    });
    return added.length > 0 ? [...splices, this.addition(map, Object.fromEntries(added))] : splices;
  }

  private inList(list: YAMLSeq.Parsed, before: Json[], after: Json[]) {
    if (after.length === 0 || (list.flow && before.length !== after.length)) return undefined;
    const shared = list.items.slice(0, after.length);
    const splices = shared.flatMap((item, index) => {
      const wanted = after[index] ?? null;
      return this.within(item, before[index], wanted) ?? [this.inline(item, wanted)];
    });
    const last = shared.at(-1);
    if (last && after.length < before.length) {
      splices.push({
        start: this.lineEnd(this.endOf(last)),
        end: this.lineEnd(this.endOf(list)),
        text: '',
      });
    }
    return after.length > before.length
      ? [...splices, this.addition(list, after.slice(before.length))]
      : splices;
  }

  private removal({ start, end }: Span): Splice {
    const lineStart = start - this.columnOf(start);
    const isAlone = this.text.slice(lineStart, start).trim() === '';
    // The first key of a list's item leaves its dash behind.
    return {
      start: isAlone ? Math.max(lineStart - 1, 0) : start,
      end: this.lineEnd(end),
      text: '',
    };
  }

  private addition(collection: ParsedNode, value: Json): Splice {
    const [start] = collection.range;
    const at = this.lineEnd(this.endOf(collection));
    return {
      start: at,
      end: at,
      text: `\n${' '.repeat(this.columnOf(start))}${this.block(value, start)}`,
    };
  }

  /** As block YAML whose first line starts at the offset. */
  private block(value: Json, offset: number): string {
    const margin = ' '.repeat(this.columnOf(offset));
    return stringify(value, STYLE)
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
  // From the end, so that offsets hold. Of two additions at one place, the inner comes first.
  for (const { start, end, text: replacement } of splices
    .reverse()
    .sort((a, b) => b.start - a.start)) {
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
