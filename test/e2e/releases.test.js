// Inferring the release from what a real API server publishes, and `rebalance --first-group`.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sharedControlPlane } from '../support/control-plane.js';
import { playKarmada } from '../support/karmada.js';
import {
  binding,
  BY_ROOM,
  condition,
  EVENLY,
  ONE_CORE_EACH,
  sharesOf,
} from '../support/objects.js';
import { answer, startProxy } from '../support/proxy.js';
import { run } from '../support/run.js';

const plane = sharedControlPlane({ members: ['member1', 'member2'] });

const having = (properties) => ({ properties });
const listOf = (properties) => ({ items: having(properties) });
const V1_13 = { schedulePriority: {} };
const V1_15 = {
  ...V1_13,
  components: {},
  replicaRequirements: { description: 'The requirements of each replica.' },
  gracefulEvictionTasks: listOf({ purgeMode: { enum: ['Graciously', 'Gracefully'] } }),
};
const V1_16 = {
  ...V1_15,
  replicaRequirements: { description: 'Its resource and\nscheduling needs.' },
};
const V1_17 = { ...V1_16, placement: having({ workloadAffinity: {} }) };
const V1_18 = {
  ...V1_17,
  placement: having({ clusterAffinities: listOf({ overflowAffinities: {} }) }),
};

const SCHEMAS = [
  [
    V1_13,
    /v1\.13, since .* ClusterTaintPolicy is not served\npredictions follow v1\.15, and are not exact/,
  ],
  [V1_15, /v1\.15, since .* has spec\.components, and no sign of v1\.16\n$/],
  [
    { ...V1_15, replicaRequirements: {} },
    /v1\.15 to v1\.16, .*\npredictions are exact only where those agree/,
  ],
  [V1_16, /v1\.16, since .* describes spec\.replicaRequirements/],
  [V1_17, /v1\.17, since .* has spec\.placement\.workloadAffinity/],
  [V1_18, /v1\.18, since .*overflowAffinities/],
  [
    { ...V1_18, gracefulEvictionTasks: listOf({ purgeMode: { enum: ['Gracefully'] } }) },
    /v1\.19, since .* refuses Graciously/,
  ],
  [{ ...V1_18, clusters: listOf({ components: {} }) }, /v1\.19, since .*clusters\.components/],
  [{}, /unknown, since nothing shows its release\npredictions follow v1\.19, unless/],
];

for (const [spec, expected] of SCHEMAS) {
  test(`version infers ${expected.source.split(',')[0]}, and a snapshot keeps that`, async (t) => {
    const schemas = { 'io.karmada.work.v1alpha2.ResourceBinding': having({ spec: having(spec) }) };
    const { cluster } = await startProxy(
      t,
      plane,
      ({ url }, response) =>
        url.startsWith('/openapi') && answer(response, 200, { components: { schemas } }),
    );
    const { code, stdout } = await plane.run('version', { cluster });
    assert.equal(code, 0);
    assert.match(stdout, expected);

    const { cwd } = await plane.run('snapshot fleet.json', { cluster });
    const saved = await run('version --snapshot fleet.json', { cwd });
    const releaseIn = (text) => /^control plane: (.*?),/m.exec(text)[1];
    assert.equal(releaseIn(saved.stdout), releaseIn(stdout));
  });
}

test('version succeeds whatever the server does, and --client asks none', async (t) => {
  const proxy = await startProxy(t, plane, (_request, response) => answer(response, 401));
  const { cluster } = proxy;
  const client = await plane.run('version --client', { cluster });
  assert.deepEqual([client.code, proxy.requests.length], [0, 0]);
  const { code, stdout } = await plane.run('version --karmada-version 1.17.5', { cluster });
  assert.equal(code, 0);
  assert.match(
    stdout,
    /control plane: unknown: .*\npredictions follow v1\.17\.5, as you have stated/,
  );
});

