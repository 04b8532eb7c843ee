// The protocol's steps for an eviction that has been written, and for what is left after one.
import { textAt } from '../../base/json.ts';
import { withAnnotations, withClusters, withoutCluster } from '../../karmada/api/binding-edits.ts';
import { describeWorkloadOf, isPlacedOn, schedulerSays } from '../../karmada/api/binding.ts';
import { manifestOf } from '../../karmada/api/work.ts';
import { holdsOn, isHeldOn } from '../../moves/holds.ts';
import type { Observation } from '../../moves/observation.ts';
import {
  pinBeforeLeaving,
  pinnedClusters,
  releasePins,
  type UnpinOptions,
} from '../../moves/pinning.ts';
import { Refusal } from '../../moves/refusals.ts';
import { describeStuck, membersToAsk, waitFor } from '../../moves/replacement.ts';
import {
  DONE,
  normalEvent,
  warningEvent,
  writeFrom,
  type Step,
  type Write,
} from '../../moves/step.ts';
import { surgeOf } from '../../moves/surge/record.ts';
import { withProgress } from './edits.ts';
import { evictionFrom, evictionsOf, graceEnd, PROGRESS, type Eviction } from './eviction.ts';
import { liftHolds } from './other-copies.ts';
import { isReplaced, phaseOf, replacementFor } from './phase.ts';
import { awaitUsers, finishPurge, startPurge } from './purge.ts';

/** `force` purges at the end of the grace period, whatever the replacement's state. */
export function advanceEviction(observation: Observation, eviction: Eviction, force = false): Step {
  const { binding } = observation;
  const { cluster, progress } = eviction;
  // The scheduler writes without a lock, so one that was in flight can put the cluster back.
  if (isPlacedOn(binding, cluster)) {
    const next = withClusters(binding, withoutCluster(binding.spec.clusters, cluster));
    const summary = `removing ${cluster} from its placement again`;
    return writeFrom(binding, next, summary, normalEvent('EvictionRepaired'));
  }
  // Only an adopted eviction can still lack its pins.
  const step =
    (progress.purged ? undefined : pinBeforeLeaving(observation, cluster)) ??
    recordReplacement(observation, eviction) ??
    liftHolds(observation) ??
    moveGracePeriod(observation, eviction);
  if (step) return step;

  switch (phaseOf(observation, eviction)) {
    case 'Scheduling':
      return { kind: 'wait', reason: 'the scheduler to place it elsewhere' };
    case 'Stuck':
      return { kind: 'wait', reason: `somewhere to run (${schedulerSays(binding)})` };
    case 'WaitingForHealth':
      return awaitReplacement(observation, eviction, force);
    case 'Held':
      return DONE;
    case 'ReadyToPurge':
      return awaitUsers(observation, eviction) ?? startPurge(observation, eviction);
    case 'Purging':
      return awaitUsers(observation, eviction) ?? finishPurge(observation, eviction);
    case 'Quarantined':
      return awaitUsers(observation, eviction) ?? afterPurge(observation, eviction);
  }
}

/** Moves gracePeriodSeconds from the task to our record: old releases apply it to later tasks too. */
function moveGracePeriod({ binding }: Observation, { cluster, task }: Eviction): Write | undefined {
  if (task.gracePeriodSeconds === undefined || PROGRESS.isMalformed(binding, cluster)) {
    return undefined;
  }
  const summary = `moving the grace period of its eviction from ${cluster} to an annotation`;
  return writeFrom(binding, withProgress(binding, cluster, {}), summary);
}

function awaitReplacement(observation: Observation, eviction: Eviction, force: boolean): Step {
  const { binding, now } = observation;
  const replacement = replacementFor(observation, eviction);
  if (now < graceEnd(eviction)) return waitFor(replacement, graceEnd(eviction));
  if (force) return awaitUsers(observation, eviction) ?? startPurge(observation, eviction);
  const problem = `the grace period has ended, and its replacement does not serve: ${describeStuck(replacement)}`;
  const failure = new Refusal(
    'ReplacementNotServing',
    `${describeWorkloadOf(binding)} keeps its old copy on ${eviction.cluster}: ${problem}`,
    'fix that and repeat the command, or use `failover undo`; --force purges the old copy',
  );
  return { kind: 'refuse', failure, stuckOn: membersToAsk(replacement) };
}

