// A rebalance, as an action that waves can carry out.
import { withAnnotations } from '../karmada/api/binding-edits.ts';
import {
  describeWorkloadOf,
  placedClusters,
  resourceOf,
  type Binding,
} from '../karmada/api/binding.ts';
import {
  recheck,
  toMoveAction,
  type ActionSetup,
  type MoveAction,
  type MoveRun,
} from '../moves/action.ts';
import type { Observation } from '../moves/observation.ts';
import type { MoveOperation } from '../moves/operation.ts';
import type { Consent, Plan } from '../moves/plan.ts';
import { Refusal } from '../moves/refusals.ts';
import { normalEvent } from '../moves/step.ts';
import { surgeOf } from '../moves/surge/record.ts';
import { surgeSteps } from '../moves/surge/run.ts';
import type { SurgeStart } from '../moves/surge/start.ts';
import { withTrigger } from '../moves/trigger.ts';
import { mayClearGroup } from './first-group.ts';
import { NO_MARK, type Journal } from './journal.ts';
import { planRebalance } from './plan.ts';
import { awaitScheduling, trigger, type TriggerOptions } from './reschedule.ts';

export interface RebalanceSettings {
  consent: Consent;
  isSurge: boolean;
  clearsGroup?: boolean;
  /** Milliseconds; zero means no limit. */
  timeout: number;
  journal?: Journal;
}

function surgeStart(
  observation: Observation,
  { consent, timeout, journal, clearsGroup }: RebalanceSettings,
): SurgeStart {
  const { binding } = observation;
  const mark = journal?.annotation() ?? {};
  const clusters = placedClusters(binding);
  const record = {
    // A move that has gone back is tried again when the run is repeated.
    onGoingBack: journal && { annotations: NO_MARK },
    ...(consent.deleteData && { deleteData: true, dropsClaimsOn: clusters }),
  };
  const next = withAnnotations(withTrigger(binding), mark);
  return {
    next,
    group: clearsGroup && mayClearGroup(observation) ? null : undefined,
    timeout,
    record,
    summary: 'starting the new replicas first',
    event: normalEvent('Surging'),
  };
}

/** Its steps are those of a surge. A plain rebalance is a single trigger. */
export function rebalanceOperation(settings: RebalanceSettings): MoveOperation {
  const { consent } = settings;
  return {
    consent,
    plan: (observation, confirmed) =>
      planRebalance(observation, {
        isBulk: consent.isBulk,
        isSurge: confirmed?.isSurge ?? settings.isSurge,
        clearsGroup: settings.clearsGroup,
      }),
    steps: (_plan, context) =>
      surgeSteps({ start: (observation) => surgeStart(observation, settings) }, context),
  };
}

export interface RebalanceSetup extends ActionSetup, TriggerOptions {
  waitsForScheduler: boolean;
}

export function rebalanceAction(operation: MoveOperation, setup: RebalanceSetup): MoveAction {
  const action = toMoveAction(operation, setup);
  const triggerPlainly = async (plan: Plan, { objection, onWait }: MoveRun) => {
    const planAgain = recheck(operation, plan, setup);
    const approve = (binding: Binding) => {
      if (surgeOf(binding)) {
        throw new Refusal(
          'MoveOpen',
          `${describeWorkloadOf(binding)} is being moved by another run`,
        );
      }
      const observation = { ...plan.observation, binding };
      const failure = objection(planAgain(observation));
      if (failure) throw failure;
      return { mayClearGroup: plan.clearsGroup === true && mayClearGroup(observation) };
    };
    const triggered = await trigger(plan.binding, setup, { onWait, approve });
    return setup.waitsForScheduler ? awaitScheduling(triggered, setup.poll, onWait) : undefined;
  };
  return {
    ...action,
    carryOut(plan, run) {
      if (!plan.isSurge) return triggerPlainly(plan, run);
      setup.journal?.note({ resource: resourceOf(plan.binding), object: plan.binding });
      return action.carryOut(plan, run);
    },
  };
}
