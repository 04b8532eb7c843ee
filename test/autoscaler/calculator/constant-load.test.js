// Pods come and go under a constant load, and the corrected algorithm keeps its count.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { decide } from '../../../src/autoscaler/calculator/decide.ts';
import { FIXES } from '../../../src/autoscaler/calculator/defects.ts';
import { NO_HISTORY } from '../../../src/autoscaler/calculator/history.ts';
import { metricsOf } from '../../../src/autoscaler/calculator/metrics.ts';
import {
  autoscaler,
  externalMetric,
  metricValue,
  objectMetric,
  pods,
  workload,
} from '../../support/autoscalers.js';
import { itemsOf, onFleet } from '../../support/fleet.js';
import { binding, cluster, condition, LONG_AGO, targets } from '../../support/objects.js';

const EXPLAIN = 'fhpa explain web --now 2025-01-01T00:00:00Z';
const ALL = ['member1', 'member2', 'member3'];

const withStatus = (status, objects) =>
  objects.map((each) => (each.kind === 'Pod' ? { ...each, status } : each));

/** Ready for 5 s, of the 15 s that their samples cover. */
function warming(member, count, usage) {
  const since = '2024-12-31T23:59:55Z';
  const conditions = [{ type: 'Ready', status: 'True', lastTransitionTime: since }];
  const status = { phase: 'Running', startTime: since, conditions };
  return withStatus(status, pods(member, count, usage, { prefix: `new-${member}` }));
}

async function explained(objects, algorithm = 'corrected') {
  const [item] = await itemsOf(`${EXPLAIN} --algorithm ${algorithm}`, objects);
  return item;
}

async function countsFor(objects) {
  const [karmada, corrected] = [await explained(objects, 'karmada'), await explained(objects)];
  return { karmada: karmada.desiredReplicas, corrected: corrected.desiredReplicas };
}

describe('with a third pod in each cluster just Ready', () => {
  const fleet = (usage) => [
    autoscaler(),
    ...workload({ member1: 3, member2: 3, member3: 3 }, { duplicated: true }),
    ...ALL.flatMap((member) => [...pods(member, 2, usage), ...warming(member, 1, usage)]),
  ];

  test('Karmada takes it away again, and the corrected algorithm does not', async () => {
    assert.deepEqual(await countsFor(fleet('40m')), { karmada: 2, corrected: 3 });
  });

  test('both go up alike', async () => {
    assert.deepEqual(await countsFor(fleet('100m')), { karmada: 4, corrected: 4 });
  });

  test('it is called warming, and not unready', async () => {
    const { stdout } = await onFleet(EXPLAIN, fleet('40m'));
    assert.match(stdout, /READY +WARMING +UNREADY.*\n +member1 +3 +2 +1 +0 /);
    assert.match(stdout, /gives 2, and the corrected one 3: Ready pods whose CPU samples/);
  });
});

const evicted = (purgeMode) => ({
  gracefulEvictionTasks: [
    {
      fromCluster: 'member1',
      purgeMode,
      reason: 'test',
      producer: 'test',
      creationTimestamp: LONG_AGO,
    },
  ],
});
const HELD = {
  requiredBy: [{ namespace: 'default', name: 'web-deployment', clusters: targets({ member1: 6 }) }],
};

/** Six replicas that are on their way from member1. */
function moving(spec, objects, { on = { member2: 6 }, down, ...own } = {}) {
  return [autoscaler(own), ...workload(on, { down }), binding('web', { on, spec }), ...objects];
}

test("an adapter's NaN is not taken for a low load", async () => {
  const objects = [...pods('member2', 6, '50m'), metricValue('member2', '-9223372036854775808m')];
  const metrics = [objectMetric({ type: 'Value', value: '20' })];
  const item = await explained(moving({}, objects, { metrics }));
  assert.equal(item.desiredReplicas, 6);
  assert.match(JSON.stringify(item), /stands for NaN/);
});