/** Checks that preserved state arrived, and drops it once the replacement has served. */
function recordReplacement(observation: Observation, eviction: Eviction): Write | undefined {
  const { binding, works } = observation;
  const { cluster, task, progress } = eviction;
  const state = Object.entries(task.preservedLabelState ?? {});
  const newWorks = (binding.spec.clusters ?? [])
    .filter(({ name }) => !task.clustersBeforeFailover?.includes(name))
    .flatMap(({ name }) => works.get(name) ?? []);
  const isServing = isReplaced(observation, eviction);
  if (state.length > 0 && !progress.stateChecked && (newWorks.length > 0 || isServing)) {
    const next = withProgress(binding, cluster, { stateChecked: true });
    const arrived = newWorks.some((work) =>
      state.every(
        ([label, value]) => textAt(manifestOf(work), 'metadata', 'labels', label) === value,
      ),
    );
    if (arrived) {
      return writeFrom(binding, next, 'noting that the replacement has the preserved state');
    }
    const summary =
      'going on without the preserved state, which Karmada did not inject: that needs the ' +
      'StatefulFailoverInjection gate, purgeMode Directly and a single new cluster';
    return writeFrom(binding, next, summary, warningEvent('StateNotInjected'));
  }
  if (progress.replaced || !isServing) return undefined;
  const cleared =
    state.length > 0 ? { preservedLabelState: undefined, clustersBeforeFailover: undefined } : {};
  return writeFrom(
    binding,
    withProgress(binding, cluster, { replaced: true }, cleared),
    'noting that the replacement is healthy',
  );
}

function afterPurge(observation: Observation, eviction: Eviction): Step {
  const { cluster, task, progress } = eviction;
  const unpin = releasePins(observation, cluster, { deletesData: progress.deleteData });
  if (unpin.kind === 'write' || !task.preservedLabelState) return unpin;
  const waiting = waitFor(replacementFor(observation, eviction));
  return { ...waiting, reason: `${waiting.reason}, to drop the preserved state` };
}

/** For a cluster that has no eviction. */
export function cleanUp(observation: Observation, cluster: string, options: UnpinOptions): Step {
  const { binding } = observation;
  if (PROGRESS.clusters(binding).includes(cluster)) {
    const next = withAnnotations(binding, PROGRESS.write(cluster, undefined));
    return writeFrom(binding, next, `removing the record of its eviction from ${cluster}`);
  }
  // A surge releases the pins itself, and a held copy still needs its dependencies.
  if (surgeOf(binding)) return DONE;
  return isHeldOn(binding, cluster)
    ? (liftHolds(observation, options.deletesData) ?? DONE)
    : releasePins(observation, cluster, options);
}

/** The clusters on which it has an eviction, or something that one has left behind. */
export function clustersWithRecords(observation: Observation): string[] {
  const { binding } = observation;
  const evictedFrom = evictionsOf(binding).map(({ cluster }) => cluster);
  const held = holdsOn(binding).map(({ name }) => name);
  return [
    ...new Set([
      ...evictedFrom,
      ...PROGRESS.clusters(binding),
      ...held,
      ...pinnedClusters(observation),
    ]),
  ];
}

/** Those of them on which it has no eviction any more. */
export function clustersWithLeftovers(observation: Observation): string[] {
  return clustersWithRecords(observation).filter(
    (each) => !evictionFrom(observation.binding, each),
  );
}

/** The next step on one cluster, with nothing asked for. Each step is safe to stop after. */
export function continueOn(observation: Observation, cluster: string): Step {
  const eviction = evictionFrom(observation.binding, cluster);
  return eviction ? advanceEviction(observation, eviction) : cleanUp(observation, cluster, {});
}
