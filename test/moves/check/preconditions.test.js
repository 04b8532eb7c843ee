// Moves that Karmada would not carry out as planned, and that no flag lets through.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { binding, dependency, DUPLICATED } from '../../support/objects.js';
import { evicted, previewOf, PURGED, running, surging } from '../../support/situations.js';

test('a ConfigMap is not evicted from a cluster where a workload depends on it', async () => {
  const web = running('web');
  const { requiredBy } = dependency('ConfigMap', 'settings', web).spec;
  const options = { apiVersion: 'v1', kind: 'ConfigMap', placement: DUPLICATED };
  const settings = binding('settings', {
    ...options,
    on: { a: 0, b: 0, c: 0 },
    spec: { requiredBy },
  });
  const from = (name) =>
    previewOf(`failover evict cm/settings --force --cluster ${name}`, [web, settings]);
  assert.equal((await from('a')).reason, 'StillRequired');
  assert.notEqual((await from('b')).reason, 'StillRequired');
});

test('evict and restore need Karmada v1.15', async () => {
  const objects = [evicted(running('web'), 'b', PURGED)];
  for (const line of ['evict deploy/web --cluster a', 'restore deploy/web --cluster b']) {
    const on = (release) =>
      previewOf(`failover ${line} --force --karmada-version ${release}`, objects);
    assert.equal((await on('v1.14')).reason, 'KarmadaTooOld');
    assert.equal((await on('v1.15')).reason, undefined);
  }
});

const midSurge = (deadline) => [surging(running('web', { on: { b: 6 } }), { a: 6 }, { deadline })];

test('an open surge keeps an eviction out, and is taken up by a rebalance', async () => {
  const objects = midSurge('2999-01-01T00:00:00Z');
  assert.equal(
    (await previewOf('failover evict deploy/web --cluster b', objects)).reason,
    'MoveOpen',
  );
  assert.equal((await previewOf('rebalance deploy/web --surge', objects)).skipped, undefined);
});

test('release settles a surge only once its deadline has passed', async () => {
  const early = midSurge('2999-01-01T00:00:00Z');
  assert.equal((await previewOf('failover release --all', early)).reason, 'NothingToDo');
  assert.equal((await previewOf('failover release deploy/web', early)).reason, 'MoveOpen');
  const late = midSurge('2020-01-01T00:00:00Z');
  assert.equal((await previewOf('failover release --all', late)).skipped, undefined);
});
