// An eviction holds the other clusters that it makes shrink, until its replacement has served.
import { describeWorkloadOf } from '../../karmada/api/binding.ts';
import { describeLoss, lostWithChange } from '../../moves/data.ts';
import { holdsOn, liftNeedlessHolds, withoutHolds } from '../../moves/holds.ts';
import type { Observation } from '../../moves/observation.ts';
import { Refusal } from '../../moves/refusals.ts';
import { areHoldsNeeded } from '../../moves/replacement.ts';
import { writeFrom, type Step } from '../../moves/step.ts';
import { surgeOf } from '../../moves/surge/record.ts';
import { evictionsOf, type Eviction } from './eviction.ts';
import { isReplacementPlaced } from './phase.ts';

/** The plan was checked, but the scheduler may have chosen otherwise. */
function unacceptedLoss(observation: Observation, latest: Eviction | undefined): Step | undefined {
  const { binding } = observation;
  const loss = lostWithChange(observation, holdsOn(binding));
  if (!loss) return undefined;
  const message = `${describeWorkloadOf(binding)} keeps its old replicas on ${loss.cluster}, since ${describeLoss(loss)}`;
  const hint = latest
    ? `\`failover undo\` puts it back; \`failover evict --cluster ${latest.cluster} --delete-data\` accepts that`
    : '`failover release --delete-data` accepts that';
  return { kind: 'refuse', failure: new Refusal('DeletesData', message, hint) };
}

export function liftHolds(observation: Observation, deletesData = false): Step | undefined {
  const { binding } = observation;
  if (holdsOn(binding).length === 0 || surgeOf(binding)) return undefined;
  const latest = evictionsOf(binding).at(-1);
  if (latest && !latest.progress.replaced) {
    return isReplacementPlaced(binding, latest) ? liftNeedlessHolds(binding) : undefined;
  }
  if (areHoldsNeeded(observation)) return undefined;
  const isAccepted = deletesData || latest?.progress.deleteData;
  const refusal = isAccepted ? undefined : unacceptedLoss(observation, latest);
  return refusal ?? writeFrom(binding, withoutHolds(binding), 'letting the other old replicas go');
}
