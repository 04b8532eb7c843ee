import type { Binding } from '../karmada/api/binding.ts';
import type { Action } from '../moves/wave-run.ts';
import { planRebalance, type PlanOptions } from './plan.ts';
import { awaitScheduling, trigger, type TriggerOptions } from './reschedule.ts';

export interface RebalanceOptions extends TriggerOptions, PlanOptions {
  readWorld: Action['readWorld'];
  waitsForScheduler: boolean;
}

export function rebalanceAction(options: RebalanceOptions): Action {
  return {
    readWorld: options.readWorld,
    plan: (binding, world) => planRebalance(binding, world, options),
    async carryOut({ binding }, { world, approve, onWait }) {
      const step = {
        onWait,
        approve: (current: Binding) => approve(planRebalance(current, world, options)),
      };
      const triggered = await trigger(binding, options, step);
      return options.waitsForScheduler ? awaitScheduling(triggered, options.wait, step) : undefined;
    },
  };
}
