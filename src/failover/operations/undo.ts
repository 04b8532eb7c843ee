// What `failover undo` does to one binding.
import { isPlacedOn, taskFor, type Binding } from '../../karmada/api/binding.ts';
import type { Observation } from '../../moves/observation.ts';
import type { StepContext, Stepper, Operation } from '../../moves/operation.ts';
import { pinnedClusters } from '../../moves/pinning.ts';
import { planAsItStands, type Consent, type Plan } from '../../moves/plan.ts';
import { firstOf, normalEvent } from '../../moves/step.ts';
import { cannotGoBack, planUndo, predictUndo } from '../plan/undo.ts';
import { cleanUp, clustersWithRecords } from '../protocol/advance.ts';
import { evictionFrom, worksNeeded } from '../protocol/eviction.ts';
import { relocate } from '../protocol/relocate.ts';
import { evictionsFrom, nothingTo, withMalformedRisk } from './common.ts';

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

export function undoSteps(
  cluster: string | undefined,
  { deleteData }: Consent,
  context: StepContext,
): Stepper {
  return (observation) => {
    const { binding } = observation;
    const eviction = cluster === undefined ? undefined : evictionFrom(binding, cluster);
    if (!eviction) {
      const clusters = cluster === undefined ? returnedTo(observation, undefined) : [cluster];
      const others = clustersWithRecords(observation).filter(
        (each) => !evictionFrom(binding, each),
      );
      const tidying = others
        .map((each) => cleanUp(observation, each, {}))
        .filter(({ kind }) => kind === 'write');
      return firstOf([
        ...clusters.map((each) => cleanUp(observation, each, { hasJustEnded: true })),
        ...tidying,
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

export function planBackAlready(kind: Plan['kind'], observation: Observation): Plan {
  return {
    ...planAsItStands(kind, observation),
    isResumed: true,
    unchangedReason: 'it is back already',
  };
}

/** Without a cluster, undoes the latest eviction. */
export function undoOperation(only: string | undefined, consent: Consent): Operation {
  const latest = (binding: Binding) => evictionsFrom(binding, only).at(-1);
  const isBack = (observation: Observation) => returnedTo(observation, only).length > 0;
  return {
    consent,
    concerns(observation) {
      const eviction = latest(observation.binding);
      return eviction ? eviction.progress.purgeStartedAt === undefined : isBack(observation);
    },
    worksNeeded,
    plan(observation) {
      const eviction = latest(observation.binding);
      if (eviction) return withMalformedRisk(planUndo(observation, eviction));
      if (isBack(observation)) return planBackAlready('undo', observation);
      return nothingTo('undo', planAsItStands('undo', observation));
    },
    steps: (plan, context) => undoSteps(latest(plan.binding)?.cluster ?? only, consent, context),
  };
}
