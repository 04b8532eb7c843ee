// Reading members' Nodes and Pods: live, for each wave, for a snapshot, and in the controller.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { autoscaler } from '../support/autoscalers.js';
import { sharedControlPlane } from '../support/control-plane.js';
import { playKarmada } from '../support/karmada.js';
import { playMembers } from '../support/members.js';
import { needing, nodes, playNodes, pod } from '../support/nodes.js';
import { armed, binding, BY_ROOM, deployment, sharesOf } from '../support/objects.js';
import { answer, startProxy } from '../support/proxy.js';
import { run } from '../support/run.js';

const plane = sharedControlPlane({ members: ['member1', 'member2'] });

const FOUR_CORES = needing({ cpu: '4' });
const ROOMY = nodes('member1', [64]);
// Only the last page of each list shows that no node has four cores free.
const TAKEN = [
  ...nodes('member2', [3, 3, 8]),
  ...['node-0', 'node-1'].map((name) => pod('member2', name, {}, { name })),
  pod('member2', 'node-2', { cpu: '5' }),
];

async function fleetWith(t, objects, { names = ['web'], otherwise, ...options } = {}) {
  const namespace = await plane.newNamespace();
  const create = (name) => plane.create(binding(name, { namespace, spec: FOUR_CORES, ...options }));
  const bindings = await Promise.all(names.map(create));
  const proxy = await startProxy(t, plane, playNodes(objects, otherwise?.(namespace)));
  const readings = () =>
    proxy.requests.filter(({ url }) => url.includes('member1/proxy/api/v1/nodes')).length;
  return { namespace, bindings, readings, via: { namespace, cluster: proxy.cluster } };
}

const PREVIEW = 'rebalance deploy/web --dry-run -o json';
const itemIn = ({ stdout }) => JSON.parse(stdout).items[0];

test('every page counts, and a snapshot gives the same with no flag and no secrets', async (t) => {
  const { namespace, via, readings } = await fleetWith(t, [...ROOMY, ...TAKEN], {
    placement: BY_ROOM,
  });
  assert.deepEqual(sharesOf(itemIn(await plane.run(PREVIEW, via)).after), {
    member1: 3,
    member2: 3,
  });
  assert.equal(readings(), 0);
  const live = itemIn(await plane.run(`${PREVIEW} --estimator`, via));
  assert.deepEqual([sharesOf(live.after), live.exact, readings()], [{ member1: 6 }, true, 1]);

  const { cwd } = await plane.run('snapshot fleet.json --estimator', via);
  assert.doesNotMatch(readFileSync(path.join(cwd, 'fleet.json'), 'utf8'), /hush/);
  const offline = `${PREVIEW} -n ${namespace} --snapshot fleet.json`;
  assert.deepEqual(itemIn(await run(offline, { cwd })), live);

  await plane.run('snapshot fleet.json --check-nodes', { ...via, cwd });
  assert.equal(itemIn(await run(offline, { cwd })).reason, undefined);
  assert.equal(itemIn(await run(`${offline} --check-nodes`, { cwd })).reason, 'NoNodeFits');
});

test('a member that cannot be read is in doubt, live and from the snapshot', async (t) => {
  const { namespace, via } = await fleetWith(t, ROOMY, { placement: BY_ROOM });
  const live = itemIn(await plane.run(`${PREVIEW} --estimator`, via));
  assert.deepEqual([sharesOf(live.after).member2 > 0, live.exact], [true, false]);
  assert.match(live.warnings.join('\n'), /the nodes of member2 are not known/);

  const { code, stderr, cwd } = await plane.run('snapshot fleet.json --estimator', via);
  assert.equal(code, 0);
  assert.match(stderr, /the nodes of member2 are not saved/);
  assert.deepEqual(
    itemIn(await run(`${PREVIEW} -n ${namespace} --snapshot fleet.json`, { cwd })),
    live,
  );
});

