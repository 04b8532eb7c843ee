/** How many of the ascending numbers are at most `limit`. */
export function countUpTo(ascending: readonly number[], limit: number): number {
  let low = 0;
  let high = ascending.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ascending[middle] ?? 0) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Adds an item to the list under a key. */
export function addTo<K, T>(groups: Map<K, T[]>, key: K, item: T): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

/** Cuts a list wherever an item is not like the one before it. */
export function runsOf<T>(items: readonly T[], isLike: (a: T, b: T) => boolean): [T, ...T[]][] {
  const runs: [T, ...T[]][] = [];
  let run: [T, ...T[]] | undefined;
  for (const item of items) {
    if (run && isLike(run[0], item)) run.push(item);
    else runs.push((run = [item]));
  }
  return runs;
}

/** Each item once, where it first stands. */
export function distinct<T>(items: T[]): T[] {
  return items.length < 2 ? items : [...new Set(items)];
}

/** The items in lists of this size, and then the rest. None is empty. */
export function* batchesOf<T>(items: Iterable<T>, size: number): Generator<T[]> {
  let batch: T[] = [];
  for (const item of items) {
    if (batch.push(item) < size) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

/** Converts each item only when it is asked for, so that the results are never all in memory. */
export function mapLazily<T, U>(
  items: readonly T[],
  convert: (item: T, index: number) => U,
): Iterable<U> {
  return {
    *[Symbol.iterator]() {
      for (const [index, item] of items.entries()) yield convert(item, index);
    },
  };
}

/** A pure function that works out each answer once. Objects are told apart by identity. */
export function oncePer<K, V>(compute: (key: K) => V): (key: K) => V {
  const answers = new Map<K, V>();
  return (key) => {
    if (!answers.has(key)) answers.set(key, compute(key));
    return answers.get(key) as V;
  };
}

export function sumOf<T>(items: readonly T[], amountOf: (item: T) => number): number {
  return items.reduce((sum, item) => sum + amountOf(item), 0);
}

/** A copy of the set with `item` removed if it was there, and otherwise added. */
export function toggled<T>(set: ReadonlySet<T>, item: T): Set<T> {
  const next = new Set(set);
  if (!next.delete(item)) next.add(item);
  return next;
}
