// Listens to js-yaml's parser, to do what it has no option for.
import type { EventType, State } from 'js-yaml';
import { describeLocation, Failure, type Warn } from '../../base/errors.ts';
import { isObject, type JsonObject } from '../../base/json.ts';
import { MERGE_TAG } from './schema.ts';
import type { SourceFile, TextRange } from './source.ts';

interface Node extends TextRange {
  value: unknown;
  isMergeKey: boolean;
  /** Where its children begin, among the nodes that await their parent's end. */
  firstChild: number;
}

interface Entry {
  key: Node;
  value: Node;
}

export interface ListenerOptions {
  source: SourceFile;
  /** Where in the file the text that is being parsed begins. */
  offset: number;
  recordsLines: boolean;
  warn: Warn;
}

const COLON_AHEAD = /[ \t]*:/y;

/**
 * A listener that records lines, warns of duplicate keys, refuses numbers that JSON cannot hold,
 * and lets a later `<<` win as it does in Kubernetes.
 */
export function observeParse(options: ListenerOptions): (event: EventType, state: State) => void {
  const open: Node[] = [];
  const closed: Node[] = [];
  return (event, state) => {
    const position = options.offset + state.position;
    if (event === 'open') {
      const firstChild = closed.length;
      open.push({ start: position, end: position, value: null, isMergeKey: false, firstChild });
      return;
    }
    const node = open.pop();
    if (!node) return;
    const value: unknown = state.result;
    node.end = position;
    node.value = value;
    node.isMergeKey = 'tag' in state && state.tag === MERGE_TAG;
    if (typeof value === 'number' && !Number.isFinite(value)) {
      throw unstorable(node, options.source);
    }
    if (closed.length > node.firstChild) {
      const children = closed.splice(node.firstChild);
      if (children.length > 1 && isObject(value)) finishMap(value, children, options);
    }
    if (open.length > 0) closed.push(node);
  };
}

function unstorable(node: Node, source: SourceFile): Failure {
  return new Failure(`${String(node.value)} cannot be stored in a Kubernetes object`, {
    location: source.atSpan(node),
    hint: 'put the value in quotes if it is text',
  });
}

function finishMap(map: JsonObject, children: Node[], options: ListenerOptions): void {
  const { source, recordsLines, warn } = options;
  const entries = entriesOf(children, source.text);
  const seen = new Map<string, Entry>();
  for (const entry of entries) {
    const key = String(entry.key.value);
    if (seen.has(key) && !entry.key.isMergeKey) {
      const where = describeLocation(source.atSpan(entry.key));
      warn(`${where}: duplicate key "${key}"; the last one wins`);
    }
    seen.set(key, entry);
  }
  if (seen.has('<<')) mergeInOrder(map, entries);
  if (recordsLines && seen.size > 0) source.record(map, seen);
}

function entriesOf(children: Node[], text: string): Entry[] {
  const entries: Entry[] = [];
  for (let index = 0; index < children.length; index += 1) {
    const key = children[index];
    const value = children[index + 1];
    if (!key || !value) break;
    COLON_AHEAD.lastIndex = key.end;
    if (text[key.end] !== ':' && !COLON_AHEAD.test(text)) continue;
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
