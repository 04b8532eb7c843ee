import { sumOf } from '../collections.ts';
import { healthIn } from '../karmada/health.ts';
import { changesBetween, growthOf, sharesByName } from '../karmada/targets.ts';
import type { Members } from '../scheduler/members.ts';
import { listed } from '../text.ts';
import type { Hazard, Move } from './move.ts';

export function vacatedClusters({ before, after }: Pick<Move, 'before' | 'after'>): string[] {
  const staying = sharesByName(after);
  return before.map(({ name }) => name).filter((name) => !staying.has(name));
}

export function emptiedClusterHazards(move: Move): Hazard[] {
  const vacated = vacatedClusters(move);
  const hasReplicas = move.before.some(({ replicas }) => replicas);
  const fate = hasReplicas ? 'drops to zero replicas' : 'loses its copy';
  return vacated.map((name) => ({ key: `vacated ${name}`, message: `${name} ${fate}` }));
}

/** Karmada stops the old replicas at the same moment as it starts the new ones. */
export function readinessDip({ binding, before, after }: Move): Hazard[] {
  const shares = sharesByName(after);
  const ready = before.map((target) => ({
    now: Math.min(healthIn(binding, target).ready, target.replicas ?? 0),
    allowed: shares.get(target.name) ?? 0,
  }));
  const now = sumOf(ready, (each) => each.now);
  const lowest = sumOf(ready, (each) => Math.min(each.now, each.allowed));
  const startsAny = changesBetween(before, after).some((change) => growthOf(change) > 0);
  if (lowest === now || !startsAny) return [];
  return [
    {
      key: 'dip',
      message: `ready replicas will dip from ${now} to ${lowest} until the new ones start`,
    },
  ];
}

export function unreadyTargetHazards({ after }: Move, members: Members): Hazard[] {
  const unready = after
    .map(({ name }) => name)
    .filter((name) => members.get(name)?.isReady === false);
  if (unready.length === 0) return [];
  const message = `${listed(unready)} ${unready.length === 1 ? 'is' : 'are'} not Ready`;
  return [{ key: `unready ${unready.join()}`, message }];
}
