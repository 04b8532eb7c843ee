import assert from 'node:assert/strict';
import { test } from 'node:test';
import { simulate } from './model/scenario.js';

/** SEEDS=5000 searches further. */
const SEEDS = Number(process.env.SEEDS ?? 120);

/** The fewest scenarios that must reach each state, or the rules were not put to the test. */
const FEWEST = {
  'rule 2 judged': 60,
  incident: 25,
  conflict: 20,
  'hold cleared': 3,
  'rebalance done': 25,
  'evict done': 60,
  'surge done': 25,
  'restore done': 15,
  'undo done': 3,
  'release done': 15,
  'evict killed': 30,
  'surge killed': 20,
  'restore killed': 5,
  MoveReverted: 10,
  PurgeDelayed: 5,
  ClusterNotReady: 3,
  DispatchingSuspended: 5,
  ApplyFailed: 1,
  Unhealthy: 5,
  MissingClaim: 3,
  ReplacementNotServing: 10,
  DeletesData: 10,
  Finished: 3,
};

test('the four rules hold in the members, whatever fails and whoever is killed', (t) => {
  const counts = {};
  for (let seed = 0; seed < SEEDS; seed += 1) {
    for (const state of simulate(seed).witness.reached) counts[state] = (counts[state] ?? 0) + 1;
  }
  const reached = Object.keys(FEWEST).map((state) => [state, counts[state] ?? 0]);
  t.diagnostic(reached.map((each) => each.join(': ')).join(', '));
  assert.deepEqual(
    reached.filter(([state, count]) => count < FEWEST[state]),
    [],
  );
});
