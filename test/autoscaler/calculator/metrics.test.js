// What each type of metric proposes. Unless a row says otherwise, the target is 50% of 100m.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { externalMetric, metricValue, objectMetric, pods } from '../../support/autoscalers.js';
import { explained, reasonOf, running } from '../../support/autoscaling.js';

const utilization = (averageUtilization) => ({ type: 'Utilization', averageUtilization });
const average = (averageValue) => ({ type: 'AverageValue', averageValue });
const total = (value) => ({ type: 'Value', value });
const resource = (name, target) => ({ type: 'Resource', resource: { name, target } });

function table(title, rows) {
  describe(title, () => {
    for (const { rule, proposes, metric, spec, ...options } of rows) {
      test(rule, async () => {
        const item = await explained({ ...options, spec: metric ? { metrics: [metric] } : spec });
        assert.deepEqual(
          item.metrics.map(({ proposal }) => proposal),
          [proposes],
        );
      });
    }
  });
}

const tolerating = (direction, tolerance) => ({
  algorithm: 'corrected',
  spec: { behavior: { [direction]: { tolerance } } },
});

table('tolerance', [
  { rule: 'a ratio of 1.08 holds', ...running(20, '54m'), proposes: 20 },
  { rule: 'a ratio of 0.9 holds', ...running(20, '45m'), proposes: 20 },
  { rule: 'a ratio of 0.88 scales', ...running(20, '44m'), proposes: 18 },
  { rule: 'a ratio of 1.1 scales, as 1.1 - 1 > 0.1 in floats', ...running(4, '55m'), proposes: 5 },
  {
    rule: "corrected: scaleDown's own tolerance applies on the way down",
    ...running(10, '40m'),
    ...tolerating('scaleDown', '0.25'),
    proposes: 10,
  },
  {
    rule: "corrected: scaleUp's does not",
    ...running(10, '40m'),
    ...tolerating('scaleUp', '0.25'),
    proposes: 8,
  },
]);

/** Two pods, whose containers each have a request and a usage, as `{web: ['100m', '50m']}`. */
function podsWith(name, containers) {
  const entries = Object.entries(containers);
  const spec = {
    containers: entries.map(([container, [request]]) => ({
      name: container,
      resources: { requests: { [name]: request } },
    })),
  };
  const usages = entries.map(([container, [, used]]) => ({
    name: container,
    usage: { [name]: used },
  }));
  const objects = pods('member1', 2, '0').map((each) =>
    each.kind === 'Pod' ? { ...each, spec } : { ...each, containers: usages },
  );
  return { on: { member1: 2 }, objects };
}

const WITH_PROXY = podsWith('cpu', { web: ['100m', '200m'], proxy: ['100m', '0'] });

table('Resource', [
  { rule: 'the ratio times the pods is rounded up', ...running(3, '70m'), proposes: 5 },
  { rule: 'also on the way down', ...running(7, '15m'), proposes: 3 },
  {
    rule: 'without metrics, the target is 80% of CPU',
    ...running(4, '120m'),
    spec: { metrics: [] },
    proposes: 6,
  },
  {
    rule: 'utilization is truncated to a whole percentage: 75.5% is 75%',
    ...podsWith('cpu', { web: ['1', '755m'] }),
    proposes: 3,
  },
  { rule: "a pod's containers are summed", ...WITH_PROXY, proposes: 4 },
  {
    rule: 'Utilization fails if one container has no request',
    ...podsWith('cpu', { web: ['100m', '200m'], proxy: [undefined, '0'] }),
    proposes: undefined,
  },
  {
    rule: 'AverageValue needs no request',
    ...podsWith('memory', { web: [undefined, '1536Mi'] }),
    metric: resource('memory', average('512Mi')),
    proposes: 6,
  },
]);

const ofContainer = (container) => ({
  type: 'ContainerResource',
  containerResource: { name: 'cpu', container, target: utilization(50) },
});

table('ContainerResource', [
  { rule: 'counts only its container', ...WITH_PROXY, metric: ofContainer('web'), proposes: 8 },
  { rule: 'fails without it', ...WITH_PROXY, metric: ofContainer('db'), proposes: undefined },
]);

/** Two idle pods on each of two members, and what else the members report. */
function onTwoMembers(...values) {
  return {
    on: { member1: 2, member2: 2 },
    objects: [...pods('member1', 2, '0'), ...pods('member2', 2, '0'), ...values],
  };
}

const ofPod = (member, index, value) =>
  metricValue(member, value, { kind: 'Pod', namespace: 'default', name: `${member}-${index}` });

