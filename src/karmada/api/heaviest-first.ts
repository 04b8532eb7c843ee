// How Karmada rounded weighted shares before it had Webster's method.
import { sumOf } from '../../base/collections.ts';
import { compareText } from '../../base/text.ts';
import type { Weighted } from './webster.ts';

export interface Rounded {
  /** A count for each party. It is negative for a negative weight. */
  counts: number[];
  /** The parties among which Karmada draws lots for a replica. Here the first names win. */
  drawn?: string[];
}

/**
 * Shares are cut to whole numbers, and the rest goes singly to the heaviest parties, whatever
 * their fractions. Of equals, the one that had more comes first.
 */
export function roundHeaviestFirst(
  total: number,
  parties: readonly Weighted[],
  earlierCount: (name: string) => number,
): Rounded {
  const totalWeight = sumOf(parties, ({ weight }) => weight);
  if (total === 0 || totalWeight === 0) return { counts: parties.map(() => 0) };
  const cut = ({ weight }: Weighted) =>
    Number((BigInt(weight) * BigInt(total)) / BigInt(totalWeight));
  const byClaim = (a: Weighted, b: Weighted) =>
    b.weight - a.weight || earlierCount(b.name) - earlierCount(a.name);

  const queue = parties.toSorted((a, b) => byClaim(a, b) || compareText(a.name, b.name));
  const left = total - sumOf(parties, cut);
  // Negative weights can make the shares exceed the total, and then Karmada tops up everyone.
  const toppedUp = new Set(left < 0 ? queue : queue.slice(0, left));
  const counts = parties.map((party) => cut(party) + Number(toppedUp.has(party)));

  const lastIn = queue[toppedUp.size - 1];
  const firstOut = queue[toppedUp.size];
  if (!lastIn || !firstOut || byClaim(lastIn, firstOut) !== 0) return { counts };
  const tied = queue.filter((party) => byClaim(party, lastIn) === 0);
  return { counts, drawn: tied.map(({ name }) => name) };
}
