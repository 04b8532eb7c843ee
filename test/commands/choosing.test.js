// What the commands that only read have in common: which workloads an answer is about.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { writeHeader } from '../../src/karmada/fleet/snapshot/format.ts';
import { itemsOf, onFleet } from '../support/fleet.js';
import { manifestOf, running } from '../support/running.js';

const { objects: FLEET } = await running();

for (const command of ['status', 'render', 'why']) {
  test(`${command} holds a named workload to --policy`, async () => {
    assert.notDeepEqual(await itemsOf(`${command} deploy/web --policy web`, FLEET), []);
    assert.deepEqual(await itemsOf(`${command} deploy/web --policy other`, FLEET), []);
  });

  test(`${command} refuses a mistyped --cluster`, async () => {
    const { code, stderr } = await onFleet(`${command} --all --cluster membre1`, FLEET);
    assert.match(stderr, /there is no cluster "membre1"\nhint: did you mean member1/);
    assert.equal(code, 1);
  });
}

const ONE_NAMESPACE = [writeHeader({ resources: [], namespace: 'default' }), ...FLEET];
const LEFT_OUT = /Warning: the snapshot has only the namespace default/;

for (const line of [
  'status',
  'why --all',
  'rebalance --all',
  'failover status',
  'failover simulate --cluster member1',
  'fhpa explain',
]) {
  test(`${line} warns when it is asked beyond a snapshot of one namespace`, async () => {
    const stderrWith = async (flags) => (await onFleet(`${line} ${flags}`, ONE_NAMESPACE)).stderr;
    assert.match(await stderrWith('-A'), LEFT_OUT);
    assert.match(await stderrWith('-n shop'), LEFT_OUT);
    assert.doesNotMatch(await stderrWith('-n default'), LEFT_OUT);
  });
}

for (const [field, scope] of [
  ['name', '-A'],
  ['namespace', '-A'],
  ['namespace', '-n other'],
]) {
  test(`a copy whose ${field} is overridden is no leftover, with ${scope}`, async () => {
    const scene = await running();
    const { metadata } = manifestOf(scene.work('member1'));
    metadata[field] = 'other';
    metadata.annotations['resourcebinding.karmada.io/namespace'] = 'default';
    metadata.annotations['resourcebinding.karmada.io/name'] = 'web-deployment';
    const items = await itemsOf(`status --cluster member1 ${scope}`, scene.objects);
    assert.deepEqual(
      items.map(({ workload }) => `${workload.namespace}/${workload.name}`),
      scope === '-A' ? ['default/web'] : [],
    );
  });
}
