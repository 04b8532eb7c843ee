// How each strategy divides the replicas among the selected clusters.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { BY_ROOM, divided, DUPLICATED, EVENLY, PACKED, weighted } from '../../support/objects.js';
import { FAILS, fresh, outcomeOf, steady, withRoom } from '../../support/scheduling.js';

// The 32-bit FNV-1a hashes of these are 0xe40c292c and 0xe70c2de5.
const EVEN_UID = 'a';
const ODD_UID = 'b';

/** `room` is what is free, besides what the workload holds. */
function table(title, defaults, rows) {
  describe(title, () => {
    for (const row of rows) {
      const { rule, run, room, expected, ...options } = { ...defaults, ...row };
      test(rule, async () => {
        assert.deepEqual(outcomeOf(await run(withRoom(room), options)), expected);
      });
    }
  });
}

const staticWeights = (...rules) =>
  divided('Weighted', {
    staticWeightList: rules.map(([targetCluster, weight]) => ({ targetCluster, weight })),
  });

table('Duplicated', { run: fresh, room: { a: 0, b: 9 }, replicas: 3 }, [
  {
    rule: 'is the default, and gives each cluster every replica, whatever its room',
    placement: DUPLICATED,
    expected: { a: 3, b: 3 },
  },
  {
    rule: 'ignores a division preference',
    placement: {
      replicaScheduling: { ...PACKED.replicaScheduling, replicaSchedulingType: 'Duplicated' },
    },
    expected: { a: 3, b: 3 },
  },
  { rule: 'is not what Divided falls back on', placement: divided(), expected: FAILS },
]);

table('static weights', { run: fresh, room: { a: 9, b: 9, c: 9 }, replicas: 6 }, [
  {
    rule: 'a cluster takes the highest weight that matches it',
    placement: staticWeights([{ clusterNames: ['a'] }, 4], [{}, 1], [{ clusterNames: ['a'] }, 2]),
    expected: { a: 4, b: 1, c: 1 },
  },
  {
    rule: "a rule's weight goes to each cluster that it matches, and is not shared",
    placement: staticWeights([{ exclude: ['c'] }, 4], [{ clusterNames: ['c'] }, 1]),
    replicas: 9,
    expected: { a: 4, b: 4, c: 1 },
  },
  {
    rule: 'the weight of a cluster that is filtered out does not count',
    placement: { ...weighted({ a: 1, b: 2, c: 9 }), clusterAffinity: { exclude: ['c'] } },
    expected: { a: 2, b: 4 },
  },
  {
    rule: 'if no rule matches, all weigh the same',
    placement: weighted({ gone: 5 }),
    expected: { a: 2, b: 2, c: 2 },
  },
  {
    rule: 'a steady run divides everything again',
    run: steady,
    placement: EVENLY,
    on: { a: 5 },
    expected: { a: 2, b: 2, c: 2 },
  },
]);

table("Webster's method", { run: fresh, room: { a: 9, b: 9, c: 9 } }, [
  {
    rule: 'a second replica claims a third of the weight: 5/3 loses to 2',
    placement: weighted({ a: 5, b: 2 }),
    replicas: 2,
    expected: { a: 1, b: 1 },
  },
  {
    rule: 'a cluster that wins none is left out: 7/3 beats 2',
    placement: weighted({ a: 7, b: 2 }),
    replicas: 2,
    expected: { a: 2 },
  },
  {
    rule: 'the largest remainder does not decide: shares of 1.33, 1.24 and 0.43',
    placement: weighted({ a: 31, b: 29, c: 10 }),
    replicas: 3,
    expected: { a: 2, b: 1 },
  },
  {
    rule: 'equal claims go to the cluster with fewer replicas: 3/3 loses to 1',
    placement: weighted({ a: 3, b: 1 }),
    replicas: 2,
    uid: EVEN_UID,
    expected: { a: 1, b: 1 },
  },
  {
    rule: "then to the first name, if the hash of the workload's UID is even",
    placement: EVENLY,
    replicas: 4,
    uid: EVEN_UID,
    expected: { a: 2, b: 1, c: 1 },
  },
  {
    rule: 'or to the last name, if it is odd',
    placement: EVENLY,
    replicas: 4,
    uid: ODD_UID,
    expected: { a: 1, b: 1, c: 2 },
  },
  {
    rule: 'or to the first name, without a UID',
    placement: EVENLY,
    replicas: 2,
    uid: '',
    expected: { a: 1, b: 1 },
  },
]);

