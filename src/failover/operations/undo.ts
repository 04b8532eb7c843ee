// What `failover undo` does to one binding.
import type { Binding } from '../../karmada/api/binding.ts';
import type { Observation } from '../../moves/observation.ts';
import type { MoveOperation } from '../../moves/operation.ts';
import { planAsItStands, type Consent } from '../../moves/plan.ts';
import { surgeOf } from '../../moves/surge/record.ts';
import { planOpenSurge } from '../../moves/surge/run.ts';
import { planUndo } from '../plan/undo.ts';
import { worksNeeded } from '../protocol/eviction.ts';
import { evictionsFrom, nothingTo, withMalformedRisk } from './common.ts';
import { planBackAlready, returnedTo, returnSteps } from './return-steps.ts';

/** Without a cluster, undoes the latest eviction. */
export function undoOperation(
  only: string | undefined,
  consent: Consent,
  timeout: number,
): MoveOperation {
  const surgingTo = (binding: Binding) => {
    const cluster = surgeOf(binding)?.restores;
    return only === undefined || cluster === only ? cluster : undefined;
  };
  const latest = (binding: Binding) => evictionsFrom(binding, only).at(-1);
  const isBack = (observation: Observation) => returnedTo(observation, only).length > 0;
  return {
    consent,
    concerns(observation) {
      if (surgingTo(observation.binding)) return true;
      const eviction = latest(observation.binding);
      return eviction ? eviction.progress.purgeStartedAt === undefined : isBack(observation);
    },
    worksNeeded,
    plan(observation) {
      const resumed = surgingTo(observation.binding) && planOpenSurge('undo', observation);
      if (resumed) return resumed;
      const eviction = latest(observation.binding);
      if (eviction) return withMalformedRisk(planUndo(observation, eviction, consent.force));
      if (isBack(observation)) return planBackAlready(observation);
      return nothingTo('undo', planAsItStands('undo', observation));
    },
    steps(plan, context) {
      const cluster = surgingTo(plan.binding) ?? latest(plan.binding)?.cluster ?? only;
      return returnSteps(plan, { cluster, consent, timeout }, context);
    },
  };
}
