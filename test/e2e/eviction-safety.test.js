// What an eviction does when its replacement, its workload or its cluster lets it down.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sharedControlPlane } from '../support/control-plane.js';
import { keptOn, playKarmada } from '../support/karmada.js';
import {
  binding,
  cluster as readyCluster,
  dependency,
  EVENLY,
  sharesOf,
} from '../support/objects.js';
import { answer, startProxy } from '../support/proxy.js';
import { assertFails } from '../support/rules.js';
import { eventually } from '../support/run.js';
import { KIOSK } from '../support/situations.js';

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

test('a switch to Directly is refused if the replacement fails during the question', async (t) => {
  const { bindings, karmada, isKept, run } = await running(t, 'web');
  const [web] = bindings;
  assert.equal((await run(`${EVICT} --purge-mode Never`)).code, 0);
  const options = { namespace: web.metadata.namespace, terminal: { columns: 120 } };
  const command = plane.start(`${EVICT} --purge-mode Directly`, options);
  await command.sees(/\[y\/N\]/);
  karmada.unhealthy.add('web@member2');
  await eventually(async () =>
    (await plane.get(web)).status.aggregatedStatus.some(({ health }) => health === 'Unhealthy'),
  );
  await command.press('y');
  assertFails(await command.done, /Directly\s+would\s+purge/);
  assert.ok(await isKept(web));
});

test('a timeout after a purge does not say that nothing is lost', async (t) => {
  const { karmada, run } = await running(t, 'web');
  karmada.unhealthy.add('web@member2');
  const { stderr } = await run(`${EVICT} --purge-mode Directly --timeout 1s`);
  assert.match(stderr, /timed out[^]*hint: run the same command again/);
});

test('each command names a cluster that does not exist', async (t) => {
  const { run } = await running(t, 'web');
  for (const verb of ['evict', 'undo', 'release', 'restore']) {
    assertFails(await run(`failover ${verb} --all --cluster membr1`), /no cluster "membr1"/);
  }
});

test('with no workload to ask about, a terminal is asked about the cordon', async (t) => {
  const namespace = await plane.newNamespace();
  const member = readyCluster('member1');
  t.after(() => plane.patch(member, { spec: { taints: null } }));
  const isCordoned = async () => (await plane.get(member)).spec.taints?.length > 0;
  const CORDON = 'failover evict --all --cluster member1 --cordon';
  const UNCORDON = 'failover restore --cluster member1 --uncordon';
  const terminal = { columns: 80 };

  for (const [line, question, key, expected] of [
    [CORDON, /Cordon member1\?/, 'n', [1, false]],
    [CORDON, /Cordon member1\?/, 'y', [0, true]],
    [UNCORDON, /Uncordon member1\?/, 'n', [1, true]],
    [UNCORDON, /Uncordon member1\?/, 'y', [0, false]],
  ]) {
    const command = plane.start(line, { namespace, terminal });
    await command.sees(question);
    await command.press(key);
    assert.deepEqual([(await command.done).code, await isCordoned()], expected);
  }
  await plane.run(`${CORDON} --yes`, { namespace, terminal });
  assert.equal(await isCordoned(), true);
  await plane.run(UNCORDON, { namespace });
  assert.equal(await isCordoned(), false, 'a script is not asked');
});

test('a preview does not deny a health rule that the user may not see', async (t) => {
  const namespace = await plane.newNamespace();
  await plane.create(binding('corner', { namespace, ...KIOSK }));
  const proxy = await startProxy(t, plane, (request, response) => {
    if (!request.url.includes('resourceinterpretercustomizations')) return false;
    return answer(response, 403);
  });
  const line = 'failover evict --all --cluster member1 --dry-run';
  assert.match((await plane.run(line, { namespace })).stdout, /has no health rule for Kiosk/);
  const { stdout } = await plane.run(line, { namespace, cluster: proxy.cluster });
  assert.match(stdout, /whether Karmada has a health rule for Kiosk is unknown/);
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
