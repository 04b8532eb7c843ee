// Asks the scheduler model about one Deployment, whose replicas request one core each.
import { itemsOf } from './fleet.js';
import { binding, cluster, ONE_CORE_EACH, sharesOf } from './objects.js';

/** `{a: 10}` as clusters with that many free cores, and so with room for that many replicas. */
export function withRoom(rooms) {
  return Object.entries(rooms).map(([name, cores]) => cluster(name, { cores }));
}

/** `on` is where it is now. `replicas` is how many it should have, by default those of `on`. */
async function predict(command, clusters, { on = {}, replicas, uid, spec, ...options }) {
  const web = binding('web', { on, spec: { ...ONE_CORE_EACH, ...spec }, ...options });
  web.spec.replicas = replicas ?? web.spec.replicas;
  web.spec.resource.uid = uid ?? web.spec.resource.uid;
  const [item] = await itemsOf(`${command} deploy/web`, [...clusters, web]);
  return item;
}

/** The item of `why`: what the scheduler does by itself. */
export const steady = (clusters, options) => predict('why', clusters, options);

/** The item of `rebalance`: what the scheduler does after a trigger. */
export const fresh = (clusters, options) => predict('rebalance', clusters, options);

/** The same for a whole fleet, with its shares by cluster and its warnings as one text. */
export async function rebalanced(flags, objects, options) {
  const [item] = await itemsOf(`rebalance deploy/web ${flags}`, objects, options);
  return { ...item, shares: sharesOf(item.after), said: item.warnings.join('\n') };
}

export const FAILS = 'scheduling fails';

/** The replicas by cluster, or FAILS. */
export function outcomeOf({ after, unschedulable }) {
  return unschedulable === undefined ? sharesOf(after) : FAILS;
}
