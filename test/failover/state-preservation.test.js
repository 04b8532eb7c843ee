import assert from 'node:assert/strict';
import { test } from 'node:test';
import { itemsOf } from '../support/fleet.js';
import { armed, binding, cluster } from '../support/objects.js';

const STATUS = { readyReplicas: 6, saves: [{ id: 's1' }, { id: 's2' }], path: 's3://saves/2' };

async function preview(jsonPath, { flags = '', status = STATUS } = {}) {
  const statePreservation = { rules: [{ aliasLabelName: 'save', jsonPath }] };
  const web = binding('web', {
    spec: armed({ purgeMode: 'Directly', statePreservation }),
    status: { aggregatedStatus: [{ clusterName: 'member1', health: 'Healthy', status }] },
  });
  const fleet = [cluster('member1'), cluster('member2'), web];
  const [item] = await itemsOf(`failover evict deploy web --cluster member1 ${flags}`, fleet);
  return { ...item, warnings: item.warnings.join('\n') };
}

test('a path that can be evaluated is no obstacle', async () => {
  const { reason, warnings } = await preview('{.saves[-1].id}');
  assert.equal(reason, undefined);
  assert.doesNotMatch(warnings, /preserv/i);
});

test('a path that cannot be evaluated, or a missing status, refuses the eviction', async () => {
  const { reason, skipped } = await preview('{.saves[2].id}');
  assert.equal(reason, 'StateUnreadable');
  assert.match(skipped, /\{\.saves\[2\]\.id\} on the status from member1: an index is outside/);
  assert.equal((await preview('{.path}', { status: null })).reason, 'StateUnreadable');
});

test('--force evicts without the state, and warns', async () => {
  const { reason, warnings } = await preview('{.saves[2].id}', { flags: '--force' });
  assert.equal(reason, undefined);
  assert.match(warnings, /statePreservation cannot evaluate/);
});

test('a value that no label can have refuses the eviction, unless it would not be injected', async () => {
  const { reason, skipped } = await preview('{.path}');
  assert.equal(reason, 'StateUnreadable');
  assert.match(skipped, /"s3:\/\/saves\/2", which is not a valid label/);
  assert.equal((await preview('{.path}', { flags: '--purge-mode Gracefully' })).reason, undefined);
});

test('a value that is empty gets a warning', async () => {
  const { reason, warnings } = await preview('{.saves[?(@.id=="s9")].id}');
  assert.equal(reason, undefined);
  assert.match(warnings, /state for save is empty/);
});
