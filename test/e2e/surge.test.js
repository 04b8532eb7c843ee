// `rebalance --surge` and `failover restore` on a real API server. test/lab/ shows that nothing dips.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sharedControlPlane } from '../support/control-plane.js';
import { installController, startController } from '../support/deploy.js';
import { FAULTS, startFaultyProxy } from '../support/faults.js';
import { keptOn, playKarmada } from '../support/karmada.js';
import {
  binding,
  cluster,
  dependency,
  EVENLY,
  PACKED,
  sharesOf,
  weighted,
} from '../support/objects.js';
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

const SURGE = 'rebalance deploy web --surge';
const EVICT = 'failover evict deploy web --cluster member1';
const RESTORE = 'failover restore --cluster member1 --yes';
const TO_MEMBER2 = { placement: weighted({ member2: 1 }) };
const IN_GROUPS = {
  placement: {
    ...EVENLY,
    clusterAffinities: ['member1', 'member2'].map((name) => ({
      affinityName: name,
      clusterNames: [name],
    })),
  },
  status: { schedulerObservingAffinityName: 'member1' },
};
const MOST_RUNS = 20;

async function running(t, options, kind = 'ConfigMap') {
  const namespace = await plane.newNamespace();
  const web = await plane.create(binding('web', { namespace, ...options }));
  const follower = await plane.create(dependency(kind, 'follower', web));
  const karmada = await playKarmada(t, plane, namespace, { syncsWorks: true });
  const workOn = async (member) => {
    const works = await plane.list('work.karmada.io/v1alpha1', 'Work', `karmada-es-${member}`);
    return works.find(({ metadata }) =>
      Object.values(metadata.labels)[0].startsWith(`${namespace}.`),
    )?.metadata.uid;
  };
  const ours = ({ metadata }) =>
    Object.keys(metadata.annotations).filter((key) => key.includes('kubectl-karmada'));
  async function state() {
    const [current, followerNow] = await Promise.all([plane.get(web), plane.get(follower)]);
    const { clusters, requiredBy = [], suspension } = current.spec;
    return {
      on: sharesOf(clusters),
      requiredBy,
      suspension,
      records: [...ours(current), ...ours(followerNow)],
    };
  }
  const run = (line, more) => plane.run(line, { namespace, ...more });
  return { namespace, web, follower, karmada, workOn, state, run };
}

const settledOn = (on, more) => ({
  on,
  requiredBy: [],
  suspension: undefined,
  records: [],
  ...more,
});

/** Puts the deadline of its open move in the past. */
async function expire(web) {
  const key = 'kubectl-karmada.io/surge';
  const record = JSON.parse((await plane.get(web)).metadata.annotations[key]);
  const overdue = JSON.stringify({ ...record, deadline: '2024-01-01T00:00:00Z' });
  await plane.patch(web, { metadata: { annotations: { [key]: overdue } } });
}

/** Kills the command after each of its writes, until a run has nothing left to write. */
async function withKills(t, line, namespace) {
  const proxy = await startFaultyProxy(t, plane, FAULTS['a kill after each write']);
  for (let runs = 0; runs < MOST_RUNS; runs += 1) {
    const before = proxy.strikes;
    const result = await proxy.start(line, { namespace }).done;
    if (proxy.strikes === before) return { ...result, kills: proxy.strikes };
  }
  assert.fail(`${line} never came to an end`);
}

test("a surge holds the old copy until the new one serves, and keeps the user's suspension", async (t) => {
  const suspension = { dispatchingOnClusters: { clusterNames: ['elsewhere'] } };
  const { run, karmada, workOn, state, follower } = await running(t, {
    ...TO_MEMBER2,
    spec: { suspension },
  });
  const original = await workOn('member1');
  karmada.unhealthy.add('web@member2');
  const surging = run(SURGE);
  await eventually(() => workOn('member2'));
  assert.equal(await workOn('member1'), original);
  assert.ok(keptOn(await plane.get(follower)).includes('member1'));
  assert.match((await run('failover status')).stdout, /Open move: a surge, from member1=6/);

  karmada.unhealthy.clear();
  const { code, stderr } = await surging;
  assert.equal(code, 0, stderr);
  assert.deepEqual(await state(), settledOn({ member2: 6 }, { suspension }));
});

test('a surge whose new replicas do not serve goes back to the very same copy', async (t) => {
  const { run, karmada, workOn, state } = await running(t, TO_MEMBER2);
  const original = await workOn('member1');
  karmada.unhealthy.add('web@member2');
  assertFails(await run(`${SURGE} --timeout 2s`), /went back to its old placement/);
  assert.deepEqual([await state(), await workOn('member1')], [settledOn({ member1: 6 }), original]);
});

