import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { sharedControlPlane } from '../support/control-plane.js';
import { crd } from '../support/crds.js';
import { EVENLY } from '../support/objects.js';
import {
  actionsOf,
  changeOf,
  configMap,
  itemNamed,
  MEMBERS,
  object,
  on,
  override,
  patch,
  policy,
  secret,
  settled,
  workload,
} from '../support/plans.js';
import { answer, startProxy } from '../support/proxy.js';
import { run } from '../support/run.js';

const ENV_FROM = [{ configMapRef: { name: 'settings' } }, { secretRef: { name: 'keys' } }];
const app = (name, options) => workload(name, { container: { envFrom: ENV_FROM }, ...options });
const web = app('web');
const keys = secret('keys', { password: 'hush-1' });
const resourceSelectors = [{ apiVersion: 'apps/v1', kind: 'Deployment' }];
const main = (...clusters) =>
  policy('main', [], { ...EVENLY, ...on(...clusters) }, { resourceSelectors, propagateDeps: true });
const paused = override('pause', [web], patch('add', '/spec/paused', true), {
  clusterNames: ['member2'],
});
const MOVE = { apply: [main('member2', 'member3')] };

/** Stores what Karmada would have made of the manifests. */
async function install(plane, namespace, manifests) {
  const placed = manifests.map((each) => ({ ...each, metadata: { ...each.metadata, namespace } }));
  await plane.create(object('v1', 'Namespace', namespace));
  for (const each of await settled(placed)) {
    const metadata = { ...each.metadata, resourceVersion: undefined };
    if (each.kind !== 'Cluster') await plane.create({ ...each, metadata });
  }
}

const plane = sharedControlPlane({
  crds: [crd(paused.apiVersion, paused.kind, 'Namespaced', { plural: 'overridepolicies' })],
  async prepare() {
    for (const each of MEMBERS) {
      await plane.create(each);
      await plane.create(object('v1', 'Namespace', `karmada-es-${each.metadata.name}`));
    }
    const shared = [keys, configMap('settings', { level: 'verbose' }), main('member1', 'member2')];
    const token = override('token', [keys], patch('add', '/data/token', btoa('hush-2')));
    await install(plane, 'shop', [web, ...shared, paused, token]);
    await install(plane, 'mall', [
      ...Array.from({ length: 25 }, (_, at) => app(`web-${at}`)),
      ...shared,
    ]);
  },
});

function onServer(line, change, options) {
  const { flags, files } = changeOf(change);
  return plane.run(`${line} ${flags}`, { namespace: 'shop', files, ...options });
}

test('a plan shows the move, and only reads', async (t) => {
  const { cluster, requests, writes } = await startProxy(t, plane);
  const { stdout, stderr } = await onServer('plan -o json', MOVE, { cluster });
  const plan = JSON.parse(stdout);
  for (const name of ['web', 'settings', 'keys']) {
    assert.deepEqual(actionsOf(itemNamed(plan, name)), {
      member1: 'delete',
      member2: 'none',
      member3: 'create',
    });
  }
  assert.deepEqual([plan.totals.notExact, stderr], [0, '']);
  await onServer('plan --remove-cluster member1', { remove: [web] }, { cluster });
  await onServer('render --all', MOVE, { cluster });
  assert.ok(requests.length > 0);
  assert.deepEqual(writes(), []);
});

test('the manifests that are there already change nothing', async () => {
  const { stdout, stderr } = await onServer('plan', {
    apply: [web, keys, paused, main('member1', 'member2')],
  });
  assert.deepEqual([stdout, stderr], ['No changes.\n', '']);
});

test('25 workloads take the requests that one takes', async (t) => {
  const requestsIn = async (namespace) => {
    const { cluster, requests } = await startProxy(t, plane);
    const { stdout } = await onServer('plan -o json', MOVE, { cluster, namespace });
    const kinds = requests.map(({ url }) => path.basename(url.split('?')[0]));
    return { kinds: kinds.sort(), workloads: JSON.parse(stdout).totals.workloads };
  };
  const [few, many] = [await requestsIn('shop'), await requestsIn('mall')];
  assert.deepEqual([few.workloads, many.workloads], [3, 27]);
  assert.deepEqual(many.kinds, few.kinds);
});

for (const [plural, isExact] of [
  ['secrets', { web: true, keys: false }],
  ['deployments', { web: false }],
  ['overridepolicies', { web: false }],
  ['works', { web: true }],
]) {
  test(`without leave to list ${plural}, the placement is still planned`, async (t) => {
    const { cluster } = await startProxy(t, plane, ({ url }, response) => {
      return url.includes(`/${plural}?`) && answer(response, 403, { reason: 'Forbidden' });
    });
    const { code, stdout, stderr } = await onServer('plan -o json', MOVE, { cluster });
    const plan = JSON.parse(stdout);
    assert.deepEqual([code, actionsOf(itemNamed(plan, 'web')).member3], [0, 'create']);
    assert.match(stdout + stderr, new RegExp(`${plural} cannot be read`));
    for (const [name, exact] of Object.entries(isExact)) {
      assert.equal(itemNamed(plan, name).exact, exact, name);
    }
  });
}

