// Asks the pure parts about one binding, with no command around them.
import { decide } from '../../src/failover/controller/decide.ts';
import { observationOf } from '../../src/moves/observation.ts';
import { Dependencies } from '../../src/propagation/dependencies.ts';
import { buildClusterState } from '../../src/scheduler/cluster-state.ts';
import { DEFAULT_MODEL } from '../../src/scheduler/model.ts';
import { LONG_AGO } from './objects.js';
import { members, workOf } from './situations.js';

export const MINUTE = 60_000;
export const minutesOn = (minutes) => Date.parse(LONG_AGO) + minutes * MINUTE;

/** `clusters` changes the members a, b and c. `worksOn` are those that have a Work of `template`. */
export function observe(binding, situation = {}) {
  const {
    clusters,
    minor = 19,
    now = minutesOn(60),
    others = [],
    template,
    worksOn = [],
  } = situation;
  const state = buildClusterState(
    { objects: members(clusters), failures: [] },
    { ...DEFAULT_MODEL, karmadaVersion: { oldest: minor, newest: minor } },
  );
  return {
    ...observationOf(binding, new Dependencies([binding, ...others]), state, now),
    works: new Map(worksOn.map((where) => [where, workOf(binding, where, template)])),
    details: { template, claimBindings: [], memberClaims: new Map(), hasHealthRule: true },
  };
}

export function decideOn(binding, { options, ...situation } = {}) {
  return decide(observe(binding, situation), { mayEvictAt: 0, ...options });
}

/** The object after a merge patch. */
function patched(object, changes) {
  if (changes === undefined) return object;
  if (typeof changes !== 'object' || Array.isArray(changes)) return changes;
  const next = { ...object };
  for (const [key, change] of Object.entries(changes)) {
    if (change === null) delete next[key];
    else if (change !== undefined) next[key] = patched(next[key], change);
  }
  return next;
}

/** Applies the controller's writes to the binding until it has none, while nothing else changes. */
export function settled(binding, situation) {
  const events = [];
  for (let current = binding, writes = 0; writes < 20; writes += 1) {
    const decision = decideOn(current, situation);
    if (!decision.write) return { ...decision, binding: current, events };
    if (decision.write.target !== current) {
      throw new Error(`a write elsewhere: ${decision.write.summary}`);
    }
    if (decision.write.event) events.push(decision.write.event.reason);
    const { changes } = decision.write;
    const generation = current.metadata.generation + (changes.spec ? 1 : 0);
    current = patched(patched(current, changes), { metadata: { generation } });
  }
  throw new Error(`the controller does not come to rest: ${events.join(', ')}`);
}
