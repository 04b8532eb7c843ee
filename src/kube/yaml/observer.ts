// Listens to js-yaml's parser, to do what it has no option for.
import type { EventType, State } from 'js-yaml';
import { describeLocation, Failure, type Warn } from '../../base/errors.ts';
import { isObject, type JsonObject } from '../../base/json.ts';
import { MERGE_TAG } from './schema.ts';
import type { EntrySpans, SourceFile, Span } from './source.ts';

interface Node extends Span {
  value: unknown;
  isMergeKey: boolean;
  children: Node[];
}

interface Entry {
  key: Node;
  value: Node;
}

export interface ObserverOptions {
  source: SourceFile;
  /** Where in the file the text that is being parsed begins. */
  offset: number;
  recordsLines: boolean;
  warn: Warn;
}

const COLON_AHEAD = /[ \t]*:/y;
const BLANKS_AND_COMMENTS = /(?:\s|#.*)*/y;

/**
 * A listener that records lines, warns of duplicate keys, refuses numbers that JSON cannot hold,
 * and lets a later `<<` win as it does in Kubernetes.
 */
export function observeParse(options: ObserverOptions): (event: EventType, state: State) => void {
  const open: Node[] = [];
  return (event, state) => {
    const position = options.offset + state.position;
    if (event === 'open') {
      open.push({ start: position, end: position, value: null, isMergeKey: false, children: [] });
      return;
    }
    const node = open.pop();
    if (!node) return;
    node.end = position;
    node.value = state.result;
    node.isMergeKey = 'tag' in state && state.tag === MERGE_TAG;
    finish(node, options);
    node.children = [];
    open.at(-1)?.children.push(node);
  };
}

function finish(node: Node, { source, recordsLines, warn }: ObserverOptions): void {
  if (typeof node.value === 'number' && !Number.isFinite(node.value)) {
    throw new Failure(`${node.value} cannot be stored in a Kubernetes object`, {
      location: source.atLine(source.lineOf(spanOf(node, source).start)),
      hint: 'put the value in quotes if it is text',
    });
  }
  if (!isObject(node.value)) return;

  const entries = entriesOf(node, source.text);
  const seen = new Map<string, Entry>();
  for (const entry of entries) {
    const key = String(entry.key.value);
    if (seen.has(key) && !entry.key.isMergeKey) {
      const where = source.atLine(source.lineOf(spanOf(entry.key, source).start));
      warn(`${describeLocation(where)}: duplicate key "${key}"; the last one wins`);
    }
    seen.set(key, entry);
  }
  if (seen.has('<<')) mergeInOrder(node.value, entries);
  if (recordsLines && seen.size > 0) source.record(node.value, spansOf(seen, source));
}

function entriesOf(map: Node, text: string): Entry[] {
  const entries: Entry[] = [];
  for (let index = 0; index < map.children.length; index += 1) {
    const key = map.children[index];
    const value = map.children[index + 1];
    if (!key || !value) break;
    COLON_AHEAD.lastIndex = key.end;
    if (!COLON_AHEAD.test(text)) continue;
    entries.push({ key, value });
    index += 1;
  }
  return entries;
}

function mergeInOrder(map: JsonObject, entries: Entry[]): void {
  const assignments = entries.flatMap(({ key, value }): [string, unknown][] => {
    if (!key.isMergeKey) return [[String(key.value), value.value]];
    const merged = [value.value].flat().filter(isObject);
    return merged.toReversed().flatMap((each) => Object.entries(each));
  });
  // Object.assign would take a key named __proto__ for the prototype.
  Object.defineProperties(map, Object.getOwnPropertyDescriptors(Object.fromEntries(assignments)));
}

function spansOf(entries: Map<string, Entry>, source: SourceFile): Map<string, EntrySpans> {
  const spans = new Map<string, EntrySpans>();
  for (const [name, { key, value }] of entries) {
    spans.set(name, { key: spanOf(key, source), value: spanOf(value, source) });
  }
  return spans;
}

/** js-yaml opens a node before the blanks and comments that lead up to it. */
function spanOf(node: Node, source: SourceFile): Span {
  BLANKS_AND_COMMENTS.lastIndex = node.start;
  BLANKS_AND_COMMENTS.test(source.text);
  return { start: Math.min(BLANKS_AND_COMMENTS.lastIndex, node.end), end: node.end };
}
