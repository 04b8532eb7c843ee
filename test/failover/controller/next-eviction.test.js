// When the controller evicts, from where, and which quarantine it lifts for that. Only a running
// controller reaches these rules, so they call its decision directly.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { decide } from '../../../src/failover/controller/decide.ts';
import { quarantined } from '../../support/evictions.js';
import { FailoverFleet } from '../../support/failover-fleet.js';
import { armed, binding, condition, healthy, LONG_AGO } from '../../support/objects.js';

const NOW = Date.parse(LONG_AGO) + 3_600_000;

/** `unhealthyFor` is in seconds, by cluster. The policy tolerates 10. The clusters are a, b and c. */
function failing(on, unhealthyFor, status) {
  const aggregatedStatus = Object.entries(on).flatMap(
    ([name, replicas]) =>
      healthy({ [name]: replicas }, name in unhealthyFor ? 'Unhealthy' : 'Healthy')
        .aggregatedStatus,
  );
  const spec = armed({ decisionConditions: { tolerationSeconds: 10 } });
  const web = binding('web', { on, spec, status: { aggregatedStatus, ...status } });
  for (const [name, seconds] of Object.entries(unhealthyFor)) {
    const timer = { runningSince: new Date(NOW - seconds * 1000).toISOString() };
    web.metadata.annotations[`unhealthy.kubectl-karmada.io/${name}`] = JSON.stringify(timer);
  }
  return web;
}

/** The clusters that have an eviction task after the next write, or the seconds until it looks again. */
function decision(web, notReady = []) {
  const { clusterState } = new FailoverFleet(web);
  const members = new Map(
    Array.from(clusterState.members, ([name, member]) => [
      name,
      { ...member, isReady: !notReady.includes(name) },
    ]),
  );
  const { write, until } = decide(
    {
      binding: web,
      dependencies: [],
      works: new Map(),
      now: NOW,
      clusterState: { ...clusterState, members },
    },
    { mayEvictAt: 0 },
  );
  if (!write) return { waits: (until - NOW) / 1000 };
  return { tasks: write.changes.spec.gracefulEvictionTasks.map(({ fromCluster }) => fromCluster) };
}

describe('an unhealthy workload', () => {
  const BUSY = { schedulerObservedGeneration: 0 };
  const STUCK = { ...BUSY, conditions: [condition('Scheduled', 'False', 'NoClusterFit')] };
  const EVERYWHERE = { a: 2, b: 2, c: 2 };

  for (const [rule, web, expected] of [
    ['waits for the rest of its toleration', failing({ a: 6 }, { a: 7 }), { waits: 3 }],
    ['is evicted as the toleration ends', failing({ a: 6 }, { a: 10 }), { tasks: ['a'] }],
    [
      'leaves every cluster that is due',
      failing(EVERYWHERE, { a: 20, b: 30 }),
      { tasks: ['a', 'b'] },
    ],
    ['waits for the earliest deadline', failing(EVERYWHERE, { a: 2, b: 6 }), { waits: 4 }],
    ['gives a busy scheduler 5 s more', failing({ a: 6 }, { a: 11 }, BUSY), { waits: 4 }],
    ['and no longer', failing({ a: 6 }, { a: 15 }, BUSY), { tasks: ['a'] }],
    [
      'does not wait for a failing scheduler',
      failing({ a: 6 }, { a: 10 }, STUCK),
      { tasks: ['a'] },
    ],
  ]) {
    test(rule, () => assert.deepEqual(decision(web), expected));
  }
});

describe('an unhealthy workload on c, with a and then b in quarantine', () => {
  for (const [rule, notReady, expected] of [
    ['gets only the oldest quarantine lifted', [], { tasks: ['b', 'c'] }],
    ['passes over a cluster that is not Ready', ['a'], { tasks: ['a', 'c'] }],
    ['stays if neither is Ready', ['a', 'b'], { waits: 30 }],
  ]) {
    test(rule, () => {
      const web = quarantined(failing({ c: 6 }, { c: 10 }), 'a', 'b');
      assert.deepEqual(decision(web, notReady), expected);
    });
  }
});
