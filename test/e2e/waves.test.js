import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sharedControlPlane } from '../support/control-plane.js';
import { playKarmada } from '../support/karmada.js';
import {
  binding,
  BY_ROOM,
  cluster,
  EVENLY,
  ONE_CORE_EACH,
  sharesOf,
  weighted,
  targets,
} from '../support/objects.js';
import { assertFails } from '../support/rules.js';
import { eventually } from '../support/run.js';

const plane = sharedControlPlane({
  prepare: () =>
    Promise.all(['member1', 'member2'].map((name) => plane.create(cluster(name, { cores: 30 })))),
});

async function lopsided(t, names, options) {
  const namespace = await plane.newNamespace();
  const bindings = {};
  for (const name of names) {
    bindings[name] = await plane.create(binding(name, { namespace, ...options }));
  }
  const where = async (name) => sharesOf((await plane.get(bindings[name])).spec.clusters);
  return { namespace, bindings, where, karmada: await playKarmada(t, plane, namespace) };
}

const EVEN = { member1: 3, member2: 3 };

test('off a terminal, a bulk run needs --yes', async (t) => {
  const { namespace, where } = await lopsided(t, ['a']);
  assertFails(await plane.run('rebalance --all', { namespace }), /need --yes; nothing was changed/);
  assert.deepEqual(await where('a'), { member1: 6 });
});

test('the next wave waits for health, and a failure stops the run unless --keep-going', async (t) => {
  const { namespace, karmada, where } = await lopsided(t, ['a', 'b']);
  karmada.unhealthy.add('a');
  const line = 'rebalance --all --yes --batch 1 --timeout 4s';
  assertFails(
    await plane.run(line, { namespace }),
    /a is not healthy after 4s/,
    /Stopped with 1 workload to go/,
  );
  assert.deepEqual([await where('a'), await where('b')], [EVEN, { member1: 6 }]);

  karmada.unhealthy.clear();
  const going = await lopsided(t, ['a', 'b']);
  going.karmada.unhealthy.add('a');
  const { code, stdout } = await plane.run(`${line} --keep-going`, { namespace: going.namespace });
  assert.deepEqual([code, stdout.match(/successfully/g).length], [1, 2]);
});

test('an interrupted run carries on, moves nothing twice, and leaves no mark', async (t) => {
  const options = { placement: BY_ROOM, spec: ONE_CORE_EACH };
  const { namespace, karmada, bindings } = await lopsided(t, ['a', 'b'], options);
  karmada.unhealthy.add('a');
  const first = plane.start('rebalance --all --yes', { namespace });
  await first.sees(/a: member1=6 ->/);
  first.interrupt();
  assert.equal((await first.done).code, 130);

  // With more room elsewhere, a second rebalance would move `a` again.
  await plane.setStatus(cluster('member2'), { resourceSummary: { allocatable: { cpu: '300' } } });
  t.after(() =>
    plane.setStatus(cluster('member2'), { resourceSummary: { allocatable: { cpu: '30' } } }),
  );
  const second = plane.start('rebalance --all --yes', { namespace });
  await second.sees(/Skipped 1: an interrupted run/);
  karmada.unhealthy.clear();
  assert.equal((await second.done).code, 0);
  assert.deepEqual(karmada.scheduled, ['a', 'b']);
  for (const each of Object.values(bindings)) {
    assert.deepEqual((await plane.get(each)).metadata.annotations, each.metadata.annotations);
  }
});

test('a workload whose plan has become worse is left out', async (t) => {
  const { namespace, bindings, where } = await lopsided(t, ['a', 'b']);
  const command = plane.start('rebalance --all', { namespace, terminal: { columns: 100 } });
  await command.sees(/Rebalance 2 of 2 workloads\?/);
  const placement = {
    ...EVENLY,
    clusterAffinity: { labelSelector: { matchLabels: { gone: 'yes' } } },
  };
  const annotations = { 'policy.karmada.io/applied-placement': JSON.stringify(placement) };
  await plane.patch(bindings.a, { metadata: { annotations }, spec: { placement } });
  await command.press('y');
  assertFails(await command.done, /a is left out, because its plan is now worse:[^]*nowhere/);
  assert.deepEqual([await where('a'), await where('b')], [{ member1: 6 }, EVEN]);
});