describe('while old pods run', () => {
  const halves = [...pods('member1', 6, '25m'), ...pods('member2', 6, '25m')];

  for (const [how, spec] of Object.entries({
    'an eviction keeps': evicted('Gracefully'),
    'a purge has not stopped yet': evicted('Directly'),
    'a surge holds': HELD,
  })) {
    test(`the load on those that ${how} counts`, async () => {
      assert.deepEqual(await countsFor(moving(spec, halves)), { karmada: 3, corrected: 6 });
      const [old] = (await explained(moving(spec, halves))).clusters;
      assert.deepEqual([old.name, old.replicas, old.oldPods], ['member1', 0, 6]);
    });
  }

  const unready = {
    phase: 'Running',
    startTime: LONG_AGO,
    conditions: [condition('Ready', 'False')],
  };
  const perPod = objectMetric({ type: 'AverageValue', averageValue: '10' });
  for (const [rule, desired, objects, options] of [
    ['the count holds before the new pods exist', 6, pods('member1', 6, '50m')],
    [
      'it holds while they warm',
      6,
      [...pods('member1', 6, '25m'), ...warming('member2', 6, '25m')],
    ],
    [
      'it rises to what the new ones will need',
      12,
      [...pods('member1', 6, '50m'), ...pods('member2', 6, '50m')],
    ],
    ['it falls with the load', 3, [...pods('member1', 6, '12m'), ...pods('member2', 6, '12m')]],
    [
      'those that are not Ready take no load',
      6,
      [...withStatus(unready, pods('member1', 6, '900m')), ...pods('member2', 6, '50m')],
    ],
    [
      'their part of an Object metric counts',
      6,
      [...halves, metricValue('member1', '30'), metricValue('member2', '30')],
      { metrics: [perPod] },
    ],
  ]) {
    test(rule, async () => {
      const item = await explained(moving(evicted('Gracefully'), objects, options));
      assert.equal(item.desiredReplicas, desired);
    });
  }

  test('a member that keeps half of its share is held to 9 pods in all, and the count stays', async () => {
    const objects = [...pods('member1', 6, '33m'), ...pods('member2', 3, '33m')];
    const item = await explained(moving(HELD, objects, { on: { member1: 3, member2: 3 } }));
    assert.deepEqual([item.desiredReplicas, item.clusters[0].oldPods], [6, 3]);
  });

  test('a member that is down keeps the count from falling, for 10 minutes', async () => {
    const desiredIfDownSince = async (lastTransitionTime) => {
      const conditions = [{ ...condition('Ready', 'False'), lastTransitionTime }];
      const objects = [
        cluster('member1', { status: { conditions } }),
        ...pods('member2', 6, '25m'),
      ];
      return (await explained(moving(evicted('Gracefully'), objects))).desiredReplicas;
    };
    assert.equal(await desiredIfDownSince('2024-12-31T23:50:01Z'), 6);
    assert.equal(await desiredIfDownSince('2024-12-31T23:50:00Z'), 3);
    assert.equal(await desiredIfDownSince(undefined), 6);
  });

  test('a quarantined member that is down holds nothing back, and is not listed', async () => {
    const fleet = moving(evicted('Directly'), pods('member2', 6, '25m'), { down: 'member1' });
    const { desiredReplicas, clusters } = await explained(fleet);
    assert.deepEqual([desiredReplicas, clusters.map(({ name }) => name)], [3, ['member2']]);
  });
});