table('Pods', [
  {
    rule: 'is averaged over the pods of all members',
    ...onTwoMembers(
      ofPod('member1', 0, '5'),
      ofPod('member1', 1, '15'),
      ofPod('member2', 0, '20'),
      ofPod('member2', 1, '20'),
    ),
    metric: { type: 'Pods', pods: { metric: { name: 'rps' }, target: average('10') } },
    proposes: 6,
  },
]);

const RPS_OF_150 = onTwoMembers(metricValue('member1', '100'), metricValue('member2', '50'));

table('Object', [
  {
    rule: "Value: the members' sum over the target, times the ready pods",
    ...RPS_OF_150,
    metric: objectMetric(total('100')),
    proposes: 6,
  },
  {
    rule: 'Value holds within the tolerance',
    ...RPS_OF_150,
    metric: objectMetric(total('140')),
    proposes: 4,
  },
  {
    rule: "AverageValue: the members' sum over the target, rounded up",
    ...RPS_OF_150,
    metric: objectMetric(average('20')),
    proposes: 8,
  },
  {
    rule: 'AverageValue holds within the tolerance',
    ...RPS_OF_150,
    metric: objectMetric(average('35')),
    proposes: 4,
  },
  {
    rule: 'fails if no member has a value',
    ...onTwoMembers(),
    metric: objectMetric(total('100')),
    proposes: undefined,
  },
]);

const queue = (member, value) => ({
  apiVersion: 'external.metrics.k8s.io/v1beta1',
  kind: 'ExternalMetricValue',
  metadata: { annotations: { 'resource.karmada.io/cached-from-cluster': member } },
  metricName: 'queue',
  value,
});

/** The members report queues of 20 and 60. The default target is an average of 10. */
const external = (combining, target) => ({
  ...onTwoMembers(queue('member1', '20'), queue('member2', '60')),
  spec: { metrics: [], metadata: externalMetric(combining, target) },
});

table('External', [
  { rule: 'combine: sum adds the members', ...external({ combine: 'sum' }), proposes: 8 },
  { rule: 'combine: max takes the highest', ...external({ combine: 'max' }), proposes: 6 },
  { rule: 'member: asks only that one', ...external({ member: 'member1' }), proposes: 2 },
  {
    rule: 'Value multiplies the ready pods',
    ...external({ combine: 'sum' }, total('32')),
    proposes: 10,
  },
  {
    rule: 'a Duplicated workload shares the value among its clusters',
    ...external({ combine: 'sum' }),
    duplicated: true,
    proposes: 4,
  },
]);

const hotAndCold = [...pods('member1', 2, '150m'), ...pods('member2', 2, '50m')];

table('calibration', [
  {
    rule: 'Divided: the average is over pods, not over members',
    on: { member1: 3, member2: 1 },
    objects: [...pods('member1', 3, '100m'), ...pods('member2', 1, '0')],
    proposes: 6,
  },
  {
    rule: 'Duplicated: the proposal is for each cluster',
    on: { member1: 2, member2: 2 },
    objects: hotAndCold,
    duplicated: true,
    proposes: 4,
  },
  {
    rule: 'a member that is not Ready is taken to resemble the others',
    on: { member1: 2, member2: 2 },
    objects: hotAndCold,
    down: 'member2',
    proposes: 12,
  },
]);

describe('several metrics, on 4 pods that use 60m', () => {
  const proposing = (replicas) => resource('cpu', average(`${240 / replicas}m`));
  const FAILING = resource('memory', average('1Gi'));

  for (const [rule, metrics, desired, reason = 'ValidMetricFound'] of [
    ['the largest proposal wins', [proposing(5), proposing(8), proposing(6)], 8],
    ['also on the way down', [proposing(3), proposing(1)], 3],
    ['one that holds keeps another from shrinking', [proposing(1), proposing(4)], 4],
    ['one that fails lets another grow', [FAILING, proposing(6)], 6],
    ['one that fails lets another hold', [FAILING, proposing(4)], 4],
    [
      'one that fails keeps another from shrinking',
      [proposing(2), FAILING],
      4,
      'FailedGetResourceMetric',
    ],
    [
      'if all fail, the first gives the reason',
      [objectMetric(total('1')), FAILING],
      4,
      'FailedGetObjectMetric',
    ],
  ]) {
    test(rule, async () => {
      const item = await explained({ ...running(4, '60m'), spec: { metrics } });
      assert.deepEqual([item.desiredReplicas, reasonOf(item, 'ScalingActive')], [desired, reason]);
    });
  }
});
