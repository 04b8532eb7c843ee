// Many bindings at once: what the plugin predicts for them, beside what the scheduler does.
import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { eventually } from './eventually.js';
import { isObserved } from './objects.js';
import { deploymentOf } from './workloads.js';

const scheduledOf = ({ status }) => status?.conditions?.find(({ type }) => type === 'Scheduled');
const hasFailed = (binding) => scheduledOf(binding)?.status === 'False';
const isHandled = (binding) => isObserved(binding) || hasFailed(binding);

function outcome(targets = [], fails) {
  const shares = targets.map(({ name, replicas = 0 }) => `${name}=${replicas}`);
  return { shares: shares.sort((a, b) => a.localeCompare(b)), fails };
}

/** Every placement with every pod spec. `replicas` are dealt out in turn. */
export function combinations(placements, pods, replicas) {
  const pairs = Object.keys(placements).flatMap((a) => Object.keys(pods).map((b) => [a, b]));
  return pairs.map(([placement, pod], index) => ({
    workload: deploymentOf(`${placement}-${pod}`, replicas[index % replicas.length], pods[pod]),
    placement: placements[placement],
  }));
}

/** Nothing is dispatched, so no pod changes the room between a prediction and a scheduling. */
export async function startBatch(site, cases) {
  for (const { workload, placement } of cases) {
    await site.propagate(workload, placement, { suspension: { dispatching: true } });
  }
  for (const { workload } of cases) {
    const { name } = workload.metadata;
    await eventually(() => assert.ok(isHandled(site.binding(name)), `${name} is not scheduled`));
  }
}

/** The items of a bulk preview, by workload. */
export async function predictions(user, flags = '') {
  const { stdout } = await user.succeeds(`rebalance --all --dry-run -o json ${flags}`.trim());
  return Object.fromEntries(JSON.parse(stdout).items.map((item) => [item.workload.name, item]));
}

/** Triggers without the plugin, which would leave out what it expects to stay or to fail. */
export async function reschedule(site, names) {
  // A second failure could not be told from the first.
  assert.deepEqual(
    names.filter((name) => hasFailed(site.binding(name))),
    [],
  );
  // A trigger counts only if it is later than the last scheduling, in whole seconds.
  const rescheduleTriggeredAt = await eventually(() => {
    const now = new Date().toISOString().replace(/\.\d+/, '');
    assert.ok(names.every((name) => site.binding(name).status.lastScheduledTime < now));
    return now;
  });
  for (const name of names) await site.patchBinding(name, { spec: { rescheduleTriggeredAt } });
  return eventually(() => {
    const outcomes = names.map((name) => {
      const binding = site.binding(name);
      assert.equal(binding.spec.rescheduleTriggeredAt, rescheduleTriggeredAt);
      assert.ok(isHandled(binding), `${name} is not scheduled yet`);
      return [name, outcome(binding.spec.clusters, hasFailed(binding))];
    });
    return Object.fromEntries(outcomes);
  });
}

export const exactOf = (predicted) => Object.values(predicted).filter(({ exact }) => exact);

/** The exact predictions that did not come true. */
export function mistakes(predicted, outcomes) {
  return exactOf(predicted)
    .map(({ workload: { name }, before, after, unschedulable }) => ({
      name,
      before: outcome(before).shares,
      predicted: outcome(after, unschedulable !== undefined),
      actual: outcomes[name],
    }))
    .filter((each) => !isDeepStrictEqual(each.predicted, each.actual));
}