describe('old pods do not raise the count by a metric that may not pass to the others', () => {
  const both = [...pods('member1', 6, '1m'), ...pods('member2', 6, '1m')];
  const inEach = (valuesOf) => (old, fresh) => [
    ...both,
    ...valuesOf('member1', old),
    ...valuesOf('member2', fresh),
  ];
  const inMemory = (value) => JSON.parse(JSON.stringify(value).replaceAll('"cpu"', '"memory"'));
  const ofPods = (member, value) =>
    Array.from({ length: 6 }, (_, index) =>
      metricValue(member, value, { kind: 'Pod', namespace: 'default', name: `${member}-${index}` }),
    );
  const queued = (member, value) => [
    {
      apiVersion: 'external.metrics.k8s.io/v1beta1',
      kind: 'ExternalMetricValue',
      metadata: metricValue(member).metadata,
      metricName: 'queue',
      value,
    },
  ];
  const perPod = { metric: { name: 'rps' }, target: { type: 'AverageValue', averageValue: '50m' } };
  const VALUE = { type: 'Value', value: '50m' };

  for (const [metric, spec, objectsWith] of [
    ['a Pods metric', { metrics: [{ type: 'Pods', pods: perPod }] }, inEach(ofPods)],
    [
      'memory',
      { metrics: inMemory(autoscaler().spec.metrics) },
      (old, fresh) => inMemory([...pods('member1', 6, old), ...pods('member2', 6, fresh)]),
    ],
    [
      'an Object Value',
      { metrics: [objectMetric(VALUE)] },
      inEach((member, value) => [metricValue(member, value)]),
    ],
    [
      'an External Value',
      { metrics: [], metadata: externalMetric({ combine: 'sum' }, VALUE) },
      inEach(queued),
    ],
  ]) {
    test(metric, async () => {
      const desiredAt = async (old, fresh) =>
        (await explained(moving(evicted('Never'), objectsWith(old, fresh), spec))).desiredReplicas;
      assert.equal(await desiredAt('50m', '50m'), 6, 'with both at the target');
      assert.equal(await desiredAt('150m', '40m'), 6, 'with only the old ones over it');
      assert.equal(await desiredAt('25m', '25m'), 6, 'with half on each');
      assert.equal(await desiredAt('75m', '75m'), 9, 'with the new ones over it');
    });
  }
});

describe('once old pods have stopped', () => {
  const NO_WINDOW = { behavior: { scaleDown: { stabilizationWindowSeconds: 0 } } };

  test('samples that still show half of the load are waited out for a minute', () => {
    const member = (name, role) => {
      const own = pods(name, 6, '25m').filter(({ kind }) => kind === 'Pod');
      const samples = own.map(({ metadata }) => ({ pod: metadata.name, value: 25n }));
      return { name, ...role, pods: own, metrics: [{ samples }] };
    };
    const [old, fresh] = [
      member('member1', { oldCopy: 'kept' }),
      member('member2', { assigned: 6 }),
    ];
    const own = autoscaler(NO_WINDOW);
    const input = { autoscaler: own, metrics: metricsOf(own), current: 6, isDuplicated: false };
    let history = NO_HISTORY;
    const desiredAt = (seconds, ...members) => {
      const now = Date.UTC(2025, 0) + seconds * 1000;
      const decision = decide({ ...input, members }, FIXES.corrected, history, now);
      history = decision.history;
      return decision.desired;
    };
    assert.deepEqual(
      [desiredAt(0, old, fresh), desiredAt(15, fresh), desiredAt(59, fresh), desiredAt(60, fresh)],
      [6, 6, 6, 3],
    );
    assert.equal(history.overlappedAt, undefined);
  });

  test('the saved history tells of that wait', async () => {
    const history = { ...NO_HISTORY, proposals: [{ at: 0, replicas: 6 }], overlappedAt: 0 };
    const annotations = { 'kubectl-karmada.io/fhpa-history': JSON.stringify(history) };
    const fleet = moving({}, pods('member2', 6, '25m'), {
      ...NO_WINDOW,
      metadata: { annotations },
    });
    assert.deepEqual(await countsFor(fleet), { karmada: 3, corrected: 6 });
    assert.equal((await explained(fleet)).limits.at(-1).reason, 'OldPodsStopped');
  });
});
