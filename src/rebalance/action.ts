// A rebalance, as an action that waves can carry out.
import type { Binding } from '../karmada/api/binding.ts';
import type { MoveAction } from '../moves/action.ts';
import { planRebalance, type PlanOptions } from './plan.ts';
import { awaitScheduling, trigger, type TriggerOptions } from './reschedule.ts';

export interface RebalanceOptions extends TriggerOptions, PlanOptions {
  readClusterState: MoveAction['readClusterState'];
  waitsForScheduler: boolean;
}

export function rebalanceAction(options: RebalanceOptions): MoveAction {
  return {
    readClusterState: options.readClusterState,
    plan: (binding, clusterState) => planRebalance(binding, clusterState, options),
    async carryOut({ binding }, { clusterState, approve, onWait }) {
      const callbacks = {
        onWait,
        approve: (current: Binding) => approve(planRebalance(current, clusterState, options)),
      };
      const triggered = await trigger(binding, options, callbacks);
      return options.waitsForScheduler
        ? awaitScheduling(triggered, options.poll, onWait)
        : undefined;
    },
  };
}