table('dynamic weights', { run: steady, placement: BY_ROOM }, [
  {
    rule: 'a first scheduling follows the free room',
    room: { a: 10, b: 30, full: 0 },
    replicas: 8,
    expected: { a: 2, b: 6 },
  },
  {
    rule: 'growth may use the last of the room',
    room: { a: 0, b: 3 },
    on: { a: 4 },
    replicas: 7,
    expected: { a: 4, b: 3 },
  },
  {
    rule: 'shrinking needs no room, and adds no cluster',
    room: { a: 0, b: 0, c: 99 },
    on: { a: 2, b: 6 },
    replicas: 4,
    expected: { a: 1, b: 3 },
  },
  {
    rule: 'replicas on a cluster that is no longer eligible are part of the shortfall',
    room: { a: 10, b: 30 },
    on: { a: 2, gone: 3 },
    replicas: 6,
    expected: { a: 3, b: 3 },
  },
  {
    rule: 'a changed policy moves nothing while the shares still add up',
    room: { a: 0, b: 99 },
    on: { a: 6 },
    metadata: { annotations: {} },
    expected: { a: 6 },
  },
  {
    rule: 'a fresh run fits in full clusters that hold it already',
    run: fresh,
    room: { a: 0, b: 0 },
    on: { a: 1, b: 5 },
    expected: { a: 1, b: 5 },
  },
  {
    rule: 'a fresh run fails one replica beyond the room',
    run: fresh,
    room: { a: 1, b: 1 },
    on: { a: 2 },
    replicas: 5,
    expected: FAILS,
  },
]);

table('Aggregated', { run: steady, placement: PACKED }, [
  {
    rule: 'the roomiest cluster takes all, if they just fit',
    room: { a: 5, b: 6 },
    replicas: 6,
    expected: { b: 6 },
  },
  {
    rule: 'equal room goes by name',
    room: { a: 9, b: 9 },
    replicas: 6,
    uid: ODD_UID,
    expected: { a: 6 },
  },
  {
    rule: 'growth beyond the current target is shared with the roomiest other, by free room',
    room: { a: 2, b: 5, c: 6 },
    on: { a: 3 },
    replicas: 7,
    expected: { a: 4, c: 3 },
  },
  {
    rule: 'a current target that growth does not need keeps its replicas',
    room: { a: 1, b: 9 },
    on: { a: 2, b: 2 },
    replicas: 7,
    expected: { a: 2, b: 5 },
  },
  {
    rule: 'shrinking keeps the clusters that hold most',
    room: { a: 99, b: 0 },
    on: { a: 2, b: 5 },
    replicas: 4,
    expected: { b: 4 },
  },
  {
    rule: 'shrinking breaks a tie by the order in the binding',
    room: { a: 99, b: 0 },
    on: { b: 3, a: 3 },
    replicas: 3,
    expected: { b: 3 },
  },
  {
    rule: 'a fresh run leaves the current target for a roomier one',
    run: fresh,
    room: { a: 5, b: 10 },
    on: { a: 4 },
    expected: { b: 4 },
  },
  {
    rule: 'a fresh run stays on the current target when the room is equal',
    run: fresh,
    room: { a: 10, b: 6 },
    on: { b: 4 },
    expected: { b: 4 },
  },
  { rule: 'fails beyond the room of all', room: { a: 2, b: 3 }, replicas: 6, expected: FAILS },
]);

const overflowing = (first, ...tiers) => ({
  ...BY_ROOM,
  clusterAffinities: [
    {
      affinityName: 'own',
      clusterNames: first,
      overflowAffinities: tiers.map((clusterNames) => ({ clusterNames })),
    },
  ],
});

table('overflow', { run: steady, room: { a: 2, b: 4, c: 6 } }, [
  {
    rule: 'is not used while the first tier has room',
    placement: overflowing(['a'], ['c']),
    replicas: 2,
    expected: { a: 2 },
  },
  {
    rule: "follows the tiers' order, not their room",
    placement: overflowing(['a'], ['b'], ['c']),
    replicas: 7,
    expected: { a: 2, b: 4, c: 1 },
  },
  {
    rule: 'divides within a tier by the strategy',
    placement: overflowing(['a'], ['b', 'c']),
    replicas: 7,
    expected: { a: 2, b: 2, c: 3 },
  },
  {
    rule: 'gives back the last tier first',
    placement: overflowing(['a'], ['b']),
    room: { a: 0, b: 9 },
    on: { a: 4, b: 4 },
    replicas: 5,
    expected: { a: 4, b: 1 },
  },
  {
    rule: 'fails beyond the last tier',
    placement: overflowing(['a'], ['b']),
    replicas: 7,
    expected: FAILS,
  },
]);
