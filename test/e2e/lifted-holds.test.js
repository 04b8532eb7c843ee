// Karmada's binding controller can miss that a hold is lifted, and then leaves the Work suspended.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { sharedControlPlane } from '../support/control-plane.js';
import { installController, startController } from '../support/deploy.js';
import { FAULTS, startFaultyProxy } from '../support/faults.js';
import { playKarmada } from '../support/karmada.js';
import { binding } from '../support/objects.js';
import { answer, startProxy } from '../support/proxy.js';
import { eventually } from '../support/run.js';

let user;
const plane = sharedControlPlane({
  members: ['member1', 'member2'],
  async prepare() {
    user = await installController(plane, 'failover');
  },
});

const SURGE = 'rebalance deploy web --surge';

/** It acts only when the spec changes, and misses the first lift. A surge makes member1 shrink. */
async function withStaleCache(t, spec) {
  const namespace = await plane.newNamespace();
  const web = await plane.create(binding('web', { namespace, spec }));
  const karmada = await playKarmada(t, plane, namespace, { syncsWorks: true });
  const id = web.metadata.labels['resourcebinding.karmada.io/permanent-id'];
  const work = async () => {
    const works = await plane.list('work.karmada.io/v1alpha1', 'Work', 'karmada-es-member1');
    return works.find(({ metadata }) => Object.values(metadata.labels).includes(id));
  };
  const isSuspended = async () => (await work()).spec.suspendDispatching === true;
  const cache = { generation: 0, hasMissed: false };

  async function sync() {
    const { metadata, spec: current } = await plane.get(web);
    const changes = metadata.generation - cache.generation;
    cache.generation = metadata.generation;
    const wanted = current.suspension?.dispatchingOnClusters?.clusterNames.includes('member1');
    if (changes === 0 || Boolean(wanted) === (await isSuspended())) return;
    // After more changes than that, it would have run again with a fresh cache.
    if (!wanted && !cache.hasMissed && changes <= 2) cache.hasMissed = true;
    else await plane.patch(await work(), { spec: { suspendDispatching: Boolean(wanted) } });
  }
  let isRunning = true;
  async function loop() {
    while (isRunning) await sync().then(() => sleep(30));
  }
  const looping = loop();
  t.after(() => {
    isRunning = false;
    return looping;
  });

  karmada.unhealthy.add('web@member2');
  const serveOnceHeld = async () => {
    await eventually(isSuspended);
    karmada.unhealthy.clear();
  };
  return { namespace, web, isSuspended, serveOnceHeld };
}

async function interruptedSurge(t) {
  const { namespace, web, isSuspended } = await withStaleCache(t);
  const surging = plane.start(`${SURGE} --timeout 1h`, { namespace });
  await eventually(isSuspended);
  surging.interrupt();
  await surging.done;
  return { namespace, web, isSuspended };
}

const hasRecord = async (web) =>
  'kubectl-karmada.io/surge' in (await plane.get(web)).metadata.annotations;

test('a surge does not end while a Work is suspended by a hold that is gone', async (t) => {
  const { namespace, web, isSuspended, serveOnceHeld } = await withStaleCache(t);
  const surging = plane.run(SURGE, { namespace });
  await serveOnceHeld();
  const { code, stderr } = await surging;
  assert.deepEqual([code, await isSuspended()], [0, false], stderr);
  assert.equal((await plane.get(web)).spec.suspension, undefined);
});

test('nor does a release that takes a surge back', async (t) => {
  const { namespace, web, isSuspended } = await interruptedSurge(t);
  const { code, stderr } = await plane.run('failover release deploy web --force', { namespace });
  assert.deepEqual([code, await hasRecord(web), await isSuspended()], [0, false, false], stderr);
});

test("a Work that the user's policy suspends stays suspended", async (t) => {
  const suspension = { dispatchingOnClusters: { clusterNames: ['member1'] } };
  const { namespace, web, isSuspended, serveOnceHeld } = await withStaleCache(t, { suspension });
  await serveOnceHeld();
  const { code, stderr } = await plane.run(SURGE, { namespace });
  assert.deepEqual([code, await isSuspended()], [0, true], stderr);
  assert.deepEqual((await plane.get(web)).spec.suspension, suspension);
});

test('someone who may not list Works wakes Karmada all the same, and leaves no trace', async (t) => {
  const { namespace, web, isSuspended, serveOnceHeld } = await withStaleCache(t);
  const { cluster } = await startProxy(
    t,
    plane,
    ({ url }, response) =>
      url.includes('/works') && answer(response, 403, { kind: 'Status', code: 403 }),
  );
  const surging = plane.run(SURGE, { namespace, cluster });
  await serveOnceHeld();
  const { code, stderr } = await surging;
  assert.deepEqual([code, (await plane.get(web)).spec.suspension], [0, undefined], stderr);
  await eventually(async () => !(await isSuspended()));
});

test('a surge that is killed after every write still resumes the Work', async (t) => {
  const { namespace, web, isSuspended, serveOnceHeld } = await withStaleCache(t);
  const proxy = await startFaultyProxy(t, plane, FAULTS['a kill after each write']);
  const repeat = () => proxy.start('rebalance deploy --all --surge --yes', { namespace }).done;
  await Promise.all([serveOnceHeld(), eventually(async () => (await repeat()).code === 0)]);
  assert.deepEqual([await hasRecord(web), await isSuspended()], [false, false]);
});

test('the controller resumes the Work of a move that it settles', async (t) => {
  const { namespace, web, isSuspended } = await interruptedSurge(t);
  const key = 'kubectl-karmada.io/surge';
  const record = JSON.parse((await plane.get(web)).metadata.annotations[key]);
  const overdue = JSON.stringify({ ...record, deadline: '2024-01-01T00:00:00Z' });
  await plane.patch(web, { metadata: { annotations: { [key]: overdue } } });

  await startController(t, plane, `failover run -n ${namespace}`, { user }).sees(/MoveReverted/);
  await eventually(async () => !(await isSuspended()));
});
