// Arithmetic on a binding's `spec.clusters`.
import { compareText } from '../../base/text.ts';
import type { Target } from './binding.ts';

/** One cluster's share before and after. Undefined is absent; zero is present without replicas. */
export interface ShareChange {
  name: string;
  before: number | undefined;
  after: number | undefined;
}

/** In name order, with only the fields that scripts are promised. */
export function sortedTargets(targets: readonly Target[] = []): Target[] {
  return targets
    .map(({ name, replicas }) => (replicas ? { name, replicas } : { name }))
    .sort((a, b) => compareText(a.name, b.name));
}

export function totalReplicas(targets: readonly Target[]): number {
  return targets.reduce((sum, { replicas = 0 }) => sum + replicas, 0);
}

export function sharesByName(targets: readonly Target[]): Map<string, number> {
  const shares = new Map<string, number>();
  for (const { name, replicas = 0 } of targets) shares.set(name, replicas);
  return shares;
}

export function isSamePlacement(a: readonly Target[], b: readonly Target[]): boolean {
  if (a.length !== b.length) return false;
  // Mostly they are in the same order, which spares a search.
  return a.every(({ name, replicas = 0 }, index) => {
    const other = b[index]?.name === name ? b[index] : b.find((each) => each.name === name);
    return other !== undefined && (other.replicas ?? 0) === replicas;
  });
}

type ChangeVisitor = (name: string, before: number | undefined, after: number | undefined) => void;

/** Both placements must be in name order, as `sortedTargets` leaves them. */
export function forEachChange(
  before: readonly Target[],
  after: readonly Target[],
  visit: ChangeVisitor,
): void {
  let left = 0;
  let right = 0;
  for (;;) {
    const old = left < before.length ? before[left] : undefined;
    const now = right < after.length ? after[right] : undefined;
    const name = old && (!now || old.name < now.name) ? old.name : now?.name;
    if (name === undefined) return;
    visit(name, shareOf(old, name), shareOf(now, name));
    if (old?.name === name) left += 1;
    if (now?.name === name) right += 1;
  }
}

/** The same changes, as a list. */
export function changesBetween(before: readonly Target[], after: readonly Target[]): ShareChange[] {
  const changes: ShareChange[] = [];
  forEachChange(before, after, (name, old, now) => changes.push({ name, before: old, after: now }));
  return changes;
}

function shareOf(target: Target | undefined, name: string): number | undefined {
  return target?.name === name ? (target.replicas ?? 0) : undefined;
}

export function growthOf({ before = 0, after = 0 }: ShareChange): number {
  return after - before;
}

/** The replicas that start somewhere or stop somewhere, whichever are more. */
export function replicasMoved(before: readonly Target[], after: readonly Target[]): number {
  let started = 0;
  let stopped = 0;
  forEachChange(before, after, (_, old = 0, now = 0) => {
    if (now > old) started += now - old;
    else stopped += old - now;
  });
  return Math.max(started, stopped);
}

/** `member1=4, member2=2`. */
export function describePlacement(targets: readonly Target[] = []): string {
  const described = sortedTargets(targets).map(({ name, replicas }) =>
    replicas ? `${name}=${replicas}` : name,
  );
  return described.join(', ') || 'nowhere';
}
