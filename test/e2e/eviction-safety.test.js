// What an eviction does when its replacement, its workload or its cluster lets it down.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sharedControlPlane } from '../support/control-plane.js';
import { keptOn, playKarmada } from '../support/karmada.js';
import { binding, dependency, EVENLY, sharesOf } from '../support/objects.js';
import { answer, startProxy } from '../support/proxy.js';
import { assertFails } from '../support/rules.js';
import { eventually } from '../support/run.js';

const plane = sharedControlPlane({ members: ['member1', 'member2'] });

const EVICT = 'failover evict deploy web --cluster member1';

async function running(t, ...names) {
  const namespace = await plane.newNamespace();
  const bindings = await Promise.all(
    names.map((name) => plane.create(binding(name, { namespace }))),
  );
  const follow = (kind, name) => plane.create(dependency(kind, name, bindings[0]));
  const [settings, claim] = await Promise.all([
    follow('ConfigMap', 'settings'),
    follow('PersistentVolumeClaim', 'data'),
  ]);
  const karmada = await playKarmada(t, plane, namespace, { syncsWorks: true });
  const isKept = async (object) => keptOn(await plane.get(object)).includes('member1');
  const run = (line, options) => plane.run(line, { namespace, ...options });
  return { bindings, settings, claim, karmada, isKept, run };
}

test('the end of the grace period keeps a copy that outweighs its replacement, short of --force', async (t) => {
  const { bindings, karmada, isKept, run } = await running(t, 'web');
  karmada.unhealthy.add('web@member2');
  assertFails(
    await run(`${EVICT} --grace-period 1s`),
    /keeps its old copy on member1: the grace period has ended/,
  );
  assert.ok(await isKept(bindings[0]));
  assertFails(
    await run(`${EVICT} --force`),
    /has left member1, but its replacement does not serve/,
  );
  assert.equal(await isKept(bindings[0]), false);
});

test('a drain that is repeated after a bad wave stops at that wave again', async (t) => {
  const { bindings, karmada, run } = await running(t, 'api', 'web');
  karmada.unhealthy.add('api@member2');
  const drain = 'failover evict --all --cluster member1 --batch 1 --grace-period 1s --yes';
  assertFails(await run(drain), /api keeps its old copy/);
  assertFails(await run(drain), /api keeps its old copy/);
  assert.deepEqual(sharesOf((await plane.get(bindings[1])).spec.clusters), { member1: 6 });
});

test("release --all removes a deleted workload's pins, but for its claim's", async (t) => {
  const { bindings, settings, claim, isKept, run } = await running(t, 'web');
  await run(`${EVICT} --purge-mode Never`);
  await eventually(async () => keptOn(await plane.get(claim)).includes('member2'));
  await plane.delete(bindings[0]);
  assert.match(
    (await run('failover status')).stdout,
    /settings is kept on member1 for a deleted workload/,
  );

  assert.equal((await run('failover release --all --yes')).code, 0);
  assert.deepEqual([await isKept(settings), await isKept(claim)], [false, true]);
  assert.equal((await run('failover release pvc/data --delete-data')).code, 0);
  assert.equal(await isKept(claim), false);
});

test("--delete-data resets a stuck setting, and keeps the pin until the claim's Work follows", async (t) => {
  const { claim, isKept, run } = await running(t, 'web');
  assert.equal((await run(EVICT)).code, 0);
  const spec = { preserveResourcesOnDeletion: true };
  const labels = { 'resourcebinding.karmada.io/permanent-id': claim.metadata.uid };
  await plane.patch(claim, { metadata: { labels }, spec });
  const work = await plane.create({
    apiVersion: 'work.karmada.io/v1alpha1',
    kind: 'Work',
    metadata: { namespace: 'karmada-es-member1', generateName: 'work-', labels },
    spec,
  });
  assertFails(await run(`${EVICT} --delete-data --timeout 5s`), /Karmada to stop preserving/);
  assert.equal((await plane.get(claim)).spec.preserveResourcesOnDeletion, false);
  assert.ok(await isKept(claim));

  await plane.patch(work, { spec: { preserveResourcesOnDeletion: false } });
  assert.equal((await run(`${EVICT} --delete-data`)).code, 0);
  assert.equal(await isKept(claim), false);
});

