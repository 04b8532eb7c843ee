// A plan that is refused outright is never checked, so nothing has looked for its data.
import type { ObserverOptions } from '../../moves/observer.ts';
import type { MoveOperation } from '../../moves/operation.ts';
import type { Plan } from '../../moves/plan.ts';
import { planAll } from '../../moves/planner.ts';

/** With `--stateless-only`, a workload with data is skipped, whatever else would refuse it. */
export async function skipRefusedIfStateful(
  operation: MoveOperation,
  plans: Plan[],
  options: ObserverOptions,
): Promise<Plan[]> {
  const unchecked = plans.filter(({ refusal, isStateful }) => refusal && isStateful === undefined);
  if (!operation.consent.statelessOnly || unchecked.length === 0) return plans;
  const checked = await planAll(
    { ...operation, plan: (each) => ({ ...operation.plan(each), refusal: undefined }) },
    unchecked.map(({ observation }) => ({ observation })),
    options,
  );
  const checkedFor = new Map(unchecked.map((plan, index) => [plan, checked[index]]));
  return plans.map((plan) => {
    const other = checkedFor.get(plan);
    return other?.skipped?.kind === 'Stateful' ? other : plan;
  });
}