test('going back withdraws a trigger that the scheduler has not answered', async (t) => {
  const { run, karmada, web, state } = await running(t, TO_MEMBER2);
  karmada.schedules = false;
  assertFails(await run(`${SURGE} --timeout 2s`), /went back to its old placement/);
  assert.equal((await plane.get(web)).spec.rescheduleTriggeredAt, undefined);
  assert.deepEqual(await state(), settledOn({ member1: 6 }));
});

test('a surge that is killed after every write is finished by the same command', async (t) => {
  const { namespace, state, karmada } = await running(t, TO_MEMBER2);
  const { code, stderr, kills } = await withKills(
    t,
    'rebalance deploy --all --surge --yes',
    namespace,
  );
  assert.deepEqual([code, karmada.scheduled], [0, ['web']], stderr);
  assert.ok(kills >= 5, `only ${kills} kills`);
  assert.deepEqual(await state(), settledOn({ member2: 6 }));
});

for (const [settler, settle] of [
  ['release --all', (_t, { run }) => run('failover release --all --yes')],
  [
    'the controller',
    (t, { namespace }) =>
      startController(t, plane, `failover run -n ${namespace}`, { user }).sees(/MoveReverted/),
  ],
]) {
  test(`${settler} settles a surge that was left open, once its deadline has passed`, async (t) => {
    const setup = await running(t, TO_MEMBER2);
    const { namespace, web, karmada, workOn, state, run } = setup;
    karmada.unhealthy.add('web@member2');
    const surging = plane.start(`${SURGE} --timeout 1h`, { namespace });
    await eventually(() => workOn('member2'));
    surging.interrupt();
    await surging.done;
    assertFails(await run('failover release deploy web'), /its move is open/);

    await expire(web);
    await settle(t, setup);
    await eventually(async () => (await state()).records.length === 0);
    assert.deepEqual(await state(), settledOn({ member1: 6 }));
  });
}

test('a restore brings an Aggregated workload back, and keeps the claim that it leaves', async (t) => {
  const { run, state, follower } = await running(t, { placement: PACKED }, 'PersistentVolumeClaim');
  t.after(() => plane.patch(cluster('member1'), { spec: { taints: null } }));
  const drain = await run('failover evict --all --cluster member1 --cordon --yes');
  assert.match(drain.stderr, /What remains on member1.*\n.*follower \(kept by a pin\)/);
  assertFails(await run(RESTORE), /member1 is cordoned/);

  const { code, stderr } = await run(`${RESTORE} --uncordon`);
  assert.equal(code, 0, stderr);
  assert.match(stderr, /meets its old volume on member1 again/);
  assert.deepEqual(
    await state(),
    settledOn({ member1: 6 }, { records: ['pin.kubectl-karmada.io/member2'] }),
  );
  assert.deepEqual(keptOn(await plane.get(follower)).sort(), ['member1', 'member2']);
});

test('a restore that is killed after every write puts the affinity group back too', async (t) => {
  const { namespace, web, run, state } = await running(t, IN_GROUPS);
  await run(EVICT);
  const groupNow = async () => (await plane.get(web)).status.schedulerObservingAffinityName;
  assert.equal(await groupNow(), 'member2');
  const proxy = await startFaultyProxy(t, plane, {
    ...FAULTS['a kill after each write'],
    chooses: ({ method, url }) => method !== 'GET' && !url.includes('dryRun'),
  });
  await eventually(async () => (await proxy.start(RESTORE, { namespace }).done).code === 0);
  assert.deepEqual([await state(), await groupNow()], [settledOn({ member1: 6 }), 'member1']);
});

test('a surge that ends after its going back was cut short puts the group right', async (t) => {
  const { web, run, karmada, state, workOn } = await running(t, IN_GROUPS);
  await run(EVICT);
  await eventually(async () => !(await workOn('member1')));
  karmada.unhealthy.add('web@member1');
  const restoring = run(RESTORE);
  await eventually(() => workOn('member1'));
  await plane.setStatus(web, { schedulerObservingAffinityName: 'member2' });
  karmada.unhealthy.clear();
  const { code, stderr } = await restoring;
  assert.equal(code, 0, stderr);
  const { status } = await plane.get(web);
  assert.equal(status.schedulerObservingAffinityName, 'member1');
  assert.deepEqual(await state(), settledOn({ member1: 6 }));
});

