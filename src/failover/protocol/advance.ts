// The protocol's steps for an eviction that has been written, and for what is left after one.
import { listed } from '../../base/text.ts';
import { isPlacedOn, schedulerSays, type Binding } from '../../karmada/api/binding.ts';
import { pinOf } from '../../karmada/api/pins.ts';
import { isTerminating, manifestLabels } from '../../karmada/api/work.ts';
import { formatTimestamp } from '../../kube/time.ts';
import {
  DONE,
  normalEvent,
  warningEvent,
  writeFrom,
  type Step,
  type Write,
} from '../../moves/step.ts';
import { unreadyClusters } from '../../status/health.ts';
import { withAnnotations, withClusters, withoutCluster, withProgress } from './edits.ts';
import { graceEnd, hasHealthyReplacement, phaseOf, PROGRESS, type Eviction } from './eviction.ts';
import type { Observation } from './observation.ts';
import { ABANDONED_AFTER, pinBeforeLeaving, unpinNeedless } from './pinning.ts';

// While a Directly task's Work exists, Karmada updates no other Work of the binding.
const LONGEST_FREEZE = 5000;
const QUICK_POLL = 500;
const SLOW_POLL = 15_000;

export function advanceEviction(observation: Observation, eviction: Eviction): Step {
  const { binding, now } = observation;
  const { cluster, progress } = eviction;
  // The scheduler writes without a lock, so one that was in flight can put the cluster back.
  if (isPlacedOn(binding, cluster)) {
    const next = withClusters(binding, withoutCluster(binding.spec.clusters, cluster));
    return writeFrom(
      binding,
      next,
      `removing ${cluster} from its placement again`,
      normalEvent('EvictionRepaired'),
    );
  }
  // Only an adopted eviction can still lack its pins.
  const step =
    (progress.purged ? undefined : pinBeforeLeaving(observation, cluster)) ??
    recordReplacement(observation, eviction);
  if (step) return step;

  switch (phaseOf(binding, eviction, now)) {
    case 'Scheduling':
      return { kind: 'wait', reason: 'the scheduler to place it elsewhere' };
    case 'Stuck':
      return { kind: 'wait', reason: `somewhere to run (${schedulerSays(binding)})` };
    case 'WaitingForHealth':
      return { kind: 'wait', reason: awaitedHealth(binding), until: graceEnd(eviction) };
    case 'Held':
      return DONE;
    case 'ReadyToPurge': {
      const next = withProgress(
        binding,
        cluster,
        { purgeStartedAt: formatTimestamp(now) },
        { purgeMode: 'Directly' },
      );
      return writeFrom(binding, next, `purging the old copy on ${cluster}`, normalEvent('Purging'));
    }
    case 'Purging':
      return finishPurge(observation, eviction);
    case 'Quarantined':
      return afterPurge(observation, eviction);
  }
}

function awaitedHealth(binding: Binding): string {
  return `ready replicas on ${listed(unreadyClusters(binding)) || 'its new clusters'}`;
}

/** Checks that preserved state arrived, and drops it once the replacement has been healthy. */
function recordReplacement(
  observation: Observation,
  { cluster, task, progress }: Eviction,
): Write | undefined {
  const { binding, works } = observation;
  const state = Object.entries(task.preservedLabelState ?? {});
  const newWorks = (binding.spec.clusters ?? [])
    .filter(({ name }) => !task.clustersBeforeFailover?.includes(name))
    .flatMap(({ name }) => works.get(name) ?? []);
  const isHealthy = hasHealthyReplacement(binding);
  if (state.length > 0 && !progress.stateChecked && (newWorks.length > 0 || isHealthy)) {
    const next = withProgress(binding, cluster, { stateChecked: true });
    const arrived = newWorks.some((work) =>
      state.every(([label, value]) => manifestLabels(work)[label] === value),
    );
    if (arrived) {
      return writeFrom(binding, next, 'noting that the replacement has the preserved state');
    }
    const summary =
      'going on without the preserved state, which Karmada did not inject: that needs the ' +
      'StatefulFailoverInjection gate, purgeMode Directly and a single new cluster';
    return writeFrom(binding, next, summary, warningEvent('StateNotInjected'));
  }
  if (progress.replaced || !isHealthy) return undefined;
  const cleared =
    state.length > 0 ? { preservedLabelState: undefined, clustersBeforeFailover: undefined } : {};
  return writeFrom(
    binding,
    withProgress(binding, cluster, { replaced: true }, cleared),
    'noting that the replacement is healthy',
  );
}

function finishPurge(observation: Observation, { cluster, task, progress }: Eviction): Step {
  const { binding, works, now } = observation;
  const work = works.get(cluster);
  if (!work) {
    const next = withProgress(binding, cluster, { purged: true }, { purgeMode: 'Directly' });
    return writeFrom(
      binding,
      next,
      `keeping ${cluster} in quarantine, now that the old copy is gone`,
      normalEvent('Quarantined'),
    );
  }
  const isSlow = now - Date.parse(progress.purgeStartedAt ?? '') > LONGEST_FREEZE;
  const until = now + (isSlow ? SLOW_POLL : QUICK_POLL);
  const reason = `the old Work on ${cluster} to go`;
  if (progress.purge === 'Directly') {
    return { kind: 'wait', reason: `${reason}; the replacement is not sent until then`, until };
  }
  if (task.purgeMode !== 'Directly') return { kind: 'wait', reason, until, isLingering: true };
  if (!isSlow || !isTerminating(work)) {
    return { kind: 'wait', reason, until: Math.min(until, now + LONGEST_FREEZE) };
  }
  const next = withProgress(binding, cluster, {}, { purgeMode: 'Gracefully' });
  return writeFrom(
    binding,
    next,
    `switching to Gracefully while ${cluster} does not answer, so that Karmada goes on updating the other clusters`,
    warningEvent('PurgeDelayed'),
  );
}

function afterPurge(
  { binding, dependencies, now }: Observation,
  { cluster, task }: Eviction,
): Step {
  const unpin = unpinNeedless(dependencies, {
    binding,
    owner: binding.metadata.name,
    cluster,
    setBefore: now,
  });
  if (unpin || !task.preservedLabelState) return unpin ?? DONE;
  return { kind: 'wait', reason: `${awaitedHealth(binding)}, to drop the preserved state` };
}

/** Without an eviction. `hasJustEnded` says that the caller ended one, so no pin can belong to a new one. */
export function cleanUp(
  observation: Observation,
  cluster: string,
  options: { deletesData?: boolean; hasJustEnded?: boolean },
): Step {
  const { binding, dependencies, now } = observation;
  if (PROGRESS.clusters(binding).includes(cluster)) {
    return writeFrom(
      binding,
      withAnnotations(binding, PROGRESS.write(cluster, undefined)),
      `removing the record of its eviction from ${cluster}`,
    );
  }
  const owner = binding.metadata.name;
  const setBefore = options.hasJustEnded ? Infinity : now - ABANDONED_AFTER;
  const unpin = unpinNeedless(dependencies, { ...options, binding, owner, cluster, setBefore });
  if (unpin) return unpin;
  const isPending =
    isPlacedOn(binding, cluster) && dependencies.some((each) => pinOf(each, owner, cluster));
  if (!isPending) return DONE;
  return {
    kind: 'wait',
    reason: `its dependencies to follow it back to ${cluster}`,
    until: now + ABANDONED_AFTER,
  };
}
