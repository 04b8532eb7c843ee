// The risks of a move that a preview warns of, and that a confirmation accepts.
import { sumOf } from '../base/collections.ts';
import { listed } from '../base/text.ts';
import { changesBetween, growthOf } from '../karmada/api/targets.ts';
import type { Members } from '../scheduler/members.ts';
import { healthIn } from '../status/health.ts';
import type { Move } from './move.ts';

export interface Risk {
  /** The same for the same risk, however the figures in its message change. */
  key: string;
  message: string;
}

/** None without a message, so that a risk can be conditional. */
export function riskIf(key: string, message: string | false | undefined): Risk[] {
  return message ? [{ key, message }] : [];
}

export function vacatedClusters({ before, after }: Pick<Move, 'before' | 'after'>): string[] {
  const stays = (name: string) => after.some((target) => target.name === name);
  return before.map(({ name }) => name).filter((name) => !stays(name));
}

export function emptiedClusterRisks(move: Move): Risk[] {
  const vacated = vacatedClusters(move);
  const hasReplicas = move.before.some(({ replicas }) => replicas);
  const outcome = hasReplicas ? 'drops to zero replicas' : 'loses its copy';
  return vacated.map((name) => ({ key: `vacated ${name}`, message: `${name} ${outcome}` }));
}

/** Karmada stops the old replicas at the same moment as it starts the new ones. */
export function readinessDip({ binding, before, after }: Move): Risk[] {
  const changes = changesBetween(before, after);
  const ready = changes
    .filter((change) => change.before)
    .map(({ name, before: replicas = 0, after: allowed = 0 }) => ({
      now: Math.min(healthIn(binding, { name, replicas }).ready, replicas),
      allowed,
    }));
  const now = sumOf(ready, (each) => each.now);
  const lowest = sumOf(ready, (each) => Math.min(each.now, each.allowed));
  if (lowest === now || !changes.some((change) => growthOf(change) > 0)) return [];
  return [
    {
      key: 'dip',
      message: `ready replicas will dip from ${now} to ${lowest} until the new ones start`,
    },
  ];
}

export function unreadyTargetRisks({ after }: Move, members: Members): Risk[] {
  const unready = after
    .map(({ name }) => name)
    .filter((name) => members.get(name)?.isReady === false);
  if (unready.length === 0) return [];
  const message = `${listed(unready)} ${unready.length === 1 ? 'is' : 'are'} not Ready`;
  return [{ key: `unready ${unready.join()}`, message }];
}
