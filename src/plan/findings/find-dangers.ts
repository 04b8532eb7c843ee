// Asks every rule about the outcomes of one replay.
import { listed } from '../../base/text.ts';
import { describeWorkload, isWorkload } from '../../karmada/api/binding.ts';
import type { MemberClaimsReader } from '../../moves/member-claims.ts';
import type { ObjectId } from '../../propagation/object-map.ts';
import type { TemplateOutcome } from '../outcome.ts';
import type { Replay } from '../replay/replay.ts';
import { asMove } from './as-move.ts';
import { lostData, lostNamespaces, dangersOf } from './dangers.ts';
import type { Danger } from './finding.ts';
import { lostDependencies, unsentDependencies } from './lost-dependencies.ts';
import { overfilledClusters } from './overfilled.ts';

export interface PlanDangers {
  dangers: Danger[];
  warnings: Map<ObjectId, string[]>;
}

/** The clusters from which it is deleted on the way, and that have it again at the end. */
function deletedInPassing(replay: Replay, { id, members, trace }: TemplateOutcome): string[] {
  return members
    .filter(
      ({ cluster, hasWork }) => hasWork && trace?.deletedFrom.get(cluster)?.isPreserved === false,
    )
    .filter(({ cluster }) => replay.before.works.get(id)?.has(cluster))
    .map(({ cluster }) => cluster);
}

function outage({ workload, trace }: TemplateOutcome, clusters: string[]): Danger[] {
  if (!trace?.wasEmptied || clusters.length === 0) return [];
  const message = `${describeWorkload(workload)} would be deleted from ${listed(clusters)}, and run nowhere until it is created again`;
  return [{ reason: 'NowhereToRun', message, workloads: [workload] }];
}

export async function findDangers(
  replay: Replay,
  outcomes: readonly TemplateOutcome[],
  memberClaims: MemberClaimsReader,
): Promise<PlanDangers> {
  const dangers = lostNamespaces(outcomes);
  const warnings = new Map<ObjectId, string[]>();
  await replay.setting.meter.map('Looking for dangers', outcomes, async (outcome) => {
    const passing = deletedInPassing(replay, outcome);
    const isAffected = outcome.isChanged || outcome.trace?.isBindingChanged || passing.length > 0;
    const move = isAffected ? await asMove(replay, outcome, memberClaims) : undefined;
    const verdict = dangersOf(outcome, move);
    dangers.push(...verdict.dangers);
    if (move && passing.length > 0) {
      const losses = lostData(outcome, move, passing);
      const saysAll = losses.length > 0 && !isWorkload(move.binding);
      dangers.push(...losses, ...(saysAll ? [] : outage(outcome, passing)));
    }
    warnings.set(outcome.id, [
      ...new Set([...verdict.warnings, ...unsentDependencies(replay, outcome)]),
    ]);
  });
  const changed = outcomes.filter(({ isChanged }) => isChanged);
  dangers.push(
    ...lostDependencies(replay, changed),
    ...overfilledClusters(changed, replay.clusterState.members),
  );
  return { dangers, warnings };
}
