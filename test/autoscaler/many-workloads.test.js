// In a snapshot, each FederatedHPA finds its own objects among those of all the others.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { autoscaler, metricValue, objectMetric, pods } from '../support/autoscalers.js';
import { itemsOf } from '../support/fleet.js';
import { binding, cluster, deployment } from '../support/objects.js';

/** Two pods on member1, which are selected by `selector`. */
function team(namespace, name, { usage = '50m', labels = { app: name }, selector, metrics } = {}) {
  const template = deployment(name, { namespace, replicas: 2 });
  template.spec.selector = selector ?? { matchLabels: labels };
  const running = pods('member1', 2, usage, { prefix: name, namespace });
  for (const { metadata } of running) metadata.labels = labels;
  const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name };
  return [
    autoscaler({ namespace, metadata: { name }, scaleTargetRef, metrics }),
    template,
    binding(name, { namespace, on: { member1: 2 } }),
    ...running,
  ];
}

const explained = (objects) => itemsOf('fhpa explain -A', [cluster('member1'), ...objects]);
const readings = (items) => items.map(({ metrics }) => metrics[0]?.current);

test('pods are told apart by namespace, and by every term of a selector', async () => {
  const either = { matchExpressions: [{ key: 'app', operator: 'In', values: ['new', 'old'] }] };
  const items = await explained([
    ...team('a', 'canary', { usage: '10m', labels: { app: 'web', track: 'canary' } }),
    ...team('a', 'old', { usage: '20m', selector: either }),
    ...team('a', 'stable', { usage: '30m', labels: { app: 'web', track: 'stable' } }),
    ...team('b', 'stable', { usage: '40m', labels: { app: 'web', track: 'stable' } }),
  ]);
  assert.deepEqual(readings(items), ['10%', '20%', '30%', '40%']);
});

test("an object's metric is that of its own namespace", async () => {
  const metrics = [objectMetric({ type: 'Value', value: '10' })];
  const withValue = (namespace, value) => [
    ...team(namespace, 'web', { metrics }),
    metricValue('member1', value, { kind: 'Service', namespace, name: 'web' }),
  ];
  const items = await explained([...withValue('a', '10'), ...withValue('b', '20')]);
  assert.deepEqual(readings(items), ['10', '20']);
});

test('a read that had failed in one namespace fails there alone, whichever comes first', async () => {
  const annotations = { 'resource.karmada.io/cached-from-cluster': 'member1' };
  const failedIn = (namespace) => ({
    apiVersion: 'v1',
    kind: 'Status',
    metadata: { namespace, name: 'Pod.', annotations },
    message: 'refused',
  });
  const teams = ['a', 'b', 'c'].flatMap((namespace) => team(namespace, 'web'));
  const items = await explained([...teams, failedIn('a'), failedIn('c')]);
  assert.deepEqual(
    items.map(({ clusters }) => clusters[0].leftOut),
    ['refused', undefined, 'refused'],
  );
});
