import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sharedControlPlane } from '../support/control-plane.js';
import { crd } from '../support/crds.js';
import { binding, cluster, condition, deployment, targets } from '../support/objects.js';
import { answer, startProxy } from '../support/proxy.js';
import { assertFails } from '../support/rules.js';
import { eventually } from '../support/run.js';

const plane = sharedControlPlane({
  crds: [crd('shop.example.com/v1', 'Kiosk', 'Namespaced', { shortNames: ['ki'] })],
  prepare: () => Promise.all(['member1', 'member2'].map((name) => plane.create(cluster(name)))),
});

async function placed(options) {
  const namespace = await plane.newNamespace();
  return { namespace, web: await plane.create(binding('web', { namespace, ...options })) };
}

const triggerOf = async (object) => (await plane.get(object)).spec.rescheduleTriggeredAt;

/** Answers the trigger as the scheduler would. */
async function schedule(object, shares) {
  await eventually(() => triggerOf(object));
  const { metadata } = await plane.patch(object, { spec: { clusters: targets(shares) } });
  const lastScheduledTime = new Date().toISOString().replace(/\.\d+/, '');
  await plane.setStatus(object, {
    schedulerObservedGeneration: metadata.generation,
    lastScheduledTime,
  });
}

test('triggers with one guarded patch, and reports what the scheduler did', async (t) => {
  const { namespace, web } = await placed();
  const proxy = await startProxy(t, plane);
  const running = plane.run('rebalance deployment web', { namespace, cluster: proxy.cluster });
  await schedule(web, { member1: 3, member2: 3 });
  const { code, stdout, stderr } = await running;
  assert.deepEqual([code, stdout], [0, `successfully rebalance Deployment ${namespace}/web\n`]);
  assert.match(stderr, /member1=6 -> member1=3, member2=3/);
  assert.deepEqual(
    proxy.writes().map(({ body }) => JSON.parse(body)),
    [
      {
        spec: { rescheduleTriggeredAt: '2024-01-01T00:00:01Z' },
        metadata: { resourceVersion: web.metadata.resourceVersion },
      },
    ],
  );
});

