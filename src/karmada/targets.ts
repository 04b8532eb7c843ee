import { compareText } from '../text.ts';
import type { Target } from './binding.ts';

/** One cluster's share before and after. Undefined is absent; zero is present without replicas. */
export interface Change {
  name: string;
  before: number | undefined;
  after: number | undefined;
}

/** In name order, with only the fields that scripts are promised. */
export function tidy(targets: readonly Target[] = []): Target[] {
  return targets
    .map(({ name, replicas }) => (replicas ? { name, replicas } : { name }))
    .sort((a, b) => compareText(a.name, b.name));
}

export function totalReplicas(targets: readonly Target[]): number {
  return targets.reduce((sum, { replicas = 0 }) => sum + replicas, 0);
}

export function sharesByName(targets: readonly Target[]): Map<string, number> {
  return new Map(targets.map(({ name, replicas = 0 }) => [name, replicas]));
}

export function isSamePlacement(a: readonly Target[], b: readonly Target[]): boolean {
  if (a.length !== b.length) return false;
  const shares = sharesByName(a);
  return b.every(({ name, replicas = 0 }) => shares.get(name) === replicas);
}

export function changesBetween(before: readonly Target[], after: readonly Target[]): Change[] {
  const old = sharesByName(before);
  const now = sharesByName(after);
  const names = [...new Set([...old.keys(), ...now.keys()])].sort(compareText);
  return names.map((name) => ({ name, before: old.get(name), after: now.get(name) }));
}

export function growthOf({ before = 0, after = 0 }: Change): number {
  return after - before;
}

/** The replicas that start somewhere or stop somewhere, whichever are more. */
export function replicasMoved(changes: readonly Change[]): number {
  const sum = (sign: number) =>
    changes.reduce((total, change) => total + Math.max(sign * growthOf(change), 0), 0);
  return Math.max(sum(1), sum(-1));
}

/** `member1=4, member2=2`. */
export function describePlacement(targets: readonly Target[] = []): string {
  const described = tidy(targets).map(({ name, replicas }) =>
    replicas ? `${name}=${replicas}` : name,
  );
  return described.join(', ') || 'nowhere';
}
