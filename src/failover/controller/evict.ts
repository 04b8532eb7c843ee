// When the controller evicts a workload whose toleration has run out.
import { isSchedulerBusy, PATIENCE_WITH_SCHEDULER, waitForTrigger } from '../../moves/trigger.ts';
import { predict } from '../../scheduler/predict.ts';
import { stateProblem } from '../plan/evict.ts';
import { evictionSpecFor, predictRelocation } from '../plan/relocation.ts';
import { withEviction } from '../protocol/edits.ts';
import { tasksOf } from '../protocol/eviction.ts';
import { nextStep } from '../protocol/next-step.ts';
import type { Observation } from '../protocol/observation.ts';
import { deadlineIn } from '../protocol/timers.ts';
import { RECHECK, type DecideOptions, type Decision } from './decision.ts';
import { reasonToLeaveAlone } from './eligibility.ts';
import { describeLifting, QUARANTINE_LIFTED, quarantinesToLift } from './quarantines.ts';

export function evictIfDue(observation: Observation, options: DecideOptions): Decision {
  const { binding, now } = observation;
  const [due] = (binding.spec.clusters ?? [])
    .filter(({ name }) => !tasksOf(binding).some(({ fromCluster }) => fromCluster === name))
    .map(({ name }) => ({ cluster: name, at: deadlineIn(binding, name, now) ?? Infinity }))
    .filter(({ at }) => at < Infinity)
    .sort((a, b) => a.at - b.at);
  if (!due) return {};
  const actAt = due.at + (isSchedulerBusy(binding) ? PATIENCE_WITH_SCHEDULER : 0);
  return now < actAt ? { until: actAt } : evict(observation, due.cluster, options);
}

function evict(observation: Observation, cluster: string, options: DecideOptions): Decision {
  const { binding, now } = observation;
  const leftAlone = (why: string, until = now + RECHECK): Decision => {
    return {
      warning: {
        reason: 'NotEvicted',
        message: `it is unhealthy on ${cluster}, and stays: ${why}`,
      },
      until,
    };
  };
  const reason = reasonToLeaveAlone(binding);
  if (reason) return leftAlone(reason);
  const evictionSpec = evictionSpecFor(binding, cluster, 'ApplicationFailure');
  if (evictionSpec.purge === 'Directly' && binding.spec.preserveResourcesOnDeletion) {
    return leftAlone('with preserveResourcesOnDeletion, Directly cannot stop the old copy');
  }
  const clusterState = options.clusterState();
  const evicted = withEviction(binding, cluster, evictionSpec, now);
  const { failure } = predict(evicted, clusterState);
  const plan = failure ? quarantinesToLift(evicted, clusterState) : { next: evicted, lifted: [] };
  if (!plan) return leftAlone(`scheduling would then fail: ${failure?.message}`);
  const wait = waitForTrigger(binding, plan.next, now);
  if (wait) return { until: wait.until };
  if (now < options.mayEvictAt) {
    return leftAlone('--max-evictions has been reached', options.mayEvictAt);
  }

  const step = nextStep(observation, cluster, {
    kind: 'evict',
    overrides: {},
    relocate: () => predictRelocation(binding, plan.next, clusterState),
  });
  if (step.kind !== 'write') return {};
  if (step.target !== binding) {
    return { write: { ...step, summary: `${step.summary}, before evicting from ${cluster}` } };
  }
  const problem = stateProblem(binding, cluster, evictionSpec);
  const lifting = plan.lifted.length > 0 && {
    summary: `${step.summary}, and ${describeLifting(plan.lifted)}`,
    event: QUARANTINE_LIFTED,
  };
  return {
    write: { ...step, ...lifting },
    startsEviction: true,
    warning: problem === undefined ? undefined : { reason: 'StateNotInjected', message: problem },
  };
}
