// What runs for long notices new credentials, new kinds and a new release, and forgets a failure.
import assert from 'node:assert/strict';
import { readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { load } from 'js-yaml';
import { Clock, SYSTEM_CLOCK } from '../../src/base/clock.ts';
import { autoscaler } from '../support/autoscalers.js';
import { sharedControlPlane } from '../support/control-plane.js';
import { crd } from '../support/crds.js';
import { installController, startController } from '../support/deploy.js';
import { playMembers } from '../support/members.js';
import { binding, deployment, EVENLY } from '../support/objects.js';
import { answer, startProxy } from '../support/proxy.js';
import { directoryWith, eventually, ROOT, start } from '../support/run.js';

let account;
const plane = sharedControlPlane({
  members: ['member1', 'member2'],
  prepare: async () => (account = await installController(plane, 'failover')),
});

/** The system's clock, in which a test can make all that is remembered a minute older. */
function skippingClock() {
  let skipped = 0;
  const clock = new Clock({
    now: () => SYSTEM_CLOCK.now(),
    monotonic: () => SYSTEM_CLOCK.monotonic() + skipped,
    setTimer: (milliseconds, fire) => SYSTEM_CLOCK.setTimer(milliseconds, fire),
  });
  return Object.assign(clock, { skipMinute: () => (skipped += 60_000) });
}

/** Lays a Secret out as the kubelet does: links into a folder, which is replaced whole. */
function mountSecret(files) {
  const folder = directoryWith({});
  const link = path.join(folder, '..data');
  let data = directoryWith(files);
  symlinkSync(data, link);
  for (const name of Object.keys(files)) symlinkSync(`..data/${name}`, path.join(folder, name));
  const renew = (changes) => {
    const old = data;
    data = directoryWith({ ...files, ...changes });
    symlinkSync(data, `${link}_tmp`);
    renameSync(`${link}_tmp`, link);
    rmSync(old, { recursive: true });
  };
  return { folder, renew };
}

test("with deploy's kubeconfig a standby shows lost access, and reads the renewed token", async (t) => {
  const namespace = await plane.newNamespace();
  const line = `failover run -n ${namespace} --listen 127.0.0.1:0`;
  const leader = startController(t, plane, line, { user: account });
  await leader.sees(/leading/);

  let accepted = 'first';
  const proxy = await startProxy(t, plane, ({ headers }, response) => {
    if (headers.authorization !== `Bearer ${accepted}`) return answer(response, 401);
    headers.authorization = `Bearer ${account.token}`;
    return false;
  });
  const kubeconfig = load(readFileSync(`${ROOT}/deploy/kubeconfig`, 'utf8'));
  Object.assign(kubeconfig.clusters[0].cluster, proxy.cluster);
  const secret = mountSecret({ kubeconfig, 'ca.crt': plane.cert, token: 'first\n' });
  const standby = start(`${line} --kubeconfig ${secret.folder}/kubeconfig`);
  t.after(() => {
    standby.interrupt();
    return standby.done;
  });
  await standby.sees(/waiting for the lease/);
  const probe = (name) =>
    fetch(`http://127.0.0.1:${/port=(\d+)/.exec(standby.output())[1]}${name}`);
  assert.equal((await probe('/readyz')).status, 200);

  accepted = 'second';
  await eventually(async () => (await probe('/readyz')).status === 503);
  assert.match(await (await probe('/readyz')).text(), /did not accept your credentials/);
  assert.equal((await probe('/healthz')).status, 200);

  secret.renew({ token: 'second\n' });
  await eventually(async () => (await probe('/readyz')).status === 200);
  await leader.stop();
  await standby.sees(/leading/);
});

test('the autoscaler names a group that is down, and goes on once it is back', async (t) => {
  const namespace = await plane.newNamespace();
  await plane.create(deployment('web', { namespace, replicas: 4 }));
  await plane.create(binding('web', { namespace, on: { member1: 2, member2: 2 } }));
  const created = await plane.create(autoscaler({ namespace }));
  const members = playMembers(
    { member1: { usage: '100m' }, member2: { usage: '100m' } },
    namespace,
  );
  let isDown = true;
  const proxy = await startProxy(t, plane, (request, response) => {
    if (['/api', '/apis'].includes(request.url)) request.headers.accept = 'application/json';
    if (isDown && request.url === '/apis/apps/v1') return answer(response, 503);
    return members(request, response);
  });
  const line = `fhpa run -n ${namespace} --sync-period 200ms`;
  const controller = startController(t, plane, line, { cluster: proxy.cluster });
  await controller.sees(/cannot discover apps\/v1/);
  isDown = false;
  await eventually(async () => (await plane.get(created)).status?.desiredReplicas === 8);
});

test('the autoscaler finds a kind that is installed after it has started', async (t) => {
  const namespace = await plane.newNamespace();
  const type = { apiVersion: 'late.io/v1', kind: 'Stall' };
  const scaleTargetRef = { ...type, name: 'web' };
  await plane.create(autoscaler({ namespace, scaleTargetRef, minReplicas: 3 }));
  const clock = skippingClock();
  const line = `fhpa run -n ${namespace} --sync-period 200ms --lease-duration 5m`;
  const proxy = await startProxy(t, plane, playMembers({ member1: { usage: '50m' } }, namespace));
  const controller = startController(t, plane, line, { clock, cluster: proxy.cluster });
  await controller.sees(/no kind Stall/);

  const definition = crd(type.apiVersion, type.kind, 'Namespaced');
  definition.spec.versions[0].subresources.scale = {
    specReplicasPath: '.spec.replicas',
    statusReplicasPath: '.status.replicas',
    labelSelectorPath: '.spec.selector',
  };
  await plane.install(definition);
  const metadata = { namespace, name: 'web' };
  const stall = await plane.create({
    ...type,
    metadata,
    spec: { replicas: 1, selector: 'app=web' },
  });
  await plane.create(binding('web', { namespace, ...type, on: { member1: 1 } }));
  clock.skipMinute();
  await eventually(async () => (await plane.get(stall)).spec.replicas >= 3, controller.output);
});

function watchStatus(t, options) {
  const clock = skippingClock();
  const status = plane.start('status --watch', { ...options, clock });
  t.after(() => {
    status.interrupt();
    return status.done;
  });
  const comesToShow = (pattern) =>
    eventually(() => clock.skipMinute() && pattern.test(status.output()), status.output);
  return { status, comesToShow };
}

test('status --watch finds a kind that is installed later', async (t) => {
  const namespace = await plane.newNamespace();
  const type = { apiVersion: 'late.io/v1', kind: 'Kiosk' };
  await plane.create(deployment('web', { namespace }));
  await plane.create({
    apiVersion: 'policy.karmada.io/v1alpha1',
    kind: 'PropagationPolicy',
    metadata: { namespace, name: 'kiosks' },
    spec: { resourceSelectors: [type], placement: EVENLY },
  });
  const { status, comesToShow } = watchStatus(t, { namespace });
  await status.sees(/web/);
  await plane.install(crd(type.apiVersion, type.kind, 'Namespaced'));
  await plane.create({ ...type, metadata: { namespace, name: 'corner' } });
  await comesToShow(/corner/);
});

test("Karmada's release is read again after a failure", async (t) => {
  const namespace = await plane.newNamespace();
  await plane.create(binding('web', { namespace }));
  const spec = { properties: { conflictResolution: {}, preserveResourcesOnDeletion: {} } };
  const schemas = { 'io.karmada.work.v1alpha2.ResourceBinding': { properties: { spec } } };
  let isDown = true;
  const proxy = await startProxy(t, plane, ({ url }, response) => {
    if (!url.startsWith('/openapi/')) return false;
    return isDown ? answer(response, 503) : answer(response, 200, { components: { schemas } });
  });
  const { status, comesToShow } = watchStatus(t, { namespace, cluster: proxy.cluster });
  await status.sees(/the newest is assumed/);
  isDown = false;
  await comesToShow(/yours is v1\.12/);
});
