// What the controller does next about one binding. Pure, like the protocol that it calls.
import { withAnnotations } from '../../karmada/api/binding-edits.ts';
import { placedClusters } from '../../karmada/api/binding.ts';
import { supportsEvictions } from '../../moves/check/preconditions.ts';
import { holdsOn } from '../../moves/holds.ts';
import type { Observation } from '../../moves/observation.ts';
import { resetStuckSettings } from '../../moves/pinned-settings.ts';
import { orphanedPins, releaseOrphanedPin } from '../../moves/pinning.ts';
import { writeFrom } from '../../moves/step.ts';
import { clustersWithRecords, continueOn } from '../protocol/advance.ts';
import { malformedRecord } from '../protocol/eviction.ts';
import { PURGING } from '../protocol/purge.ts';
import { timerChanges } from '../protocol/timers.ts';
import { adopt } from './adopt.ts';
import { decisionOf, type DecideOptions, type FailoverDecision } from './decision.ts';
import { hasFailoverSettings } from './eligibility.ts';
import { evictIfDue } from './evict.ts';
import { expireQuarantines, retryScheduling } from './quarantines.ts';
import { restoreIfDue, advanceOpenSurge } from './restore.ts';

/** The next step of each eviction, and of each pin or record that one has left behind. */
function continueEvictions(observation: Observation): FailoverDecision[] {
  const { binding, now } = observation;
  const placed = placedClusters(binding);
  const held = holdsOn(binding).map(({ name }) => name);
  return clustersWithRecords(observation).map((cluster) => {
    const decision = decisionOf(continueOn(observation, cluster), now);
    const isAboutHolds = held.length > 0 && (decision.write ?? decision.warning) !== undefined;
    const mayDeleteData = decision.write?.event === PURGING || isAboutHolds;
    return mayDeleteData
      ? { ...decision, needsDetailsOn: [cluster, ...held, ...placed] }
      : decision;
  });
}

function dropOrphanedPins(observation: Observation): FailoverDecision {
  return { write: releaseOrphanedPin(observation, orphanedPins(observation), false) };
}

function resetSettings(observation: Observation): FailoverDecision {
  return { write: resetStuckSettings(observation) };
}

function updateTimers(observation: Observation): FailoverDecision {
  const { binding } = observation;
  const changes = timerChanges(observation, hasFailoverSettings(binding));
  if (!changes) return {};
  return { write: writeFrom(binding, withAnnotations(binding, changes), 'updating its timers') };
}

const DECIDERS = [
  dropOrphanedPins,
  resetSettings,
  advanceOpenSurge,
  updateTimers,
  restoreIfDue,
  expireQuarantines,
  retryScheduling,
  evictIfDue,
];

/** The first write wins, since the next look sees its effect. */
export function decide(observation: Observation, options: DecideOptions): FailoverDecision {
  if (observation.binding.metadata.deletionTimestamp) return {};
  const adoption = supportsEvictions(observation.clusterState) && adopt(observation);
  if (adoption) return { write: adoption };

  const decisions = continueEvictions(observation);
  for (const consider of DECIDERS) {
    if (decisions.some((decision) => decision.write)) break;
    decisions.push(consider(observation, options));
  }
  const until = Math.min(...decisions.map((decision) => decision.until ?? Infinity));
  const considered = new Set(decisions.flatMap((decision) => decision.needsDetailsOn ?? []));
  const chosen = decisions.find((each) => each.write) ?? decisions.find((each) => each.warning);
  const malformed = malformedRecord(observation);
  return {
    warning: malformed && { reason: 'MalformedAnnotation', message: malformed.message },
    ...chosen,
    until: until === Infinity ? undefined : until,
    needsDetailsOn: considered.size > 0 ? [...considered] : undefined,
  };
}
