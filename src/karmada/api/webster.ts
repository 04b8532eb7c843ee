// How Karmada rounds weighted shares to whole replicas.
import { sumOf } from '../../base/collections.ts';
import { compareText } from '../../base/text.ts';

export interface Weighted {
  name: string;
  weight: number;
}

/** Whether the 32-bit FNV-1a hash of the workload's UID is odd. Its lowest bit is a plain parity. */
export function prefersLaterNames(uid = ''): boolean {
  let parity = 1;
  for (const byte of Buffer.from(uid)) parity ^= byte & 1;
  return uid !== '' && parity === 1;
}

interface Standing extends Weighted {
  seats: number;
  claim: number;
}

/** The contenders come heaviest first, so none after the first without a seat can beat that one. */
function nextWinner(contenders: Standing[]): Standing | undefined {
  let best: Standing | undefined;
  for (const each of contenders) {
    if (
      !best ||
      each.claim > best.claim ||
      (each.claim === best.claim && each.seats < best.seats)
    ) {
      best = each;
    }
    if (each.seats === 0) break;
  }
  return best;
}

/**
 * Webster's method: each replica in turn goes to the largest weight / (2 × replicas + 1). A tie
 * goes to the one with fewer replicas, and then by name. A negative weight gets nothing.
 * Gives a count for each of `parties`.
 */
export function apportion(
  total: number,
  parties: readonly Weighted[],
  laterNamesFirst: boolean,
): number[] {
  const totalWeight = sumOf(parties, ({ weight }) => Math.max(weight, 0));
  if (total === 0 || totalWeight <= 0) return parties.map(() => 0);

  // Nobody ends with less than its rounded share of this many, so few are left to hand out singly.
  const certain = Math.max(total - parties.length / 2 - 1, 0);
  const standings = parties.map(({ name, weight: given }) => {
    const weight = Math.max(given, 0);
    const seats = Math.round((weight / totalWeight) * certain);
    return { name, weight, seats, claim: weight / (2 * seats + 1) };
  });
  const direction = laterNamesFirst ? -1 : 1;
  const contenders = standings.toSorted(
    (a, b) => b.weight - a.weight || direction * compareText(a.name, b.name),
  );
  for (let left = total - sumOf(standings, ({ seats }) => seats); left > 0; left -= 1) {
    const winner = nextWinner(contenders);
    if (!winner) break;
    winner.seats += 1;
    winner.claim = winner.weight / (2 * winner.seats + 1);
  }
  return standings.map(({ seats }) => seats);
}
