// Older releases never go back to an earlier affinity group, unless the one last used is forgotten.
import { withObservedGroup } from '../karmada/api/binding-edits.ts';
import { isOnLaterGroup } from '../karmada/api/binding.ts';
import { isSamePlacement } from '../karmada/api/targets.ts';
import { describeRelease, releasesOf } from '../karmada/api/version.ts';
import { predictOrAssume } from '../moves/move.ts';
import type { Observation } from '../moves/observation.ts';
import type { Plan } from '../moves/plan.ts';
import { predict } from '../scheduler/predict.ts';

/**
 * Not if every group would fail. The first one's error would then stand at each retry, and its
 * finding no cluster would delete what runs.
 */
export function mayClearGroup({ binding, clusterState }: Observation): boolean {
  if (!isOnLaterGroup(binding)) return false;
  const cleared = withObservedGroup(binding, undefined);
  return !predictOrAssume(cleared, clusterState, { fresh: true }).failure;
}

/** Names the flag, where it would change the plan. */
export function firstGroupAdvice({ binding, observation, after }: Plan): string | undefined {
  const { clusterState } = observation;
  if (!clusterState || !isOnLaterGroup(binding)) return undefined;
  const release = releasesOf(clusterState.karmadaVersion).findLast(
    ({ restartsAtFirstGroup }) => !restartsAtFirstGroup,
  );
  if (!release) return undefined;
  const other = predict(withObservedGroup(binding, undefined), clusterState, { fresh: true });
  if (other.failure || isSamePlacement(other.after, after)) return undefined;
  return `Karmada ${describeRelease(release)} does not go back to an earlier affinity group; \`rebalance --first-group\` does`;
}
