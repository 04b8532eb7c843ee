// Karmada's Aggregated strategy takes the fewest clusters that suffice.
import type { Weighted } from '../../karmada/api/webster.ts';

// Go's sort keeps the order of equals only up to this length.
const STABLE_SORT_LIMIT = 12;

interface Packing {
  packed: Weighted[];
  /** Those that are not needed. */
  spare: Weighted[];
  /** The clusters that tie for the last place, where Go's sort may order them otherwise. */
  unstableTie?: string[];
}

/** How many of the first clusters it takes to hold the replicas; all, if they cannot. */
function countNeeded(ranked: Weighted[], wanted: number): number {
  let room = 0;
  const last = ranked.findIndex(({ weight }) => (room += weight) >= wanted);
  return last === -1 ? ranked.length : last + 1;
}

/** Even an unstable sort leaves a short list, or a sorted one, alone. */
function sortsStably(parties: Weighted[]): boolean {
  const isInOrder = ({ weight }: Weighted, index: number) =>
    weight <= (parties[index - 1]?.weight ?? weight);
  return parties.length <= STABLE_SORT_LIMIT || parties.every(isInOrder);
}

/** Clusters that keep their replicas come first, then those with most room. */
export function pack(
  parties: Weighted[],
  wanted: number,
  keeps: (name: string) => boolean,
): Packing {
  const byRank = (a: Weighted, b: Weighted) =>
    Number(keeps(b.name)) - Number(keeps(a.name)) || b.weight - a.weight;
  const ranked = parties.toSorted(byRank);
  const needed = countNeeded(ranked, wanted);
  const packed = ranked.slice(0, needed);
  const spare = ranked.slice(needed);

  const lastTaken = ranked[needed - 1];
  const firstLeft = ranked[needed];
  const isTied = wanted > 0 && lastTaken && firstLeft && byRank(lastTaken, firstLeft) === 0;
  if (!isTied || sortsStably(parties)) return { packed, spare };
  const tied = ranked.filter((each) => byRank(each, lastTaken) === 0);
  return { packed, spare, unstableTie: tied.map(({ name }) => name) };
}
