// The preview of a release.
import { listed } from '../../base/text.ts';
import { describePlacement, isSamePlacement } from '../../karmada/api/targets.ts';
import { moveFrom, predictOrAssume, type Move } from '../../moves/move.ts';
import { riskIf } from '../../moves/risks.ts';
import type { ClusterState } from '../../scheduler/cluster-state.ts';
import { predict } from '../../scheduler/predict.ts';
import { withoutEviction } from '../protocol/edits.ts';
import { nextStep } from '../protocol/next-step.ts';
import type { Observation } from '../protocol/observation.ts';
import { keptData } from '../protocol/pinning.ts';

export function planRelease(
  observation: Observation,
  clusters: string[],
  clusterState: ClusterState | undefined,
  force: boolean,
): Move {
  const { binding, dependencies } = observation;
  const next = clusters.reduce(withoutEviction, binding);
  const move = moveFrom(binding, predictOrAssume(next, clusterState));
  const steps = clusters.map((cluster) =>
    nextStep(observation, cluster, { kind: 'release', force }),
  );
  const kept = keptData(dependencies, binding.metadata.name).filter(({ cluster }) =>
    clusters.includes(cluster),
  );
  move.risks.push(
    ...kept.flatMap(({ name, cluster }) =>
      riskIf(`kept ${cluster}`, `${name} stays on ${cluster}`),
    ),
  );
  if (isSamePlacement(move.before, move.after)) {
    const fresh = clusterState && predict(next, clusterState, { fresh: true }).after;
    const returns = fresh?.some(({ name }) => clusters.includes(name));
    const rebalanced = returns
      ? `a rebalance would give ${describePlacement(fresh)}`
      : 'nor would a rebalance send it back';
    move.unchangedReason = `it does not return to ${listed(clusters)} by itself${clusterState ? `; ${rebalanced}` : ''}`;
  }
  const refusal = steps.find((step) => step.kind === 'refuse')?.failure;
  return { ...move, dependsOnRoom: false, refusal };
}
