import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sharedControlPlane } from '../support/control-plane.js';
import { installController, startController } from '../support/deploy.js';
import { keptOn, playKarmada } from '../support/karmada.js';
import { armed, binding, cluster, dependency, sharesOf } from '../support/objects.js';
import { answer, startProxy } from '../support/proxy.js';
import { assertFails } from '../support/rules.js';
import { eventually } from '../support/run.js';

let user;
const plane = sharedControlPlane({
  members: ['member1', 'member2'],
  async prepare() {
    user = await installController(plane, 'failover');
  },
});

const EVICT = 'failover evict deploy web --cluster member1';

async function running(t, spec) {
  const namespace = await plane.newNamespace();
  const web = await plane.create(binding('web', { namespace, spec }));
  const settings = await plane.create(dependency('ConfigMap', 'settings', web));
  const claim = await plane.create(dependency('PersistentVolumeClaim', 'data', web));
  const karmada = await playKarmada(t, plane, namespace, { syncsWorks: true });
  const oldWork = async () => {
    const works = await plane.list('work.karmada.io/v1alpha1', 'Work', 'karmada-es-member1');
    return works.find(({ metadata }) =>
      Object.values(metadata.labels)[0].startsWith(`${namespace}.`),
    )?.metadata.uid;
  };
  return {
    namespace,
    web,
    settings,
    claim,
    karmada,
    oldWork,
    run: (line, options) => plane.run(line, { namespace, ...options }),
    tasks: async () => (await plane.get(web)).spec.gracefulEvictionTasks ?? [],
    clustersOf: async (object) =>
      keptOn(await plane.get(object))
        .sort()
        .join(),
  };
}

test('evict carries the protocol through, and only --delete-data deletes a claim', async (t) => {
  const { run, tasks, clustersOf, oldWork, namespace, settings, claim } = await running(t);
  const { code, stdout, stderr } = await run(EVICT);
  assert.deepEqual(
    [code, stdout],
    [0, `Deployment ${namespace}/web evicted from member1\n`],
    stderr,
  );
  const [task] = await tasks();
  assert.deepEqual(
    [task.purgeMode, task.suppressDeletion, await oldWork()],
    ['Directly', true, undefined],
  );
  assert.deepEqual(
    [await clustersOf(settings), await clustersOf(claim)],
    ['member2', 'member1,member2'],
  );
  assert.match(
    (await run('failover status')).stdout,
    /member1 Quarantined for[^]*data is kept on member1/,
  );
  assert.match(
    (await run('rebalance deploy web --dry-run')).stdout,
    /member1 is quarantined .*failover release/,
  );

  const released = await run('failover release --all --yes');
  assert.match(released.stderr, /a rebalance would give member1=3, member2=3/);
  assert.deepEqual([await tasks(), await clustersOf(claim)], [[], 'member1,member2']);
  assert.equal((await run(`${EVICT} --delete-data`)).code, 0);
  assert.equal(await clustersOf(claim), 'member2');
});

test('the old copy outlasts a stopped scheduler, and a second run finishes the job', async (t) => {
  const { run, karmada, oldWork, clustersOf, settings } = await running(t);
  karmada.schedules = false;
  assertFails(await run(`${EVICT} --grace-period 1s --timeout 4s`), /waiting for the scheduler/);
  assertFails(await run('failover release deploy web'), /still runs on member1/);
  assert.ok(await oldWork());
  assert.equal(await clustersOf(settings), 'member1');
  karmada.schedules = true;
  assert.equal((await run(EVICT)).code, 0);
  assert.equal(await oldWork(), undefined);
});

test('undo keeps the very same old copy, and Never purges only when asked', async (t) => {
  const { run, web, tasks, oldWork, clustersOf, settings, claim } = await running(t);
  const original = await oldWork();
  assert.equal((await run(`${EVICT} --purge-mode Never`)).code, 0);
  await eventually(async () => (await clustersOf(claim)) === 'member1,member2');
  const { code, stderr } = await run('failover undo deploy web');
  assert.equal(code, 0, stderr);
  const { spec, metadata } = await plane.get(web);
  assert.deepEqual(
    [sharesOf(spec.clusters), await tasks(), await oldWork()],
    [{ member1: 6 }, [], original],
  );
  assert.deepEqual(metadata.annotations, web.metadata.annotations);
  assert.deepEqual(
    [await clustersOf(settings), await clustersOf(claim)],
    ['member1', 'member1,member2'],
  );

  await run(`${EVICT} --purge-mode Never`);
  assert.equal(await oldWork(), original);
  await run(`${EVICT} --purge-mode Gracefully`);
  assertFails(await run('failover undo deploy web'), /no longer runs on member1/);
});

test('a drain cordons the member first', async (t) => {
  const { run } = await running(t);
  t.after(() => plane.patch(cluster('member1'), { spec: { taints: null } }));
  assert.equal((await run('failover evict --all --cluster member1 --cordon --yes')).code, 0);
  const { spec } = await plane.get(cluster('member1'));
  assert.deepEqual(spec.taints, [
    { key: 'cluster.karmada.io/unschedulable', effect: 'NoSchedule' },
  ]);
});

