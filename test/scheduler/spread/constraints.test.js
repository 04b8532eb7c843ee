// Which of the eligible clusters the spread constraints select.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { BY_ROOM, cluster, divided, EVENLY, weighted } from '../../support/objects.js';
import { FAILS, fresh, outcomeOf, withRoom } from '../../support/scheduling.js';

const by = (spreadByField) => (minGroups, maxGroups) => ({ spreadByField, minGroups, maxGroups });
const [clusters, regions, zones] = ['cluster', 'region', 'zone'].map(by);

/** The workload is Duplicated, unless the row has a `strategy`. */
function check(fleet, { spread, strategy, on, replicas, expected }) {
  return async () => {
    const placement = { ...strategy, spreadConstraints: spread };
    assert.deepEqual(outcomeOf(await fresh(fleet, { on, replicas, placement })), expected);
  };
}

describe('by cluster', () => {
  for (const { rule, room = { a: 10, b: 20, c: 30 }, replicas = 5, ...row } of [
    {
      rule: 'takes maxGroups clusters, those with most room first',
      spread: [clusters(1, 2)],
      expected: { b: 5, c: 5 },
    },
    {
      rule: 'takes all, if they are fewer than maxGroups but reach minGroups',
      spread: [clusters(3, 9)],
      expected: { a: 5, b: 5, c: 5 },
    },
    { rule: 'fails with fewer than minGroups', spread: [clusters(4, 4)], expected: FAILS },
    { rule: 'fails without maxGroups', spread: [clusters(1)], expected: FAILS },
    {
      rule: 'a current target comes before more room, even in a fresh run',
      spread: [clusters(1, 1)],
      on: { a: 5 },
      expected: { a: 5 },
    },
    {
      rule: 'an earlier overflow tier comes before a current target',
      spread: [clusters(1, 1)],
      strategy: {
        ...BY_ROOM,
        clusterAffinities: [{ affinityName: 'own', clusterNames: ['a'], overflowAffinities: [{}] }],
      },
      on: { c: 5 },
      expected: { a: 5 },
    },
    {
      rule: 'the replicas that a target holds count as its room',
      room: { a: 1, b: 3 },
      spread: [clusters(1, 1)],
      strategy: BY_ROOM,
      on: { a: 4, b: 1 },
      expected: { a: 5 },
    },
    {
      rule: 'equal room goes by name, byte by byte',
      room: { member2: 10, member10: 10 },
      spread: [clusters(1, 1)],
      expected: { member10: 5 },
    },
    {
      rule: 'Duplicated does not check that the replicas fit',
      spread: [clusters(1, 1)],
      replicas: 99,
      expected: { c: 99 },
    },
    {
      rule: 'Divided, short of room, swaps its last choice for the roomiest other',
      room: { a: 2, b: 1, c: 5, d: 9 },
      spread: [clusters(2, 2)],
      strategy: BY_ROOM,
      on: { a: 1, b: 1 },
      replicas: 12,
      expected: { a: 3, d: 9 },
    },
    {
      rule: 'Divided fails if the best maxGroups clusters are too small',
      spread: [clusters(1, 2)],
      strategy: BY_ROOM,
      replicas: 51,
      expected: FAILS,
    },
    {
      rule: 'static weights ignore the constraint',
      spread: [clusters(1, 1)],
      strategy: weighted({ a: 2, b: 3 }),
      expected: { a: 2, b: 3 },
    },
    {
      rule: 'so does Weighted without a weightPreference',
      spread: [clusters(1, 1)],
      strategy: EVENLY,
      replicas: 6,
      expected: { a: 2, b: 2, c: 2 },
    },
    {
      rule: 'an empty weightPreference obeys it',
      spread: [clusters(1, 1)],
      strategy: divided('Weighted', {}),
      expected: { c: 5 },
    },
    {
      rule: 'a label constraint beside it is ignored',
      spread: [{ spreadByLabel: 'rack', minGroups: 3, maxGroups: 3 }, clusters(1, 1)],
      expected: { c: 5 },
    },
    {
      rule: 'a label constraint alone is refused',
      spread: [{ spreadByLabel: 'rack', minGroups: 1, maxGroups: 3 }],
      expected: FAILS,
    },
  ]) {
    test(rule, check(withRoom(room), { replicas, ...row }));
  }
});