test('on a terminal, workloads can be unticked', async (t) => {
  const { namespace, where } = await lopsided(t, ['a', 'b']);
  const command = plane.start('rebalance --all', { namespace, terminal: { columns: 60 } });
  await command.press('j ');
  await command.sees(/Rebalance 1 of 2/);
  await command.press('y');
  assert.equal((await command.done).code, 0);
  assert.match(command.output(), /\/b is left out,\s+since\s+it\s+was\s+not\s+ticked/);
  assert.doesNotMatch(command.output(), /\/a is left out/);
  assert.deepEqual([await where('a'), await where('b')], [EVEN, { member1: 6 }]);
});

test('the report says where the outcome differs from the prediction', async (t) => {
  const { namespace, karmada } = await lopsided(t, ['a']);
  karmada.override = targets({ member1: 5, member2: 1 });
  const { stdout, stderr } = await plane.run('rebalance deploy a -o json', { namespace });
  assert.match(
    stderr,
    /-> member1=5, member2=1 \(differs from the prediction: member1=3, member2=3\)/,
  );
  const [{ result, actual, after }] = JSON.parse(stdout).items;
  assert.deepEqual([result, actual, sharesOf(after)], ['done', karmada.override, EVEN]);
});

test('a workload with nowhere to go survives, unless forced', async (t) => {
  const placement = { ...EVENLY, clusterAffinity: { clusterNames: ['gone'] } };
  const { namespace, where } = await lopsided(t, ['a'], { placement });
  assertFails(await plane.run('rebalance deploy a', { namespace }), /nowhere to run/);
  assert.deepEqual(await where('a'), { member1: 6 });
  assertFails(await plane.run('rebalance deploy a --force', { namespace }), /NoClusterFit/);
  assert.deepEqual(await where('a'), {});
});

test('without leave to list clusters there is no preview; a rebalancer needs no patch', async (t) => {
  const { namespace, where } = await lopsided(t, ['a']);
  await plane.allow('operator', [
    { apiGroups: ['work.karmada.io'], resources: ['resourcebindings'], verbs: ['get'] },
    { apiGroups: ['apps.karmada.io'], resources: ['workloadrebalancers'], verbs: ['create'] },
  ]);
  const asOperator = (flags) =>
    plane.run(`rebalance deploy a --via rebalancer ${flags}`, {
      namespace,
      user: { token: 'operator' },
    });
  assertFails(await asOperator(''), /there is no preview/, /--force/);
  const { code, stderr } = await asOperator('--force');
  assert.equal(code, 0, stderr);
  await eventually(async () => (await where('a')).member2 === 3);
  const [rebalancer] = await plane.list('apps.karmada.io/v1alpha1', 'WorkloadRebalancer');
  assert.ok(rebalancer.spec.ttlSecondsAfterFinished > 0);
});

test('a resumed run waits for what has left its selection, and for pending triggers', async (t) => {
  const { namespace, karmada, where } = await lopsided(t, ['a', 'b'], {
    placement: weighted({ member2: 1 }),
  });
  const rebalance = (flags = '') =>
    plane.run(`rebalance --all --cluster member1 --batch 1 --yes --timeout 3s ${flags}`, {
      namespace,
    });
  karmada.schedules = false;
  assertFails(await rebalance(), /a was not scheduled/);
  assert.match((await rebalance('--dry-run')).stdout, /interrupted run.*\n +Deployment .*\/a\n/);
  Object.assign(karmada, { schedules: true, unhealthy: new Set(['a']) });
  await eventually(async () => (await where('a')).member2);
  assertFails(await rebalance(), /a is not healthy/);
  assert.deepEqual(await where('b'), { member1: 6 });
});