test('a restore that goes back renews the quarantine', async (t) => {
  const { run, karmada, web, workOn } = await running(t, { placement: PACKED });
  await run(EVICT);
  const replacement = await workOn('member2');
  karmada.unhealthy.add('web@member1');
  assertFails(await run(`${RESTORE} --timeout 2s`), /went back to its old placement/);
  assert.deepEqual(
    [sharesOf((await plane.get(web)).spec.clusters), await workOn('member2')],
    [{ member2: 6 }, replacement],
  );
  assert.match((await run('failover status')).stdout, /member1 Quarantined/);
});

test('a restore undoes an eviction whose old copy still runs', async (t) => {
  const { run, workOn, state } = await running(t, { placement: PACKED });
  const original = await workOn('member1');
  await run(`${EVICT} --purge-mode Never`);
  assert.equal((await run(RESTORE)).code, 0);
  assert.deepEqual([await state(), await workOn('member1')], [settledOn({ member1: 6 }), original]);
});

test('under its own RBAC the controller restores a workload, group and all', async (t) => {
  const { namespace, run, state } = await running(t, IN_GROUPS);
  await run(EVICT);
  const controller = startController(t, plane, `failover run -n ${namespace} --restore-after 1s`, {
    user,
  });
  await controller.sees(/Restoring[^]*MoveFinished/);
  await eventually(async () => (await state()).records.length === 0);
  assert.deepEqual(await state(), settledOn({ member1: 6 }));
  assert.doesNotMatch(controller.output(), /error|forbidden/);
});

test('release --all makes as many lists for five workloads as for one', async (t) => {
  async function listsFor(count) {
    const namespace = await plane.newNamespace();
    for (let index = 0; index < count; index += 1) {
      const web = await plane.create(binding(`web${index}`, { namespace }));
      await plane.create(dependency('ConfigMap', `settings${index}`, web));
    }
    await playKarmada(t, plane, namespace, { syncsWorks: true });
    await plane.run('failover evict --all --cluster member1 --purge-mode Never --yes', {
      namespace,
    });
    const { cluster: proxied, requests } = await startProxy(t, plane);
    const { code, stdout } = await plane.run('failover release --all --yes --force', {
      namespace,
      cluster: proxied,
    });
    assert.deepEqual([code, stdout.match(/released/g).length], [0, count]);
    return requests.filter(({ url }) => /\/(resourcebindings|works|clusters)(\?|$)/.test(url))
      .length;
  }
  assert.equal(await listsFor(5), await listsFor(1));
});

test('a restore does not go back into a quarantine that would leave no cluster to fit', async (t) => {
  const { run, karmada, web, workOn, state } = await running(t, { placement: PACKED });
  await run(EVICT);
  karmada.unhealthy.add('web@member1');
  const restoring = plane.start(`${RESTORE} --timeout 1h`, { namespace: web.metadata.namespace });
  await eventually(() => workOn('member1'));
  restoring.interrupt();
  await restoring.done;
  const placement = { ...PACKED, clusterAffinity: { clusterNames: ['member1'] } };
  const applied = { 'policy.karmada.io/applied-placement': JSON.stringify(placement) };
  await plane.patch(web, { metadata: { annotations: applied }, spec: { placement } });
  await expire(web);
  assertFails(
    await run(RESTORE),
    /cannot go back, as with member1 in quarantine, no cluster would fit it/,
  );
  assert.deepEqual([(await state()).on, Boolean(await workOn('member2'))], [{ member1: 6 }, true]);
});

test('evicting the broken copy of an open surge takes the surge over', async (t) => {
  const { run, karmada, namespace, workOn, state } = await running(t, {});
  karmada.unhealthy.add('web@member2');
  const original = await workOn('member1');
  const surging = plane.start(`${SURGE} --timeout 1h`, { namespace });
  await eventually(async () => /member2 +Unhealthy/.test((await run('failover status')).stdout));
  surging.interrupt();
  await surging.done;
  const { code, stderr } = await run('failover evict deploy web --cluster member2');
  assert.equal(code, 0, stderr);
  const quarantined = settledOn(
    { member1: 6 },
    { records: ['eviction.kubectl-karmada.io/member2'] },
  );
  await run('failover release --all --cluster member1 --yes');
  assert.deepEqual([await state(), await workOn('member1')], [quarantined, original]);
});

test('a server that fails to list overrides stops no eviction', async (t) => {
  const { run, state } = await running(t);
  const proxy = await startProxy(t, plane, ({ url }, response) => {
    return url.includes('overridepolicies') && answer(response, 500, { message: 'etcd is slow' });
  });
  const { code, stderr } = await run(EVICT, { cluster: proxy.cluster });
  assert.equal(code, 0, stderr);
  assert.match(stderr, /overrides are left out: .*etcd is slow/);
  assert.deepEqual(Object.keys((await state()).on), ['member2']);
});
