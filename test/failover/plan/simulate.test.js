// What `failover simulate` lists when a is lost, and which of it counts as stranded.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { itemsOf, onFleet } from '../../support/fleet.js';
import { dependency, DUPLICATED } from '../../support/objects.js';
import {
  among,
  DEAD,
  evicted,
  member,
  members,
  pinned,
  previewOf,
  PURGED,
  running,
  UNHEALTHY,
} from '../../support/situations.js';

const SIMULATE = 'failover simulate --cluster a';
const exitCodeOf = async (objects) =>
  (await onFleet(`${SIMULATE} --exit-code`, [...members(), ...objects])).code;

const withoutReplicas = (name, apiVersion, kind, on) =>
  running(name, { apiVersion, kind, on, placement: among(Object.keys(on), DUPLICATED) });

test('a CronJob that may run only on the lost cluster is stranded', async () => {
  const objects = [withoutReplicas('nightly', 'batch/v1', 'CronJob', { a: 0 })];
  const { code, stdout } = await onFleet(`${SIMULATE} --exit-code`, [...members(), ...objects]);
  assert.equal(code, 2);
  assert.match(stdout, /CronJob default\/nightly .* stranded/);
});

test('everything on it is listed, with or without replicas', async () => {
  const items = await itemsOf(SIMULATE, [
    ...members(),
    running('web'),
    withoutReplicas('settings', 'v1', 'ConfigMap', { a: 0, b: 0 }),
    withoutReplicas('elsewhere', 'v1', 'ConfigMap', { b: 0 }),
  ]);
  assert.deepEqual(
    items.map(({ workload, stranded }) => [workload.name, stranded]),
    [
      ['settings', false],
      ['web', false],
    ],
  );
});

const onB = running('web', { on: { b: 6 } });
const spread = (reports) => running('web', { on: { a: 2, b: 2, c: 2 }, reports });

for (const [what, objects, warning] of [
  [
    'a kept claim',
    [
      evicted(onB, 'a', PURGED),
      pinned(dependency('PersistentVolumeClaim', 'data', onB), 'a', 'web-deployment'),
    ],
    /data, which is kept on a, is lost/,
  ],
  [
    'a claim that a StatefulSet left',
    [evicted(onB, 'a', { ...PURGED, leftClaims: ['data-web-*'] })],
    /data-web-\*, which is left on a, is lost/,
  ],
  [
    'an old copy',
    [evicted(onB, 'a', { before: { a: 6 }, purge: 'Never' })],
    /old copy on a is lost/,
  ],
  ['an unhealthy survivor', [spread({ b: UNHEALTHY })], /Unhealthy on b/],
  ['a dead survivor', [spread(), member('b', DEAD)], /b is not Ready/],
]) {
  test(`${what} is a warning, and strands nothing`, async () => {
    const { stranded, said } = await previewOf(SIMULATE, objects);
    assert.match(said, warning);
    assert.deepEqual([stranded, await exitCodeOf(objects)], [false, 0]);
  });
}

test('a workload whose claim is on the lost cluster is warned of its empty volume', async () => {
  const web = running('web');
  const { said } = await previewOf(SIMULATE, [
    web,
    dependency('PersistentVolumeClaim', 'data', web),
  ]);
  assert.match(said, /data on a is lost\n.*empty volume on b/);
});
