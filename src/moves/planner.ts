// Plans an operation for some workloads, reads what the check needs, and checks them together.
import { tasksOf, type Binding } from '../karmada/api/binding.ts';
import { checkPlan, needsCheck, runOf } from './check/check.ts';
import { withDetails } from './details.ts';
import { holdsOn } from './holds.ts';
import { isRunnable } from './move.ts';
import type { Observation } from './observation.ts';
import { withWorks, type ObserverOptions } from './observer.ts';
import type { MoveOperation } from './operation.ts';
import { clustersOf, type Plan } from './plan.ts';

export interface PlanRequest {
  observation: Observation;
  confirmed?: Plan;
}

/** `others` are the rest of the run, earlier waves included. */
export async function planAll(
  operation: MoveOperation,
  requests: readonly PlanRequest[],
  options: ObserverOptions,
  others: readonly Plan[] = [],
): Promise<Plan[]> {
  const { worksNeeded = () => [] } = operation;
  const { meter } = options.fleet;
  const known = requests.map(({ observation }) => observation);
  const observations = await withWorks(options.fleet, known, worksNeeded);
  const plans = await meter.map('Predicting placements', observations, (each, index) =>
    operation.plan(each, requests[index]?.confirmed),
  );

  const detailed = await withDetails(
    plans.map(({ observation }) => observation),
    options,
    (_, index) => clustersToRead(plans[index]),
  );
  const run = runOf([...others, ...plans], operation.consent);
  return meter.map('Checking the moves', plans, (plan, index) =>
    checkPlan({ ...plan, observation: detailed[index] ?? plan.observation }, run),
  );
}

/** Undefined for a plan that needs no details. */
function clustersToRead(plan: Plan | undefined): string[] | undefined {
  if (!plan || !(needsCheck(plan) || (isRunnable(plan) && plan.isResumed))) return undefined;
  const clusters = clustersOf(plan);
  const others = clustersWithOldCopies(plan.binding).filter((each) => !clusters.includes(each));
  return others.length > 0 ? clusters.concat(others) : clusters;
}

/** The clusters on which an open move keeps an old copy. */
function clustersWithOldCopies(binding: Binding): string[] {
  const kept = tasksOf(binding).filter(({ purgeMode }) => purgeMode !== 'Directly');
  const held = holdsOn(binding).map(({ name }) => name);
  return kept.map(({ fromCluster }) => fromCluster).concat(held);
}
