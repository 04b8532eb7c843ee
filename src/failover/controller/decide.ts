// What the controller does next about one binding. Pure, like the protocol that it calls.
import { writeFrom } from '../../moves/step.ts';
import { withAnnotations } from '../protocol/edits.ts';
import { evictionsOf, PROGRESS } from '../protocol/eviction.ts';
import { CONTINUE, nextStep } from '../protocol/next-step.ts';
import { malformedRecord, type Observation } from '../protocol/observation.ts';
import { pinnedClusters } from '../protocol/pinning.ts';
import { timerChanges } from '../protocol/timers.ts';
import { adopt } from './adopt.ts';
import type { DecideOptions, Decision } from './decision.ts';
import { isWatched } from './eligibility.ts';
import { evictIfDue } from './evict.ts';
import { expireQuarantines, retryScheduling } from './quarantines.ts';

/** The next step of each eviction, and of each pin or record that one has left behind. */
function continueEvictions(observation: Observation): Decision[] {
  const { binding, dependencies } = observation;
  const clusters = new Set([
    ...evictionsOf(binding).map(({ cluster }) => cluster),
    ...PROGRESS.clusters(binding),
    ...pinnedClusters(dependencies, binding.metadata.name),
  ]);
  return [...clusters].map((cluster) => {
    const step = nextStep(observation, cluster, CONTINUE);
    if (step.kind === 'write') return { write: step };
    return step.kind === 'wait' ? { until: step.until } : {};
  });
}

function updateTimers({ binding, now }: Observation): Decision {
  const changes = timerChanges(binding, isWatched(binding), now);
  if (!changes) return {};
  return { write: writeFrom(binding, withAnnotations(binding, changes), 'updating its timers') };
}

/** The first write wins, since the next look sees its effect. */
export function decide(observation: Observation, options: DecideOptions): Decision {
  if (observation.binding.metadata.deletionTimestamp) return {};
  const adoption = adopt(observation);
  if (adoption) return { write: adoption };

  const decisions = continueEvictions(observation);
  for (const consider of [updateTimers, expireQuarantines, retryScheduling, evictIfDue]) {
    if (decisions.some((decision) => decision.write)) break;
    decisions.push(consider(observation, options));
  }
  const until = Math.min(...decisions.map((decision) => decision.until ?? Infinity));
  const chosen = decisions.find((each) => each.write) ?? decisions.find((each) => each.warning);
  const malformed = malformedRecord(observation);
  const warning = malformed && { reason: 'MalformedAnnotation', message: malformed.message };
  return { warning, ...chosen, until: until === Infinity ? undefined : until };
}