async function onBackup(t) {
  const namespace = await plane.newNamespace();
  const clusterAffinities = ['member1', 'member2'].map((name) => ({
    affinityName: name,
    clusterNames: [name],
  }));
  const web = await plane.create(
    binding('web', {
      namespace,
      on: { member2: 2 },
      placement: { ...EVENLY, clusterAffinities },
      status: { schedulerObservingAffinityName: 'member2' },
    }),
  );
  const karmada = await playKarmada(t, plane, namespace, { version: 'v1.18' });
  const state = async () => {
    const { spec, status } = await plane.get(web);
    return [sharesOf(spec.clusters), status.schedulerObservingAffinityName];
  };
  const rebalance = (flags, options) =>
    plane.run(`rebalance deploy/web --karmada-version v1.18 ${flags}`, { namespace, ...options });
  return { web, karmada, state, rebalance };
}

const STAYED = [{ member2: 2 }, 'member2'];

for (const way of ['', '--surge', '--via rebalancer']) {
  test(`--first-group ${way} goes back, where a trigger alone stays`, async (t) => {
    const { state, rebalance } = await onBackup(t);
    for (const flags of ['', '--first-group --dry-run=server']) {
      assert.equal((await rebalance(flags)).code, 0);
      assert.deepEqual(await state(), STAYED);
    }
    const { code, stderr } = await rebalance(`--first-group ${way}`);
    assert.equal(code, 0, stderr);
    assert.deepEqual(await state(), [{ member1: 2 }, 'member1']);
  });
}

test('a surge that does not serve puts the group back', async (t) => {
  const { karmada, state, rebalance } = await onBackup(t);
  karmada.unhealthy.add('web@member1');
  assert.equal((await rebalance('--first-group --surge --timeout 3s')).code, 1);
  assert.deepEqual(await state(), STAYED);
});

for (const [refused, isStatus] of [
  ['trigger', false],
  ['status', true],
]) {
  test(`a refused write of the ${refused} leaves the group as it was`, async (t) => {
    const { state, rebalance } = await onBackup(t);
    const { cluster } = await startProxy(t, plane, ({ method, url }, response) => {
      return method === 'PATCH' && url.includes('/status') === isStatus && answer(response, 403);
    });
    assert.equal((await rebalance('--first-group', { cluster })).code, 1);
    assert.deepEqual(await state(), STAYED);
  });
}

test('a trigger that is not answered is withdrawn, with the group put back', async (t) => {
  const { web, karmada, state, rebalance } = await onBackup(t);
  karmada.schedules = false;
  const { code, stderr } = await rebalance('--first-group --timeout 3s');
  assert.equal(code, 1);
  assert.match(stderr, /hint: the trigger is withdrawn/);
  assert.deepEqual(await state(), STAYED);
  assert.equal((await plane.get(web)).spec.rescheduleTriggeredAt, undefined);
});

test('an earlier trigger that is still pending does not keep the group from being cleared', async (t) => {
  const { web, karmada, state, rebalance } = await onBackup(t);
  karmada.schedules = false;
  const generations = [];
  for (const flags of ['', '--first-group', '--first-group']) {
    assert.equal((await rebalance(`--wait=false ${flags}`)).code, 0);
    generations.push((await plane.get(web)).metadata.generation);
  }
  assert.deepEqual(generations, [2, 3, 3]);
  assert.deepEqual(await state(), [{ member2: 2 }, undefined]);
});

test('the group is kept where scheduling would fail in every one', async (t) => {
  const { web, karmada, state, rebalance } = await onBackup(t);
  karmada.schedules = false;
  const spec = { ...ONE_CORE_EACH, replicas: 500, placement: BY_ROOM };
  await plane.patch(web, { spec });
  await plane.setStatus(web, { conditions: [condition('Scheduled', 'False', 'Unschedulable')] });
  const { stderr } = await rebalance('--first-group --wait=false');
  assert.match(stderr, /it keeps its affinity group/);
  assert.deepEqual(await state(), STAYED);
});
