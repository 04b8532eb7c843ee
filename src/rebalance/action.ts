import type { Binding } from '../karmada/api/binding.ts';
import type { Action } from '../moves/wave-run.ts';
import { planRebalance, type PlanOptions } from './plan.ts';
import { awaitScheduling, trigger, type TriggerOptions } from './reschedule.ts';

export interface RebalanceOptions extends TriggerOptions, PlanOptions {
  readClusterState: Action['readClusterState'];
  waitsForScheduler: boolean;
}

export function rebalanceAction(options: RebalanceOptions): Action {
  return {
    readClusterState: options.readClusterState,
    plan: (binding, clusterState) => planRebalance(binding, clusterState, options),
    async carryOut({ binding }, { clusterState, approve, onWait }) {
      const step = {
        onWait,
        approve: (current: Binding) => approve(planRebalance(current, clusterState, options)),
      };
      const triggered = await trigger(binding, options, step);
      return options.waitsForScheduler ? awaitScheduling(triggered, options.wait, step) : undefined;
    },
  };
}
