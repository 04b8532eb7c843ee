import assert from 'node:assert/strict';
import { test } from 'node:test';
import { onFleet } from '../../support/fleet.js';
import { binding, cluster } from '../../support/objects.js';

const labelled = (name, labels) =>
  binding(name, { metadata: { annotations: { 'kubectl-karmada.io/workload-labels': labels } } });

test("a workload's saved labels that are malformed give a warning", async () => {
  const objects = [cluster('member1'), labelled('web', '{"app":"web"}'), labelled('api', '{')];
  const { stderr } = await onFleet('rebalance -l app=web --dry-run', objects);
  assert.match(stderr, /default\/api-deployment has a malformed .*workload-labels/);
  assert.doesNotMatch(stderr, /web-deployment has a malformed/);
});
