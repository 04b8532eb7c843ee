// Older releases never go back to an earlier affinity group, unless the one last used is forgotten.
import { withObservedGroup } from '../karmada/api/binding-edits.ts';
import { isOnLaterGroup } from '../karmada/api/binding.ts';
import { isSamePlacement } from '../karmada/api/targets.ts';
import { describeRelease, releasesOf } from '../karmada/api/version.ts';
import { predictOrAssume } from '../moves/move.ts';
import type { Observation } from '../moves/observation.ts';
import type { Plan } from '../moves/plan.ts';
import type { Prediction } from '../scheduler/predict.ts';

/**
 * A fresh scheduling with the group cleared. Undefined where it is not to be cleared: it is the
 * first, or every group would fail. The first one's error would then stand at each retry, and its
 * finding no cluster would delete what runs.
 */
export function predictFromFirstGroup({
  binding,
  clusterState,
}: Observation): Prediction | undefined {
  if (!isOnLaterGroup(binding)) return undefined;
  const cleared = withObservedGroup(binding, undefined);
  const prediction = predictOrAssume(cleared, clusterState, { fresh: true });
  return prediction.failure ? undefined : prediction;
}

export const mayClearGroup = (observation: Observation) =>
  predictFromFirstGroup(observation) !== undefined;

/** Names the flag, where it would change the plan. */
export function firstGroupAdvice({ observation, after }: Plan): string | undefined {
  const { clusterState } = observation;
  if (!clusterState || !isOnLaterGroup(observation.binding)) return undefined;
  const release = releasesOf(clusterState.karmadaVersion).findLast(
    ({ restartsAtFirstGroup }) => !restartsAtFirstGroup,
  );
  if (!release) return undefined;
  const other = predictFromFirstGroup(observation);
  if (!other || isSamePlacement(other.after, after)) return undefined;
  return `Karmada ${describeRelease(release)} does not go back to an earlier affinity group; \`rebalance --first-group\` does`;
}
