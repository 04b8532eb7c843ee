// Asks the autoscaler about the Deployment `web`, whose pods request 100m of CPU each.
import { autoscaler, pods, workload } from './autoscalers.js';
import { itemsOf } from './fleet.js';
import { deployment } from './objects.js';

/** The item of `fhpa explain`. `on` is the replicas by member; `objects` is what members report. */
export async function explained({ on, objects, spec, algorithm = 'karmada', clock, ...options }) {
  const fleet = [autoscaler(spec), ...workload(on, options), ...objects];
  const [item] = await itemsOf(`fhpa explain web --algorithm ${algorithm}`, fleet, { clock });
  return item;
}

/** For `explained`: so many ready pods on one member, each using `usage`. */
export function running(count, usage) {
  return { on: { member1: count }, objects: pods('member1', count, usage) };
}

export function reasonOf({ conditions }, type) {
  return conditions.find((each) => each.type === type)?.reason;
}

/**
 * The replicas after each decision of `fhpa simulate`. Decisions are 15 s apart, and at each the
 * load is what the next count in `wanted` would serve at the target of 50%.
 */
export async function replayed(spec, replicas, wanted) {
  const rows = wanted.map((count, index) => `${index * 15},${count * 50}m\n`);
  const files = { 'load.csv': `seconds,cpu\n${rows.join('')}` };
  const fleet = [autoscaler(spec), deployment('web', { replicas })];
  const items = await itemsOf('fhpa simulate web --load load.csv', fleet, { files });
  return items.map((item) => item.replicas);
}