/** `web` has left a preserved claim on member1, and `api` asks for preservation just before a request. */
async function editBefore(t, isRequest) {
  const { bindings, claim, run } = await running(t, 'web', 'api');
  const [web, api] = bindings;
  assert.equal((await run(EVICT)).code, 0);
  const spec = { preserveResourcesOnDeletion: true };
  const requiredBy = [await plane.get(claim), dependency('PersistentVolumeClaim', 'data', api)];
  await plane.patch(claim, {
    spec: { ...spec, requiredBy: requiredBy.flatMap((each) => each.spec.requiredBy) },
  });
  const proxy = await startProxy(t, plane, async (request) => {
    if (isRequest(request, claim)) await plane.patch(api, { spec });
    return false;
  });
  return { web, claim, proxy, run: (line) => run(line, { cluster: proxy.cluster }) };
}

const isReset = ({ body }) => body.includes('"preserveResourcesOnDeletion":false');

test("a reset that crosses an edit of another workload's policy is taken back", async (t) => {
  const { claim, proxy, run } = await editBefore(t, isReset);
  assert.equal((await run(`${EVICT} --delete-data`)).code, 0);
  assert.ok(proxy.requests.some(isReset));
  assert.equal((await plane.get(claim)).spec.preserveResourcesOnDeletion, true);
});

test('a --delete-data of an earlier run resets nothing that has been asked for since the plan', async (t) => {
  const { web, proxy, run } = await editBefore(t, ({ url }, claim) =>
    url.endsWith(claim.metadata.name),
  );
  const key = 'eviction.kubectl-karmada.io/member1';
  const progress = JSON.parse((await plane.get(web)).metadata.annotations[key]);
  const annotations = { [key]: JSON.stringify({ ...progress, deleteData: true }) };
  await plane.patch(web, { metadata: { annotations } });
  assert.equal((await run(EVICT)).code, 0);
  assert.equal(proxy.requests.some(isReset), false);
});

test('an eviction that format 1 left open is finished, and then restored', async (t) => {
  const { bindings, isKept, run } = await running(t, 'web');
  const [web] = bindings;
  const task = {
    fromCluster: 'member1',
    producer: 'kubectl-karmada',
    reason: 'ManualEviction',
    purgeMode: 'Gracefully',
    suppressDeletion: true,
    replicas: 6,
    gracePeriodSeconds: 600,
    creationTimestamp: '2024-01-01T00:00:00Z',
  };
  const annotations = { 'eviction.kubectl-karmada.io/member1': '{"purge":"Gracefully"}' };
  await plane.patch(web, {
    metadata: { annotations },
    spec: { clusters: [], gracefulEvictionTasks: [task] },
  });
  await eventually(async () => keptOn(await plane.get(web)).includes('member2'));
  assert.deepEqual([(await run(EVICT)).code, await isKept(web)], [0, false]);

  const { code, stderr } = await run('failover restore deploy web --cluster member1');
  assert.equal(code, 0, stderr);
  assert.deepEqual(sharesOf((await plane.get(web)).spec.clusters), { member1: 3, member2: 3 });
});

test('undo does not put a workload where its policy no longer allows it', async (t) => {
  const { bindings, run } = await running(t, 'web');
  await run(`${EVICT} --purge-mode Never`);
  const placement = { ...EVENLY, clusterAffinity: { clusterNames: ['member2'] } };
  const annotations = { 'policy.karmada.io/applied-placement': JSON.stringify(placement) };
  await plane.patch(bindings[0], { metadata: { annotations }, spec: { placement } });
  assertFails(await run('failover undo deploy web'), /cannot go back to member1/);
});

test('a user who may not list Works is stopped before the eviction is written', async (t) => {
  const { bindings, run } = await running(t, 'web');
  const { cluster } = await startProxy(
    t,
    plane,
    ({ url }, response) =>
      url.includes('/works') && answer(response, 403, { kind: 'Status', code: 403 }),
  );
  assertFails(await run(EVICT, { cluster }), /works/);
  assert.equal((await plane.get(bindings[0])).spec.gracefulEvictionTasks, undefined);
});
