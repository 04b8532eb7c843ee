// The controller is bound by the same check as the commands, and has nobody's consent.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { decideOn, minutesOn, settled } from '../../support/decisions.js';
import { armed, dependency, DUPLICATED, LONG_AGO, sharesOf } from '../../support/objects.js';
import {
  among,
  annotated,
  DEAD,
  ended,
  evicted,
  JOB,
  NAME_TAKEN,
  pinned,
  ready,
  running,
  STATEFUL,
  statefulSet,
  UNHEALTHY,
} from '../../support/situations.js';

/** Its toleration has run out on a. */
function failing({ reports, spec, ...options } = {}) {
  const web = running('web', {
    placement: among(['a', 'b']),
    ...options,
    reports: { a: UNHEALTHY, ...reports },
    spec: { ...armed(), ...spec },
  });
  return annotated(web, { 'unhealthy.kubectl-karmada.io/a': { runningSince: LONG_AGO } });
}

const TWICE = {
  on: { a: 2, b: 2 },
  placement: among(['a', 'b'], DUPLICATED),
  spec: { replicas: 2 },
};
const FAILED = { a: { ...ended('Failed'), health: 'Unhealthy' } };

test('with nothing in the way, it evicts', () => {
  assert.deepEqual(settled(failing()).events, ['Evicted']);
});

for (const [reason, binding, situation] of [
  ['KarmadaTooOld', failing(), { minor: 14 }],
  ['ClusterNotReady', failing(), { clusters: { b: DEAD } }],
  ['NoServingCluster', failing(TWICE), { clusters: { b: DEAD } }],
  ['DispatchingSuspended', failing({ spec: { suspension: { dispatching: true } } })],
  ['ApplyFailed', failing({ on: { a: 3, b: 3 }, reports: { b: NAME_TAKEN } })],
  ['Finished', failing({ ...JOB, reports: FAILED })],
]) {
  test(`${reason} is an Event, and nothing is evicted`, () => {
    const { events, warning } = settled(binding, situation);
    assert.deepEqual([events, warning.reason], [[], 'NotEvicted']);
    assert.match(warning.message, new RegExp(`^${reason}: `));
  });
}

test('two broken members are left in one patch, though only one has run out of time', () => {
  const web = failing({
    on: { a: 2, b: 2, c: 2 },
    placement: among(['a', 'b', 'c']),
    reports: { b: UNHEALTHY },
  });
  const { binding, events } = settled(web);
  const left = binding.spec.gracefulEvictionTasks.map(({ fromCluster }) => fromCluster);
  assert.deepEqual(
    [events, left.toSorted(), sharesOf(binding.spec.clusters)],
    [['Evicted'], ['a', 'b'], { c: 2 }],
  );
});

test("Karmada's own eviction is taken over only on a release that the protocol works on", () => {
  const task = {
    fromCluster: 'a',
    producer: 'resource-binding-application-failover-controller',
    reason: 'ApplicationFailure',
  };
  const web = running('web', { on: { b: 6 }, spec: { ...armed(), gracefulEvictionTasks: [task] } });
  assert.equal(decideOn(web).write?.event.reason, 'Adopted');
  assert.equal(decideOn(web, { minor: 14 }).write, undefined);
});

describe('the old copy on a', () => {
  const leaving = (reports, options) =>
    evicted(running('web', { on: { b: 6 }, reports, ...options }), 'a', { before: { a: 6 } });
  const isPurged = (binding, situation) =>
    settled(binding, { worksOn: ['a'], ...situation }).events.includes('Purging');
  const starting = (readyReplicas) => ({ ...UNHEALTHY, status: { readyReplicas } });

  test('goes as soon as its replacement serves', () => {
    assert.ok(isPurged(leaving({ a: ready(6) }), { now: minutesOn(1) }));
  });

  for (const [situation, reports, expected] of [
    ['cannot be applied', { a: ready(6), b: NAME_TAKEN }, false],
    ['never becomes ready', { a: ready(6), b: UNHEALTHY }, false],
    ['has fewer ready', { a: starting(3), b: starting(2) }, false],
    ['has as many ready', { a: starting(3), b: starting(3) }, true],
  ]) {
    test(`${expected ? 'goes' : 'stays'} after the grace period if its replacement ${situation}`, () => {
      assert.equal(isPurged(leaving(reports), { now: minutesOn(9) }), false);
      assert.equal(isPurged(leaving(reports), { now: minutesOn(11) }), expected);
    });
  }

  test('stays if the last word of its replacement came from a member that has died', () => {
    assert.equal(isPurged(leaving({ a: ready(6) }), { clusters: { b: DEAD } }), false);
  });

  test("stays with an Event in the member's words", () => {
    const { warning } = settled(leaving({ a: ready(6), b: NAME_TAKEN }), { worksOn: ['a'] });
    assert.match(warning.message, /^ReplacementNotServing: .*the name is taken/);
  });

  test('is held if its claims would go with it, or if that cannot be told', () => {
    const db = leaving({ a: ready(6) }, STATEFUL);
    const eventsWith = (template) => settled(db, { worksOn: ['a'], template }).events;
    assert.deepEqual(eventsWith(statefulSet('web', { whenDeleted: 'Delete' })), ['HeldForData']);
    assert.deepEqual(eventsWith(statefulSet('web')), ['Purging']);
    assert.deepEqual(eventsWith(null), ['HeldForData']);
  });
});

test('of the pins of a deleted workload, only those on data stay', () => {
  const orphan = (kind) => {
    const { spec, ...rest } = dependency(kind, 'kept', running('web'));
    return pinned({ ...rest, spec: { ...spec, requiredBy: [] } }, 'a', 'web-deployment');
  };
  assert.deepEqual(settled(orphan('ConfigMap')).binding.spec.requiredBy, []);
  assert.equal(decideOn(orphan('PersistentVolumeClaim')).write, undefined);
});