test('takes every spelling that kubectl takes, for any kind', async () => {
  const { namespace } = await placed();
  await plane.create(
    binding('north', { namespace, apiVersion: 'shop.example.com/v1', kind: 'Kiosk' }),
  );
  const role = { namespace: '', apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole' };
  await plane.create(binding('shop:reader', role));
  for (const [words, workload] of [
    ['deploy web', `Deployment ${namespace}/web`],
    ['Deployments.apps/web', `Deployment ${namespace}/web`],
    ['deployment.v1.apps web', `Deployment ${namespace}/web`],
    ['ki/north', `Kiosk ${namespace}/north`],
    ['clusterrole shop:reader', 'ClusterRole shop:reader'],
  ]) {
    const { stdout, stderr } = await plane.run(`rebalance ${words} -n ${namespace} --wait=false`);
    assert.equal(stdout, `successfully rebalance ${workload}\n`, stderr);
  }
  assertFails(
    await plane.run('rebalance deploymnet web'),
    /resource type "deploymnet"/,
    /mean deployment/,
  );
});

test('a dry run changes nothing', async () => {
  const { namespace, web } = await placed();
  for (const flag of ['--dry-run', '--dry-run=server']) {
    const { code, stdout } = await plane.run(`rebalance ${flag} deploy web`, { namespace });
    assert.match(stdout, /member1/);
    assert.equal(code, 0);
  }
  assert.deepEqual(await plane.get(web), web);
});

test('on a terminal it asks, and only yes changes anything', async () => {
  const { namespace, web } = await placed();
  const answering = async (keys) => {
    const command = plane.start('rebalance deploy web --wait=false', {
      namespace,
      terminal: { columns: 80 },
    });
    await command.sees(/member1[^]*\[y\/N\]/);
    await command.press(keys);
    return (await command.done).code;
  };
  assert.deepEqual(
    [await answering('n'), await answering('\r'), await answering('\x03')],
    [1, 1, 130],
  );
  assert.deepEqual(await plane.get(web), web);
  assert.equal(await answering('y'), 0);
  assert.ok(await triggerOf(web));
});

test("exits 1 with the scheduler's reason, or on a timeout", async () => {
  const { namespace, web } = await placed();
  const timedOut = await plane.run('rebalance deploy web --timeout 3s', { namespace });
  assertFails(timedOut, /not scheduled within 3s: the scheduler has not answered/, /trigger stays/);

  const other = await placed();
  const running = plane.run('rebalance deploy web', { namespace: other.namespace });
  await eventually(() => triggerOf(other.web));
  const conditions = [
    condition('Scheduled', 'False', 'NoClusterFit', '0/3 clusters are available'),
  ];
  await plane.setStatus(other.web, { conditions });
  const failed = await running;
  assertFails(failed, /NoClusterFit: 0\/3 clusters are available/);
  assert.equal(failed.stdout + timedOut.stdout, '');
  assert.equal((await plane.get(web)).metadata.generation, 2);
});

test('after an interruption the same command waits for the same trigger', async (t) => {
  const { namespace, web } = await placed();
  const first = plane.start('rebalance deploy web', { namespace });
  await eventually(() => triggerOf(web));
  first.interrupt();
  assert.equal((await first.done).code, 130);

  const proxy = await startProxy(t, plane);
  const second = plane.run('rebalance deploy web', { namespace, cluster: proxy.cluster });
  await eventually(
    () => proxy.requests.filter(({ url }) => url.endsWith('/web-deployment')).length > 3,
  );
  await schedule(web, { member1: 3, member2: 3 });
  assert.equal((await second).code, 0);
  assert.deepEqual(proxy.writes(), []);
});

test('a concurrent write is kept, and a passing fault is ridden out', async (t) => {
  const { namespace, web } = await placed();
  let readsAfterWrite = 0;
  const proxy = await startProxy(t, plane, async ({ method }, response) => {
    const writes = proxy.writes().length;
    if (method === 'PATCH' && writes === 1) {
      await plane.patch(web, { metadata: { labels: { team: 'a' } } });
    }
    if (method === 'GET' && writes === 2) readsAfterWrite += 1;
    return readsAfterWrite === 1 && answer(response, 503);
  });
  const running = plane.run('rebalance deploy web', { namespace, cluster: proxy.cluster });
  await schedule(web, { member1: 3, member2: 3 });
  assert.equal((await running).code, 0);
  assert.equal((await plane.get(web)).metadata.labels.team, 'a');
});

test('each obstacle has its own message, and the other workloads go on', async () => {
  const { namespace } = await placed();
  await plane.create(deployment('loose', { namespace }));
  await plane.create(binding('held', { namespace, spec: { suspension: { scheduling: true } } }));
  const requiredBy = [{ namespace, name: 'web-deployment' }];
  await plane.create(binding('helper', { namespace, spec: { placement: undefined, requiredBy } }));
  const result = await plane.run(
    'rebalance deployment nginxxx loose held helper web --wait=false',
    { namespace },
  );
  assertFails(
    result,
    /^error: failed to get resource in Karmada. err: the deployment or nginxxx don't exist in Karmada$/m,
    /loose is not propagated by any policy/,
    /scheduling of Deployment .*held is suspended/,
    /helper is only a dependency of another workload/,
  );
  assert.equal(result.stdout, `successfully rebalance Deployment ${namespace}/web\n`);
});

test('a refusal names the verb and the resource', async () => {
  const { namespace } = await placed();
  await plane.allow('viewer', [{ apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list'] }]);
  const result = await plane.run('rebalance deploy web', { namespace, user: { token: 'viewer' } });
  assertFails(result, /forbidden to patch resourcebindings.work.karmada.io "web-deployment"/);
});

test('a trigger that was written counts, whatever happens to the server next', async (t) => {
  const namespace = await plane.newNamespace();
  await plane.create(binding('web', { namespace }));
  let isWritten = false;
  const proxy = await startProxy(t, plane, ({ method }, response) => {
    if (isWritten) return answer(response, 503);
    isWritten = method === 'PATCH';
    return false;
  });
  const options = { namespace, cluster: proxy.cluster };
  const { code, stderr } = await plane.run(
    'rebalance deploy web --wait=false --timeout 30s',
    options,
  );
  assert.equal(code, 0, stderr);
});
