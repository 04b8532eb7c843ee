// Reads that are joined across namespaces. The real API server is the member too, for its pods.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ListBatcher } from '../../src/kube/api/list-batcher.ts';
import { matches, parseSelector } from '../../src/kube/labels.ts';
import { autoscaler, pods } from '../support/autoscalers.js';
import { manualClock } from '../support/clock.js';
import { sharedControlPlane } from '../support/control-plane.js';
import { binding, cluster, deployment } from '../support/objects.js';
import { answer, startProxy } from '../support/proxy.js';
import { eventually } from '../support/run.js';

const TEAMS = 12;
const TENANT = 'tenant';
const RBAC = 'rbac.authorization.k8s.io/v1';
const samples = [];

async function runPods(namespace, app, count, usage) {
  for (const object of pods('member1', count, usage, { prefix: app, namespace })) {
    object.metadata.labels = { app };
    if (object.kind === 'PodMetrics') samples.push(object);
    else {
      object.spec.containers[0].image = 'web';
      await plane.create(object);
    }
  }
}

/** A workload with two pods at its target. Idle pods there have the next team's label. */
async function createTeam(index) {
  const namespace = await plane.newNamespace();
  const name = `app${index}`;
  const inTeam = (metadata) => ({ ...metadata, namespace });
  await plane.create({
    apiVersion: 'v1',
    kind: 'ServiceAccount',
    metadata: inTeam({ name: 'default' }),
  });
  const template = deployment(name, { namespace, replicas: 2 });
  template.spec.selector = { matchLabels: { app: name } };
  template.spec.template.metadata.labels = { app: name };
  await plane.create(template);
  await plane.create(binding(name, { namespace, on: { member1: 2 } }));
  const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name };
  await plane.create(autoscaler({ namespace, scaleTargetRef }));
  await runPods(namespace, name, 2, '50m');
  await runPods(namespace, `app${(index + 1) % TEAMS}`, 1, '1m');

  const metadata = inTeam({ name: TENANT });
  const rules = [{ apiGroups: [''], resources: ['pods'], verbs: ['list'] }];
  await plane.create({ apiVersion: RBAC, kind: 'Role', metadata, rules });
  const roleRef = { kind: 'Role', name: TENANT };
  const subjects = [{ kind: 'User', name: TENANT }];
  await plane.create({ apiVersion: RBAC, kind: 'RoleBinding', metadata, roleRef, subjects });
  const asTenant = { 'impersonate-user': TENANT };
  const path = `/api/v1/namespaces/${namespace}/pods`;
  await eventually(() => plane.request('GET', path, undefined, asTenant).catch(() => false));
}

const plane = sharedControlPlane({
  async prepare() {
    await plane.create(cluster('member1'));
    for (let index = 0; index < TEAMS; index += 1) await createTeam(index);
  },
});

function samplesFor({ pathname, searchParams }) {
  const [, namespace] = /namespaces\/([^/]+)/.exec(pathname) ?? [];
  const selector = parseSelector(searchParams.get('labelSelector'));
  return samples
    .filter(({ metadata }) => !namespace || metadata.namespace === namespace)
    .filter(({ metadata }) => matches(metadata.labels, selector));
}

/** What `fhpa explain` makes of each team, and how it asked for pods. */
async function explained(t, { flags = '-A', user, intercept = () => false } = {}) {
  const podLists = [];
  const proxy = await startProxy(t, plane, (request, response) => {
    const [, path] = /member1\/proxy(.*)/.exec(request.url) ?? [];
    if (!path) return false;
    const url = new URL(path, 'https://member');
    if (path.includes('metrics.k8s.io')) return answer(response, 200, { items: samplesFor(url) });
    request.url = path;
    if (!url.pathname.endsWith('/pods')) return false;
    podLists.push(url.pathname);
    if (user) request.headers['impersonate-user'] = user;
    return intercept(url, response);
  });
  const { code, stdout, stderr } = await runWithFullBatches(t, flags, proxy);
  assert.equal(code, 0, stderr);
  const { items } = JSON.parse(stdout);
  const across = podLists.filter((path) => path === '/api/v1/pods').length;
  return { items, across, inNamespaces: podLists.length - across };
}

/** Batches close only once every scale has been read, however slow the machine is. */
async function runWithFullBatches(t, flags, proxy) {
  const joined = t.mock.method(ListBatcher.prototype, 'list');
  const clock = manualClock(Date.now());
  const line = `fhpa explain ${flags} --algorithm corrected -o json`;
  const { done } = plane.start(line, { cluster: proxy.cluster, clock });
  let isDone = false;
  void done.finally(() => (isDone = true));
  await eventually(() => joined.mock.callCount() >= (flags === '-A' ? 2 * TEAMS : 2));
  joined.mock.restore();
  await clock.advance(20);
  await eventually(async () => {
    await clock.advance(0);
    return isDone;
  });
  return done;
}

function assertAtTarget(items) {
  const seen = items.map(({ desiredReplicas, clusters }) => [desiredReplicas, clusters[0].ready]);
  assert.deepEqual(seen, Array(TEAMS).fill([2, 2]));
}

test("one list serves every namespace, and another's pods of the same label never count", async (t) => {
  const { items, across, inNamespaces } = await explained(t);
  assertAtTarget(items);
  assert.deepEqual([across, inNamespaces], [1, 0]);
});

test('a member that allows only lists in a namespace gives the same answers', async (t) => {
  const { items, across, inNamespaces } = await explained(t, { user: TENANT });
  assert.deepEqual(items, (await explained(t)).items);
  assert.deepEqual([across, inNamespaces], [1, TEAMS]);
});

test('with -n, no other namespace is asked about', async (t) => {
  const { across, inNamespaces } = await explained(t, { flags: '-n test-1' });
  assert.deepEqual([across, inNamespaces], [0, 1]);
});

test('a list that fails on its second page counts for nothing', async (t) => {
  const intercept = ({ pathname, searchParams }, response) => {
    if (pathname !== '/api/v1/pods') return false;
    if (searchParams.has('continue')) return answer(response, 500, { message: 'broken' });
    const [pod] = pods('member1', 1, '1m', { namespace: 'test-1' });
    pod.metadata.labels = { app: 'app0' };
    return answer(response, 200, { metadata: { continue: 'more' }, items: [pod] });
  };
  assertAtTarget((await explained(t, { intercept })).items);
});

test('a member that fails every list is unreadable, and no count falls', async (t) => {
  const intercept = (_, response) => answer(response, 500, { message: 'broken' });
  const { items } = await explained(t, { intercept });
  assert.equal(items.length, TEAMS);
  for (const { desiredReplicas, clusters } of items) {
    assert.equal(desiredReplicas, 2);
    assert.match(clusters[0].leftOut, /broken/);
  }
});
