import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load } from 'js-yaml';
import { sharedControlPlane } from '../support/control-plane.js';
import { replacing } from '../support/editor.js';
import { FAULTS, startFaultyProxy } from '../support/faults.js';
import { keptOn, playKarmada } from '../support/karmada.js';
import { binding, cluster, dependency, sharesOf } from '../support/objects.js';
import { customization } from '../support/rules.js';
import { directoryWith } from '../support/run.js';

const plane = sharedControlPlane({ members: ['member1', 'member2'] });

const MOST_RUNS = 20;

/** Gives a function that repeats a command, as its user would, until it succeeds. */
async function persisting(t, fault, options) {
  const proxy = await startFaultyProxy(t, plane, fault);
  return async (line) => {
    const strikesBefore = proxy.strikes;
    let result;
    for (let runs = 0; runs < MOST_RUNS && result?.code !== 0; runs += 1) {
      result = await proxy.start(line, options).done;
      assert.doesNotMatch(result.stderr, /internal error/);
    }
    assert.equal(result.code, 0, result.stderr);
    assert.ok(proxy.strikes > strikesBefore, `no fault struck ${line}`);
  };
}

async function withDependencies(t) {
  const namespace = await plane.newNamespace();
  const web = await plane.create(binding('web', { namespace }));
  const settings = await plane.create(dependency('ConfigMap', 'settings', web));
  const claim = await plane.create(dependency('PersistentVolumeClaim', 'data', web));
  await playKarmada(t, plane, namespace, { syncsWorks: true });
  async function state() {
    const [{ spec }, ...dependencies] = await Promise.all(
      [web, settings, claim].map((each) => plane.get(each)),
    );
    const pinned = ({ metadata }) =>
      Object.keys(metadata.annotations).flatMap((key) => /^pin\..*\/(.*)/.exec(key)?.[1] ?? []);
    return {
      on: sharesOf(spec.clusters),
      tasks: (spec.gracefulEvictionTasks ?? []).map(({ fromCluster }) => fromCluster),
      pinnedSettings: pinned(dependencies[0]),
      keepsData: keptOn(dependencies[1]).includes('member1'),
    };
  }
  return { namespace, state };
}

for (const [name, fault] of Object.entries(FAULTS)) {
  test(`evict and release lose no data under ${name}`, async (t) => {
    const { namespace, state } = await withDependencies(t);
    t.after(() => plane.patch(cluster('member1'), { spec: { taints: null } }));
    const evicted = { on: { member2: 6 }, pinnedSettings: [], keepsData: true };

    const evict = await persisting(t, fault, { namespace });
    await evict('failover evict deploy web --cluster member1 --cordon');
    assert.deepEqual(await state(), { ...evicted, tasks: ['member1'] });
    assert.equal((await plane.get(cluster('member1'))).spec.taints.length, 1);

    const release = await persisting(t, fault, { namespace });
    await release('failover release --all --yes');
    assert.deepEqual(await state(), { ...evicted, tasks: [] });
  });

  test(`undo leaves no task and no needless pin under ${name}`, async (t) => {
    const { namespace, state } = await withDependencies(t);
    await plane.run('failover evict deploy web --cluster member1 --purge-mode Never', {
      namespace,
    });
    assert.deepEqual((await state()).pinnedSettings, ['member1']);

    const undo = await persisting(t, fault, { namespace });
    await undo('failover undo --all --yes');
    assert.deepEqual(await state(), {
      on: { member1: 6 },
      tasks: [],
      pinnedSettings: [],
      keepsData: true,
    });
  });

  for (const route of ['patch', 'rebalancer']) {
    test(`rebalance --via ${route} moves each workload once under ${name}`, async (t) => {
      const namespace = await plane.newNamespace();
      const bindings = await Promise.all(
        ['api', 'web'].map((each) => plane.create(binding(each, { namespace }))),
      );
      const karmada = await playKarmada(t, plane, namespace);
      const rebalance = await persisting(t, fault, { namespace });
      await rebalance(`rebalance --all --yes --via ${route}`);

      assert.deepEqual(karmada.scheduled.sort(), ['api', 'web']);
      for (const each of bindings) {
        const { spec, metadata } = await plane.get(each);
        assert.deepEqual(sharesOf(spec.clusters), { member1: 3, member2: 3 });
        assert.deepEqual(metadata.annotations, each.metadata.annotations);
      }
    });
  }

  test(`--edit saves once under ${name}`, async (t) => {
    const script = 'function InterpretHealth(obj) return false end';
    const stored = await plane.create(load(customization({ healthInterpretation: script })));
    t.after(() => plane.delete(stored));
    const KUBE_EDITOR = replacing('return false', 'return true', '');
    const env = { KUBE_EDITOR, PATH: process.env.PATH, TMPDIR: directoryWith() };
    const edit = await persisting(t, fault, { env });
    await edit('interpret kiosk --edit');

    const { spec, metadata } = await plane.get(stored);
    assert.match(spec.customizations.healthInterpretation.luaScript, /return true/);
    assert.equal(metadata.generation, 2);
  });
}
