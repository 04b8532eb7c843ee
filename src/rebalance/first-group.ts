// Older releases never go back to an earlier affinity group, unless the one last used is forgotten.
import { withObservedGroup } from '../karmada/api/binding-edits.ts';
import { isOnLaterGroup } from '../karmada/api/binding.ts';
import { isSamePlacement } from '../karmada/api/targets.ts';
import { describeRelease, releasesOf } from '../karmada/api/version.ts';
import type { Plan } from '../moves/plan.ts';
import { predict } from '../scheduler/predict.ts';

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