test('Clusters and bindings are all the leave that a plan must have', async () => {
  const viewer = { user: { token: 'viewer' } };
  const refused = await onServer('plan', MOVE, viewer);
  assert.deepEqual([refused.code, refused.stdout], [1, '']);
  assert.match(refused.stderr, /cannot be read/);
  const apiGroups = ['cluster.karmada.io', 'work.karmada.io'];
  await plane.allow('viewer', [
    { apiGroups, resources: ['clusters', 'resourcebindings'], verbs: ['list'] },
  ]);
  const { stdout } = await onServer('plan -o json', MOVE, viewer);
  const { after, exact } = itemNamed(JSON.parse(stdout), 'web');
  assert.deepEqual([after.map(({ name }) => name), exact], [['member2', 'member3'], false]);
});

test('render warns of overrides that it may not read, unless the Work bears it out', async (t) => {
  let forbidden = /\/(overridepolicies|works)\b/;
  const refusal = { kind: 'Status', status: 'Failure', reason: 'Forbidden', code: 403 };
  const { cluster } = await startProxy(
    t,
    plane,
    ({ url }, response) => forbidden.test(url) && answer(response, 403, refusal),
  );
  const options = { cluster };
  const UNREAD = /^Warning: Deployment shop\/web is not exact: overridepolicies cannot be read/m;
  const guessed = await onServer('render deploy/web --cluster member2', {}, options);
  assert.doesNotMatch(guessed.stdout, /paused/);
  assert.match(guessed.stderr, UNREAD);

  const { stdout: saved } = await onServer('snapshot --templates -o json', {}, options);
  const files = { 'saved.json': saved };
  const offline = await run('render deploy/web -n shop --snapshot saved.json', { files });
  assert.match(offline.stderr, /web is not exact: .*overridepolicies/);

  forbidden = /\/overridepolicies\b/;
  const held = await onServer('render deploy/web --cluster member2 --diff', {}, options);
  assert.match(held.stdout, /an override that cannot be read[^]*\+ +paused: true/);
  assert.match(held.stderr, UNREAD);
  assert.doesNotMatch(held.stderr, /out of date/);
  const plain = await onServer('render deploy/web --cluster member1', {}, options);
  assert.deepEqual([plain.code, plain.stderr], [0, '']);
});

for (const [manifest, code, message] of [
  [object('shop.example.com/v1', 'Kiosk', 'a'), 1, /change\.yaml:2: the server has no kind Kiosk/],
  [{ ...web, apiVersion: 'apps/v1beta1' }, 1, /change\.yaml:1: .*[^]*it has apps\/v1/],
  [app('web', { metadata: { namespace: 'shpo' } }), 0, /the namespace shpo does not exist/],
]) {
  test(`the server is asked: ${message.source}`, async () => {
    const result = await onServer('plan', { apply: [manifest] });
    assert.match(result.stderr, message);
    assert.equal(result.code, code);
  });
}

test("snapshot --templates has no Secret's value, and gives the server's answers", async () => {
  const { stdout: stdin, stderr } = await plane.run('snapshot --templates');
  assert.match(stderr, /holds pod templates/);
  assert.doesNotMatch(stdin, /hush|aHVza|managedFields/);
  for (const [line, change] of [
    ['plan --diff', MOVE],
    ['plan -o yaml', { apply: [app('web', { image: 'nginx:2.0', replicas: 7 })] }],
    ['plan -o markdown --diff', { remove: [paused, main()] }],
    ['plan --remove-cluster member1', {}],
    ['render --all', {}],
    ['why deploy/web', {}],
  ]) {
    const { flags, files } = changeOf(change);
    const live = await onServer(line, change);
    const saved = await run(`${line} ${flags} -n shop --snapshot -`, { files, stdin });
    assert.match(live.stdout, /member2/, line);
    assert.deepEqual([saved.stdout, saved.stderr], [live.stdout, live.stderr], line);
  }
});

test("with such a snapshot, a Secret's edit is not exact", async () => {
  const stdin = (await plane.run('snapshot --templates -n shop')).stdout;
  const { flags, files } = changeOf({ apply: [keys] });
  const { stdout } = await run(`plan ${flags} -n shop --snapshot - -o json`, { files, stdin });
  assert.match(itemNamed(JSON.parse(stdout), 'keys').warnings.join(), /lacks the Secret's values/);
});

test('a plain snapshot has no template, override or manifest', async () => {
  const { stdout, stderr } = await plane.run('snapshot -o json');
  const kinds = new Set(JSON.parse(stdout).items.map(({ kind }) => kind));
  assert.deepEqual(
    [...kinds].filter((kind) => ['Deployment', 'Secret', 'OverridePolicy'].includes(kind)),
    [],
  );
  assert.doesNotMatch(stdout, /hush|aHVza|verbose|nginx|last-applied/);
  assert.equal(stderr, '');
});
