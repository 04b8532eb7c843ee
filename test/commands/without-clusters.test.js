// A file of bindings alone is not a fleet whose clusters have all gone.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { autoscaler, pods } from '../support/autoscalers.js';
import { onFleet } from '../support/fleet.js';
import { binding, deployment, healthy } from '../support/objects.js';
import { uiOn } from '../support/screen.js';

const FLEET = [
  binding('web', { on: { member1: 2 }, status: healthy({ member1: 2 }) }),
  deployment('web', { replicas: 2 }),
  autoscaler(),
  ...pods('member1', 2, '100m'),
];
const FORETOLD = /there is no cluster|NoClusterFit|stranded|is down:|Down|ClusterNotReady/;

for (const [line, expected] of Object.entries({
  status: 0,
  'status --cluster member1': 0,
  'why deploy/web': 0,
  'why --all -o json': 0,
  'rebalance deploy/web --dry-run': 0,
  'failover evict deploy/web --cluster member1 --dry-run': 0,
  'failover release deploy/web --dry-run': 0,
  'failover restore deploy/web --cluster member1 --dry-run': 0,
  'failover status': 0,
  'fhpa explain web': 0,
  'failover simulate --cluster member1': 1,
  'plan -f web.json': 1,
  'render deploy/web': 1,
})) {
  test(`${line} says that the file has no Clusters, and exits ${expected}`, async () => {
    const files = { 'web.json': deployment('web') };
    const { code, stdout, stderr } = await onFleet(line, FLEET, { files });
    assert.equal(code, expected, stderr);
    assert.match(stdout + stderr, /the snapshot has no Clusters/);
    assert.doesNotMatch(stdout + stderr, FORETOLD);
  });
}

test('ui says so too', async (t) => {
  const frame = await uiOn(t, FLEET).shows(/has no Clusters[^]*web .* 2\/2 +Ready +\?/);
  assert.doesNotMatch(frame, FORETOLD);
});