describe('by region', () => {
  // A cluster's name is its region and a digit.
  const inRegions = (room) =>
    Object.entries(room).map(([name, cores]) =>
      cluster(name, { cores, spec: { region: name.slice(0, -1), zones: [name] } }),
    );

  for (const { rule, room, replicas = 4, ...row } of [
    {
      rule: 'fails with fewer regions than minGroups',
      room: { east1: 9, east2: 9 },
      spread: [regions(2, 2), clusters(2, 2)],
      expected: FAILS,
    },
    {
      rule: 'fails if maxGroups regions cannot give minGroups clusters',
      room: { east1: 9, west1: 9 },
      spread: [regions(1, 1), clusters(2, 2)],
      expected: FAILS,
    },
    {
      rule: 'Duplicated prefers the region where most clusters can hold every replica',
      room: { east1: 99, east2: 3, west1: 5, west2: 4 },
      spread: [regions(1, 1), clusters(1, 1)],
      expected: { west1: 4 },
    },
    {
      rule: 'holding the workload breaks a tie between regions',
      room: { east1: 99, west1: 9 },
      spread: [regions(1, 1), clusters(1, 1)],
      on: { west1: 4 },
      expected: { west1: 4 },
    },
    {
      rule: 'one more cluster with room outweighs holding the workload',
      room: { east1: 9, west1: 9, west2: 8 },
      spread: [regions(1, 1), clusters(1, 1)],
      on: { east1: 4 },
      expected: { west1: 4 },
    },
    {
      rule: 'of equal scores, the region with more clusters wins',
      room: { east1: 9, west1: 9, west2: 0 },
      spread: [regions(1, 1), clusters(1, 1)],
      expected: { west1: 4 },
    },
    {
      rule: "Divided counts a region's room only up to its share, and then goes by name",
      room: { east1: 4, west1: 99 },
      spread: [regions(1, 1), clusters(1, 1)],
      strategy: BY_ROOM,
      expected: { east1: 4 },
    },
    {
      rule: "a region's share is the replicas over minGroups, rounded up",
      room: { east1: 2, north1: 3, west1: 12 },
      spread: [regions(2, 2), clusters(2, 2)],
      strategy: BY_ROOM,
      replicas: 5,
      expected: { north1: 1, west1: 4 },
    },
    {
      rule: 'Divided scores at least minGroups clusters of a region, although one has room',
      room: { east1: 9, east2: 9, west1: 9, west2: 9 },
      spread: [regions(1, 1), clusters(2, 2)],
      strategy: BY_ROOM,
      on: { east1: 2, west1: 1, west2: 1 },
      expected: { west1: 2, west2: 2 },
    },
    {
      // The first pass takes all three. What west2 then holds lifts west's score above east's.
      rule: "the pass that follows the scheduler's own write can drop a region",
      room: { east1: 9, west1: 9, west2: 0 },
      spread: [regions(1, 2), clusters(2, 3)],
      expected: { west1: 4, west2: 4 },
    },
    {
      rule: 'takes no more regions than the minimums need',
      room: { east1: 9, west1: 9 },
      spread: [regions(1, 2), clusters(1, 2)],
      expected: { east1: 4 },
    },
    {
      rule: 'takes another region to reach minGroups clusters',
      room: { east1: 9, west1: 9 },
      spread: [regions(1, 2), clusters(2, 2)],
      expected: { east1: 4, west1: 4 },
    },
    {
      rule: 'drops a region from the winning combination if the better one suffices alone',
      room: { east1: 9, west1: 9, west2: 9 },
      spread: [regions(1, 2), clusters(2, 3)],
      expected: { west1: 4, west2: 4 },
    },
    {
      rule: 'after the best of each region, the roomiest fill up to maxGroups clusters',
      room: { east1: 9, east2: 7, east3: 8, west1: 5, west2: 4 },
      spread: [regions(2, 2), clusters(2, 3)],
      expected: { east1: 4, east3: 4, west1: 4 },
    },
    {
      rule: 'without a cluster constraint, each region gives one cluster',
      room: { east1: 8, east2: 9, west1: 9 },
      spread: [regions(2, 2)],
      expected: { east2: 4, west1: 4 },
    },
    {
      rule: "a zone constraint's numbers are ignored",
      room: { east1: 8, east2: 9 },
      spread: [zones(2, 2), clusters(1, 1)],
      expected: { east2: 4 },
    },
  ]) {
    test(rule, check(inRegions(room), { replicas, ...row }));
  }
});