test('under its own RBAC one replica of two evicts, and the other takes over', async (t) => {
  const { namespace, web, karmada, oldWork, tasks } = await running(
    t,
    armed({ decisionConditions: { tolerationSeconds: 300 } }),
  );
  const line = `failover run -n ${namespace} --listen 127.0.0.1:0 --log-format json`;
  const first = startController(t, plane, line, { user });
  await first.sees(/"leading"/);
  const second = startController(t, plane, line, { user });
  await second.sees(/waiting for the lease/);
  karmada.unhealthy.add('web@member1');
  await eventually(async () =>
    /unhealthy for/.test((await plane.run('failover status', { namespace })).stdout),
  );
  assert.doesNotMatch(second.output(), /"leading"/);
  assert.equal((await first.stop()).code, 0);

  await plane.patch(web, { spec: armed() });
  await second.sees(/"Quarantined"/);
  assert.deepEqual([(await tasks())[0].reason, await oldWork()], ['ApplicationFailure', undefined]);
  assert.doesNotMatch(first.output() + second.output(), /"error"|forbidden/);
  const probe = (path) =>
    fetch(`http://127.0.0.1:${/"port":(\d+)/.exec(second.output())[1]}${path}`);
  assert.deepEqual([(await probe('/healthz')).status, (await probe('/readyz')).status], [200, 200]);
  assert.match(
    await (await probe('/metrics')).text(),
    /_leader 1\n[^]*oldest_quarantine_seconds \d/,
  );
  const reasons = async () =>
    (await plane.list('v1', 'Event', namespace)).map(({ reason }) => reason).sort();
  await eventually(async () => (await reasons()).join() === 'Evicted,Purging,Quarantined');
});

test("it adopts Karmada's failover tasks through a broken watch, and leaves others alone", async (t) => {
  const { namespace, web, tasks } = await running(t);
  const faults = [(response) => answer(response, 410), (response) => answer(response, 500)];
  const proxy = await startProxy(
    t,
    plane,
    ({ url }, response) => /resourcebindings\?watch/.test(url) && faults.shift()?.(response),
  );
  const controller = startController(t, plane, `failover run -n ${namespace}`, {
    user,
    cluster: proxy.cluster,
  });
  await controller.sees(/leading/);
  const foreign = { fromCluster: 'gone', producer: 'TaintManager', reason: 'TaintUntolerated' };
  const builtIn = {
    fromCluster: 'member1',
    producer: 'resource-binding-application-failover-controller',
    reason: 'ApplicationFailure',
    purgeMode: 'Gracefully',
  };
  await plane.patch(web, { spec: { clusters: [], gracefulEvictionTasks: [foreign, builtIn] } });
  await controller.sees(/Adopted[^]*Quarantined/);
  const [untouched, held] = await tasks();
  assert.deepEqual([untouched, held.suppressDeletion], [foreign, true]);
  assert.match(
    (await plane.run('failover status', { namespace })).stdout,
    /Karmada's own application failover/,
  );
});

test('a binding that turns malformed is not taken for deleted', async (t) => {
  const { namespace, web, settings, karmada, run, clustersOf } = await running(t);
  assert.equal((await run(`${EVICT} --purge-mode Never`)).code, 0);
  karmada.schedules = false;
  await plane.patch(web, { spec: { replicas: -1 } });
  const controller = startController(t, plane, `failover run -n ${namespace}`, { user });
  await controller.sees(/web-deployment is malformed[^]*leading/);
  // Keys are taken in order, so by this workload's eviction the first has had its turn.
  karmada.schedules = true;
  karmada.unhealthy.add('api@member1');
  await plane.create(binding('api', { namespace, spec: armed() }));
  await controller.sees(/Evicted/);
  assert.match(await clustersOf(settings), /member1/);
});

test('a dry run only logs', async (t) => {
  const { namespace, karmada } = await running(t, armed());
  const proxy = await startProxy(t, plane);
  karmada.unhealthy.add('web@member1');
  await startController(t, plane, `failover run -n ${namespace} --dry-run`, {
    user,
    cluster: proxy.cluster,
  }).sees(/evicting from member1/);
  assert.deepEqual(proxy.writes(), []);
});

test('it names a missing permission, and stops when it loses its lease', async (t) => {
  assertFails(await plane.run('failover run', { user: { token: 'viewer' } }), /forbidden to list/);
  const controller = startController(t, plane, 'failover run -n default', {
    user,
  });
  await controller.sees(/leading/);
  const lease = {
    apiVersion: 'coordination.k8s.io/v1',
    kind: 'Lease',
    metadata: { namespace: 'karmada-system', name: 'kubectl-karmada-failover' },
  };
  await plane.patch(lease, { spec: { holderIdentity: 'another' } });
  assertFails(await controller.done, /lost the lease/);
});
