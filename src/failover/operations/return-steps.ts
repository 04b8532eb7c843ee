// The steps that take a workload back to a cluster, for `undo` and `restore` alike.
import { isPlacedOn, taskFor } from '../../karmada/api/binding.ts';
import type { Observation } from '../../moves/observation.ts';
import type { StepContext, Stepper } from '../../moves/operation.ts';
import { pinnedClusters } from '../../moves/pinning.ts';
import { planAsItStands, type Consent, type Plan } from '../../moves/plan.ts';
import { DONE, firstOf, normalEvent, type Step } from '../../moves/step.ts';
import { surgeOf } from '../../moves/surge/record.ts';
import { surgeSteps } from '../../moves/surge/run.ts';
import { restoreStart } from '../plan/restore.ts';
import { cannotGoBack, predictUndo } from '../plan/undo.ts';
import { cleanUp, clustersWithLeftovers, continueOn } from '../protocol/advance.ts';
import { evictionFrom } from '../protocol/eviction.ts';
import { finishPurge } from '../protocol/purge.ts';
import { relocate } from '../protocol/relocate.ts';

interface Return {
  cluster: string;
  consent: Consent;
  /** Milliseconds; zero means no limit. */
  timeout: number;
}

/** An undo that was cut short has only its pins left. */
export function returnedTo(observation: Observation, only: string | undefined): string[] {
  const { binding } = observation;
  return pinnedClusters(observation).filter(
    (cluster) =>
      (only === undefined || cluster === only) &&
      isPlacedOn(binding, cluster) &&
      !taskFor(binding, cluster),
  );
}

function undoSteps(
  cluster: string | undefined,
  { deleteData }: Consent,
  context: StepContext,
): Stepper {
  return (observation) => {
    const { binding } = observation;
    const eviction = cluster === undefined ? undefined : evictionFrom(binding, cluster);
    if (!eviction) {
      const clusters = cluster === undefined ? returnedTo(observation, undefined) : [cluster];
      const cleanUps = clustersWithLeftovers(observation)
        .map((each) => cleanUp(observation, each, {}))
        .filter(({ kind }) => kind === 'write');
      return firstOf([
        ...clusters.map((each) => cleanUp(observation, each, { hasJustEnded: true })),
        ...cleanUps,
      ]);
    }
    const predicted = predictUndo(observation, eviction, context.mayWriteStatus);
    const failure = context.objection(observation);
    if (failure || !predicted) {
      return { kind: 'refuse', failure: failure ?? cannotGoBack(binding, eviction.cluster) };
    }
    const relocation = deleteData ? { ...predicted, keepsDataOn: [] } : predicted;
    return relocate(
      observation,
      relocation,
      `putting it back on ${cluster}`,
      normalEvent('EvictionUndone'),
    );
  };
}

export function planBackAlready(observation: Observation): Plan {
  return {
    ...planAsItStands('undo', observation),
    isResumed: true,
    unchangedReason: 'it is back already',
  };
}

function surgeBack({ cluster, consent, timeout }: Return, context: StepContext): Stepper {
  const purgeStep = (observation: Observation): Step => {
    const eviction = evictionFrom(observation.binding, cluster);
    return eviction?.progress.purgeStartedAt && !eviction.progress.purged
      ? finishPurge(observation, eviction)
      : DONE;
  };
  const start = (observation: Observation) => {
    const eviction = evictionFrom(observation.binding, cluster);
    return (
      eviction && restoreStart(observation, eviction, { timeout, deleteData: consent.deleteData })
    );
  };
  const afterwards = (observation: Observation) => {
    const step = continueOn(observation, cluster);
    return step.kind === 'refuse' || (step.kind === 'wait' && step.isLingering) ? DONE : step;
  };
  const surging = surgeSteps({ start, afterwards }, context);
  let hasBegun = false;
  return (observation) => {
    hasBegun ||= surgeOf(observation.binding) !== undefined;
    // Karmada cannot send a new copy while the old Work is on its way out.
    const purge = hasBegun ? DONE : purgeStep(observation);
    return purge.kind === 'done' ? surging(observation) : purge;
  };
}

export function returnSteps(
  plan: Plan,
  { cluster, ...rest }: Omit<Return, 'cluster'> & { cluster?: string },
  context: StepContext,
): Stepper {
  const isAtOnce = plan.kind === 'undo' && !plan.isSurge;
  if (isAtOnce || cluster === undefined) return undoSteps(cluster, rest.consent, context);
  return surgeBack({ cluster, ...rest }, context);
}