test('a list of Pods that expires midway is counted again from its start, and once', async (t) => {
  const pods = ['a', 'b', 'c'].map((name) => pod('member2', 'node-0', { cpu: '4' }, { name }));
  const play = playNodes([...ROOMY, ...nodes('member2', [24]), ...pods]);
  let hasExpired = false;
  const { cluster } = await startProxy(t, plane, (request, response) => {
    if (hasExpired || !/pods\?.*continue=/.test(request.url)) return play(request, response);
    hasExpired = true;
    return answer(response, 410, { reason: 'Expired' });
  });
  const { namespace } = await fleetWith(t, []);
  const { stdout } = await plane.run('why deploy/web --estimator', { namespace, cluster });
  assert.ok(hasExpired);
  assert.match(stdout, /member2 is eligible; room for 3 more/);
});

test('a Pod that an autoscaler reads too serves both from a snapshot', async (t) => {
  const objects = [...ROOMY];
  const otherwise = (namespace) =>
    playMembers({ member1: { usage: '90m' }, member2: {} }, namespace);
  const { namespace, via } = await fleetWith(t, objects, { on: { member1: 2 }, otherwise });
  await plane.create(deployment('web', { namespace, replicas: 2 }));
  await plane.create(autoscaler({ namespace }));
  const saved = async (flags) => {
    const { stdout } = await plane.run(`snapshot -n ${namespace} -o json ${flags}`, via);
    return JSON.parse(stdout).items.filter(({ kind }) => kind === 'Pod');
  };
  const [plain, other] = await saved('');
  const twin = pod('member1', 'node-0', {});
  objects.push({ ...twin, metadata: { ...twin.metadata, name: plain.metadata.name, namespace } });
  const both = { ...plain, spec: { ...plain.spec, nodeName: 'node-0' } };
  assert.deepEqual(await saved('--estimator'), [both, other]);
});

test('nodes are read again for each wave, and not while it waits', async (t) => {
  const objects = [...ROOMY, ...nodes('member2', [12])];
  const { namespace, via, readings } = await fleetWith(t, objects, { names: ['a', 'b'] });
  const karmada = await playKarmada(t, plane, namespace);
  karmada.unhealthy.add('a@member2');
  const running = plane.start('rebalance --all --yes --batch 1 --check-nodes', via);
  await running.sees(/a: member1=6 ->/);
  objects.push(pod('member2', 'node-0', { cpu: '12' }));
  karmada.unhealthy.clear();
  const { code, stderr } = await running.done;
  assert.deepEqual([code, readings()], [1, 3]);
  assert.match(stderr, /b is left out, .*3 replicas would stay Pending on member2/);
});

test('status reads no nodes while the scheduler has settled', async (t) => {
  const { via, readings } = await fleetWith(t, [...ROOMY, ...TAKEN], { placement: BY_ROOM });
  const { stdout } = await plane.run('status --estimator', via);
  assert.match(stdout, /web/);
  assert.equal(readings(), 0);
});

async function controllerOver(t, objects) {
  const options = { placement: BY_ROOM, spec: { ...FOUR_CORES, ...armed() } };
  const { namespace, bindings, via } = await fleetWith(t, objects, options);
  await playKarmada(t, plane, namespace, { unhealthy: new Set(['web@member1']) });
  const controller = plane.start(`failover run -n ${namespace} --lease-namespace ${namespace}`, {
    ...via,
    env: { KUBECTL_KARMADA_ESTIMATOR: 'true' },
  });
  t.after(() => {
    controller.interrupt();
    return controller.done;
  });
  return { controller, web: bindings[0] };
}

test('the controller does not evict to where estimators find no room', async (t) => {
  const { controller, web } = await controllerOver(t, [...ROOMY, ...TAKEN]);
  await controller.sees(/NowhereToRun: .*room for 0 of 6/);
  assert.equal((await plane.get(web)).spec.gracefulEvictionTasks, undefined);
});

test('the controller says which nodes it cannot read, once, and still evicts', async (t) => {
  const { controller } = await controllerOver(t, ROOMY);
  await controller.sees(/evicting from member1/);
  assert.equal(controller.output().match(/the nodes of member2 cannot be read/g).length, 1);
});
