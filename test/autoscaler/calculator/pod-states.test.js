// How pods that are unready, missing a sample or gone change a proposal. The target is 50% of 100m.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { metricValue, objectMetric, pods } from '../../support/autoscalers.js';
import { explained } from '../../support/autoscaling.js';
import { manualClock } from '../../support/clock.js';
import { LONG_AGO } from '../../support/objects.js';

const ready = (count, usage) => pods('member1', count, usage);

function changed(count, usage, { metadata, status, sample }) {
  return pods('member1', count, usage, { prefix: 'other' }).map((each) =>
    each.kind === 'Pod'
      ? {
          ...each,
          metadata: { ...each.metadata, ...metadata },
          status: { ...each.status, ...status },
        }
      : { ...each, ...sample },
  );
}

const pending = (count) => changed(count, '900m', { status: { phase: 'Pending' } });
const missing = (count) => changed(count, '0', {}).filter(({ kind }) => kind === 'Pod');
const cpu = (target) => ({ metrics: [{ type: 'Resource', resource: { name: 'cpu', target } }] });

describe('the proposal', () => {
  for (const { rule, objects, replicas = 10, spec, proposes } of [
    {
      rule: 'going up, a missing pod counts as idle: 5 at 104% and 5 at 0% hold',
      objects: [ready(5, '104m'), missing(5)],
      proposes: 10,
    },
    {
      rule: 'going up, an unready pod counts as idle too',
      objects: [ready(5, '104m'), pending(5)],
      proposes: 10,
    },
    {
      rule: 'enough load scales all the same: 5 at 150% and 5 at 0%',
      objects: [ready(5, '150m'), pending(5)],
      proposes: 15,
    },
    {
      rule: 'idle pods never turn a rise into a fall',
      objects: [ready(2, '100m'), missing(8)],
      proposes: 10,
    },
    {
      rule: 'going down, a missing pod counts as using its whole request: 8 at 5% and 2 at 100%',
      objects: [ready(8, '5m'), missing(2)],
      proposes: 5,
    },
    {
      rule: 'or as on target, if that is above 100%: 8 at 50% and 2 at 200%',
      objects: [ready(8, '50m'), missing(2)],
      spec: cpu({ type: 'Utilization', averageUtilization: 200 }),
      proposes: 4,
    },
    {
      rule: 'or as on target, for an AverageValue: 8 at 5m and 2 at 50m',
      objects: [ready(8, '5m'), missing(2)],
      spec: cpu({ type: 'AverageValue', averageValue: '50m' }),
      proposes: 3,
    },
    {
      rule: 'missing pods never turn a fall into a rise',
      objects: [ready(5, '40m'), missing(5)],
      proposes: 10,
    },
    {
      rule: 'going down, an unready pod is left out: half of 6',
      objects: [ready(6, '25m'), pending(4)],
      proposes: 3,
    },
    {
      rule: 'with missing pods, a ratio above 1 never lowers the count',
      objects: [ready(3, '100m'), missing(1)],
      proposes: 10,
    },
    {
      rule: 'with missing pods, a ratio below 1 never raises it',
      objects: [ready(9, '25m'), missing(1)],
      replicas: 4,
      proposes: 4,
    },
    {
      rule: 'a terminating pod is ignored',
      objects: [
        ready(4, '100m'),
        changed(1, '900m', { metadata: { deletionTimestamp: LONG_AGO } }),
      ],
      proposes: 8,
    },
    {
      rule: 'a Failed pod is ignored',
      objects: [ready(4, '100m'), changed(1, '900m', { status: { phase: 'Failed' } })],
      proposes: 8,
    },
    { rule: 'there is none without a ready pod', objects: [pending(2)], proposes: undefined },
    {
      rule: 'an Object Value multiplies only the pods that are Running and Ready',
      objects: [ready(6, '0'), pending(4), metricValue('member1', '200')],
      spec: { metrics: [objectMetric({ type: 'Value', value: '100' })] },
      proposes: 12,
    },
    {
      rule: 'an Object AverageValue leaves out pods that are gone: 62 would hold on 6, but not on 4',
      objects: [
        ready(4, '0'),
        changed(2, '0', { status: { phase: 'Failed' } }),
        metricValue('member1', '62'),
      ],
      replicas: 4,
      spec: { metrics: [objectMetric({ type: 'AverageValue', averageValue: '10' })] },
      proposes: 7,
    },
  ]) {
    test(rule, async () => {
      const on = { member1: replicas };
      const { metrics } = await explained({ on, objects: objects.flat(), spec });
      assert.deepEqual(
        metrics.map(({ proposal }) => proposal),
        [proposes],
      );
    });
  }
});

describe('for CPU, a Running pod', () => {
  const NOW = Date.parse('2025-01-01T00:00:00Z');
  const ago = (seconds) => new Date(NOW - seconds * 1000).toISOString();

  /** In seconds ago. The sample is from now, and covers the last 15 s. */
  const history = (started, status, since) => ({
    startTime: ago(started),
    conditions: [{ type: 'Ready', status, lastTransitionTime: ago(since) }],
  });

  for (const [rule, status, state] of [
    ['is unready without a Ready condition', { conditions: [] }, 'unready'],
    ['is unready without a startTime', { startTime: undefined }, 'unready'],
    ['under 5 minutes old is unready while not Ready', history(299, 'False', 60), 'unready'],
    ['under 5 minutes old is warming if sampled too soon', history(299, 'True', 14), 'warming'],
    ['under 5 minutes old counts once Ready for a whole sample', history(299, 'True', 15), 'ready'],
    ['that is older counts however soon it was sampled', history(301, 'True', 14), 'ready'],
    ['that is older is unready if it never became Ready', history(900, 'False', 871), 'unready'],
    ['that is older counts if it lost its readiness later', history(900, 'False', 870), 'ready'],
  ]) {
    test(rule, async () => {
      const clock = manualClock(NOW);
      const objects = changed(1, '50m', { status });
      const [member] = (await explained({ on: { member1: 1 }, objects, clock })).clusters;
      assert.equal(member[state], 1);
    });
  }
});

test('for memory, a Running pod counts whether or not it is Ready', async () => {
  const target = { type: 'AverageValue', averageValue: '1Gi' };
  const sample = { containers: [{ name: 'web', usage: { memory: '2Gi' } }] };
  const { desiredReplicas } = await explained({
    on: { member1: 2 },
    objects: changed(2, '0', { status: { conditions: [] }, sample }),
    spec: { metrics: [{ type: 'Resource', resource: { name: 'memory', target } }] },
  });
  assert.equal(desiredReplicas, 4);
});
