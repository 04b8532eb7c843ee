// When the controller evicts a workload whose toleration has run out.
import { listed } from '../../base/text.ts';
import { taskFor } from '../../karmada/api/binding.ts';
import type { Observation } from '../../moves/observation.ts';
import { isSchedulerBusy, PATIENCE_WITH_SCHEDULER } from '../../moves/trigger.ts';
import { planEviction, startEviction } from '../plan/evict.ts';
import { stateProblem } from '../plan/eviction-spec.ts';
import { predictEviction } from '../plan/predict-eviction.ts';
import { predictRelocation } from '../plan/relocation.ts';
import { deadlineIn } from '../protocol/timers.ts';
import { ifAllowed, RECHECK, type DecideOptions, type FailoverDecision } from './decision.ts';
import { reasonToLeaveAlone } from './eligibility.ts';
import { describeLifting, QUARANTINE_LIFTED, quarantinesToLift } from './quarantines.ts';

export function evictIfDue(observation: Observation, options: DecideOptions): FailoverDecision {
  const { binding, now } = observation;
  const patience = isSchedulerBusy(binding) ? PATIENCE_WITH_SCHEDULER : 0;
  const deadlines = (binding.spec.clusters ?? [])
    .filter(({ name }) => !taskFor(binding, name))
    .map(({ name }) => ({ name, at: (deadlineIn(binding, name, now) ?? Infinity) + patience }));
  const due = deadlines.filter(({ at }) => at <= now).map(({ name }) => name);
  if (due.length > 0) return evict(observation, due, options);
  const until = Math.min(...deadlines.map(({ at }) => at));
  return until < Infinity ? { until } : {};
}

/** Where scheduling would fail, as few quarantines are lifted as let it succeed. */
function predictWithLifting(observation: Observation, clusters: string[]) {
  const predicted = predictEviction(observation, {
    clusters,
    reason: 'ApplicationFailure',
    overrides: {},
  });
  const lifting =
    predicted.prediction.failure && quarantinesToLift(predicted.next, observation.clusterState);
  if (!lifting) return { predicted, lifted: [] };
  return {
    predicted: { ...predicted, ...predictRelocation(observation, lifting.next, lifting.group) },
    lifted: lifting.lifted,
  };
}

function evict(
  observation: Observation,
  clusters: string[],
  { mayEvictAt }: DecideOptions,
): FailoverDecision {
  const { binding, now } = observation;
  const leftAlone = (why: string, until = now + RECHECK): FailoverDecision => {
    const message = `it is unhealthy on ${listed(clusters)}, and stays: ${why}`;
    return { warning: { reason: 'NotEvicted', message }, until };
  };
  const reason = reasonToLeaveAlone(observation);
  if (reason) return leftAlone(reason);

  const { predicted, lifted } = predictWithLifting(observation, clusters);
  return ifAllowed(planEviction(observation, predicted), 'NotEvicted', () => {
    if (now < mayEvictAt) return leftAlone('--max-evictions has been reached', mayEvictAt);
    const step = startEviction(observation, predicted);
    if (step.kind === 'wait') return { until: step.until };
    if (step.target !== binding || step.subresource) {
      return {
        write: { ...step, summary: `${step.summary}, before evicting from ${listed(clusters)}` },
      };
    }
    const problem = predicted.evictionSpecs.map((each) => stateProblem(binding, each)).at(-1);
    const lifting = lifted.length > 0 && {
      summary: `${step.summary}, and ${describeLifting(lifted)}`,
      event: QUARANTINE_LIFTED,
    };
    return {
      write: { ...step, ...lifting },
      startsEviction: true,
      warning: problem === undefined ? undefined : { reason: 'StateNotInjected', message: problem },
    };
  });
}
