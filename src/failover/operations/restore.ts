// What `failover restore` does to one binding.
import { isPlacedOn } from '../../karmada/api/binding.ts';
import type { Observation } from '../../moves/observation.ts';
import type { StepContext, Stepper, Operation } from '../../moves/operation.ts';
import { planAsItStands, type Consent, type Plan } from '../../moves/plan.ts';
import { DONE, type Step } from '../../moves/step.ts';
import { surgeOf } from '../../moves/surge/record.ts';
import { planOpenSurge, surgeSteps } from '../../moves/surge/run.ts';
import { asIfUncordoned } from '../cordon.ts';
import { planRestore, restoreStart } from '../plan/restore.ts';
import { continueOn } from '../protocol/advance.ts';
import { evictionFrom, worksNeeded } from '../protocol/eviction.ts';
import { finishPurge } from '../protocol/purge.ts';
import { nothingTo, withMalformedRisk } from './common.ts';
import { planBackAlready, returnedTo, undoSteps } from './undo.ts';

export interface RestoreOptions {
  cluster: string;
  consent: Consent;
  /** Whether the run lifts the cordon first. */
  uncordons: boolean;
  /** Milliseconds; zero means no limit. */
  timeout: number;
}

function planOn(observation: Observation, { cluster, consent }: RestoreOptions): Plan {
  const { binding } = observation;
  const resumed =
    surgeOf(binding)?.restores === cluster ? planOpenSurge('restore', observation) : undefined;
  if (resumed) return resumed;
  const eviction = evictionFrom(binding, cluster);
  if (eviction) return planRestore(observation, eviction, consent.isBulk);
  if (isPlacedOn(binding, cluster)) return planBackAlready('undo', observation);
  return nothingTo('restore', planAsItStands('restore', observation));
}

function returnSteps({ cluster, consent, timeout }: RestoreOptions, context: StepContext): Stepper {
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

export function restoreOperation(options: RestoreOptions): Operation {
  const { cluster, consent, uncordons } = options;
  return {
    consent,
    concerns: (observation) =>
      evictionFrom(observation.binding, cluster) !== undefined ||
      surgeOf(observation.binding)?.restores === cluster ||
      returnedTo(observation, cluster).length > 0,
    worksNeeded,
    plan(observation) {
      const clusterState = uncordons
        ? asIfUncordoned(observation.clusterState, cluster)
        : observation.clusterState;
      return withMalformedRisk(planOn({ ...observation, clusterState }, options));
    },
    steps: (plan, context) =>
      plan.kind === 'undo' ? undoSteps(cluster, consent, context) : returnSteps(options, context),
  };
}
