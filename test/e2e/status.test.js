import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HIDDEN } from '../../src/kube/secrets.ts';
import { sharedControlPlane } from '../support/control-plane.js';
import { binding, deployment, LONG_AGO } from '../support/objects.js';
import { deployed, FOR_PIPELINES } from '../support/pipeline.js';
import { object, override, patch, policy, workload } from '../support/plans.js';
import { answer } from '../support/proxy.js';
import { WEB, WEB_POLICY, BOTH, IMAGE, inNamespace } from '../support/running.js';
import { eventually } from '../support/run.js';
import { driving, ESCAPE } from '../support/screen.js';

const plane = sharedControlPlane(FOR_PIPELINES);

const GIVEN = [WEB, WEB_POLICY];
const SICK = { member2: { health: 'Unhealthy', status: {} } };

const pathOf = ({ url }) => url.split('?')[0];
const isList = ({ url }) => url.includes('limit=');
const isWatch = ({ url }) => url.includes('watch=');

test('the tree has the Events of this workload, and with --pods why a pod is not ready', async (t) => {
  const karmada = await deployed(t, plane, GIVEN);
  const { namespace } = karmada;
  await karmada.report(SICK);
  for (const name of ['web', 'other']) {
    await plane.create(
      object('v1', 'Event', name, {
        metadata: { namespace },
        involvedObject: { apiVersion: 'apps/v1', kind: 'Deployment', namespace, name },
        type: 'Warning',
        reason: 'SyncFailed',
        message: `about ${name}`,
        lastTimestamp: LONG_AGO,
      }),
    );
  }
  const { code, stdout, stderr } = await karmada.start('status deploy/web --pods').done;
  assert.deepEqual([code, stderr], [0, '']);
  assert.match(stdout, /member2 .*Unhealthy\n.*member2-0 +Pending .*ImagePullBackOff: no such tag/);
  assert.match(stdout, /Events\n.*SyncFailed +about web\n$/);
  assert.doesNotMatch(stdout, /about other/);
});

test('--pods does not call a member Ready that does not answer, unless it only refuses', async (t) => {
  let status = 503;
  const karmada = await deployed(t, plane, GIVEN, ({ url }, response) => {
    return url.includes('/member2/proxy/') && answer(response, status, { kind: 'Status' });
  });
  const ask = () => karmada.start('status deploy/web --pods --exit-code').done;
  const { code, stdout } = await ask();
  assert.match(stdout, /is Unknown \(ClusterNotReady on member2\), with 2\/4 ready/);
  assert.equal(code, 2);
  status = 403;
  assert.equal((await ask()).code, 0);
});

test("another namespace's policy is a near miss only while it selects nothing there", async () => {
  const [here, there] = [await plane.newNamespace(), await plane.newNamespace()];
  const [lost, own] = [workload('lost'), policy('lost', [workload('lost')], BOTH)];
  await plane.create(inNamespace(here, lost));
  await plane.create(inNamespace(there, own));
  const ask = async () => (await plane.run('status deploy/lost', { namespace: here })).stdout;
  assert.match(await ask(), new RegExp(`selects only in the namespace ${there}`));
  await plane.create(inNamespace(there, lost));
  assert.match(await ask(), /NoPolicy: no policy selects it\n/);
});

test('--watch follows watches, and lists only to start them', async (t) => {
  const karmada = await deployed(t, plane, GIVEN);
  const { requests } = karmada.proxy;
  const status = karmada.start('status --watch');
  await status.sees(/web +Ready/);
  const pathsOf = (isChosen) => new Set(requests.filter(isChosen).map(pathOf));
  await eventually(
    () => pathsOf(isWatch).size === pathsOf(isList).size,
    () => `a watch for each of ${[...pathsOf(isList)].join()}`,
  );
  await karmada.report(SICK);
  await status.sees(/Unhealthy on member2/);

  const lists = requests.filter(isList).length;
  await karmada.report({ member1: SICK.member2 });
  await status.sees(/Unhealthy on member1/);
  await plane.delete(karmada.works[1]);
  await karmada.report();
  await status.sees(/Behind on member2/);
  assert.equal(requests.filter(isList).length, lists);
  status.interrupt();
  assert.equal((await status.done).code, 0);
});

test("ui's tree is live, and leads to a pod's log", async (t) => {
  const karmada = await deployed(t, plane, GIVEN);
  const ui = driving(t, karmada.start('ui', { terminal: { columns: 100, rows: 24 } }));
  await ui.shows(/❯ +web .* Ready/);
  await ui.press('\r', /is Ready/);
  await karmada.report(SICK);
  await ui.shows(/is Progressing[^]*❯.* member2 .*\n.*✓ member1/);
  await ui.press('p', /in member2\n.*member2-0 +Pending .*ImagePullBackOff/);
  await ui.press('\r', /Log of member2-0, container web, in member2\n *the log of member2-0/);
  await ui.press(ESCAPE, /Pods of/);
});

test('-A makes the same requests for 200 workloads as for 3', async (t) => {
  const karmada = await deployed(t, plane, GIVEN);
  const { namespace, proxy } = karmada;
  let made = 1;
  async function requestsWith(total) {
    const names = Array.from({ length: total - made }, (_, index) => `app${made + index}`);
    made = total;
    await Promise.all(
      names.map(async (name) => {
        await plane.create(deployment(name, { namespace }));
        await plane.create(binding(name, { namespace }));
      }),
    );
    proxy.requests.length = 0;
    const { stdout } = await karmada.start('status -A -o json').done;
    const own = JSON.parse(stdout).items.filter((item) => item.workload.namespace === namespace);
    assert.equal(own.length, total);
    return proxy.requests.map(pathOf).sort();
  }
  const few = await requestsWith(3);
  assert.deepEqual(await requestsWith(200), few);
  assert.equal(few.filter((path) => path.endsWith('/works')).length, 1);
});

test('a snapshot remembers that a Work was overridden, and hides with what', async (t) => {
  const mirror = override('mirror', [WEB], patch('replace', IMAGE, 'mirror/nginx:1.0'));
  const karmada = await deployed(t, plane, [...GIVEN, mirror]);
  const { stdout } = await karmada.start(`snapshot --templates -o json -n ${karmada.namespace}`)
    .done;
  const works = JSON.parse(stdout).items.filter(({ kind }) => kind === 'Work');
  const kept = { 'policy.karmada.io/applied-overrides': HIDDEN };
  assert.deepEqual(
    works.map(({ metadata }) => metadata.annotations),
    [kept, kept],
  );
});

test('a snapshot of one namespace says so when it is asked about all', async (t) => {
  const karmada = await deployed(t, plane, GIVEN);
  const { stdout: stdin } = await karmada.start(`snapshot -n ${karmada.namespace}`).done;
  const { stderr } = await karmada.start('status -A --snapshot -', { stdin }).done;
  assert.match(stderr, new RegExp(`the snapshot has only the namespace ${karmada.namespace}`));
});
