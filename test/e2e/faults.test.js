import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sharedControlPlane } from '../support/control-plane.js';
import { keptOn, playKarmada } from '../support/karmada.js';
import { binding, dependency, sharesOf } from '../support/objects.js';
import { answer, startProxy } from '../support/proxy.js';

const plane = sharedControlPlane({
  members: ['member1', 'member2'],
});

const MOST_RUNS = 12;
const refusal = (code) => (response) =>
  answer(response, code, { kind: 'Status', code }, { 'retry-after': '0' });

/** Each strikes the first try of every write, unless it says that it strikes them all. */
const FAULTS = {
  429: { strike: refusal(429) },
  503: { strike: refusal(503) },
  'a reset before the write': { strike: (response) => response.destroy() },
  'a reset after the write': {
    strike: (response, forward) => forward().then(() => response.destroy()),
  },
  'a stalled reply': { strike: (_response, forward) => forward() },
  'a stop after each write': {
    strikesAll: true,
    strike: (_response, forward, stop) => forward().then(stop),
  },
};

/** Repeats the command, as its user would, until it succeeds. */
async function underFault(t, { strike, strikesAll }, line, namespace) {
  let running;
  let writes = 0;
  const proxy = await startProxy(t, plane, async ({ method }, response, forward) => {
    if (method === 'GET') return false;
    writes += 1;
    if (!strikesAll && writes % 2 === 0) return false;
    await strike(response, forward, () => running.interrupt());
    return true;
  });
  let result;
  for (let runs = 0; runs < MOST_RUNS && result?.code !== 0; runs += 1) {
    running = plane.start(`${line} --request-timeout 1s`, { namespace, cluster: proxy.cluster });
    result = await running.done;
    assert.doesNotMatch(result.stderr, /internal error/);
  }
  assert.equal(result.code, 0, result.stderr);
  assert.ok(writes > 0);
}

for (const [name, fault] of Object.entries(FAULTS)) {
  test(`an eviction ends with one task and its claim kept, under ${name}`, async (t) => {
    const namespace = await plane.newNamespace();
    const web = await plane.create(binding('web', { namespace }));
    const claim = await plane.create(dependency('PersistentVolumeClaim', 'data', web));
    await playKarmada(t, plane, namespace, { syncsWorks: true });
    await underFault(t, fault, 'failover evict deploy web --cluster member1', namespace);

    const { spec } = await plane.get(web);
    assert.deepEqual(sharesOf(spec.clusters), { member2: 6 });
    assert.deepEqual(
      spec.gracefulEvictionTasks.map(({ fromCluster }) => fromCluster),
      ['member1'],
    );
    assert.ok(keptOn(await plane.get(claim)).includes('member1'));
  });

  test(`a bulk rebalance moves every workload, under ${name}`, async (t) => {
    const namespace = await plane.newNamespace();
    const bindings = await Promise.all(
      ['api', 'web'].map((each) => plane.create(binding(each, { namespace }))),
    );
    await playKarmada(t, plane, namespace);
    await underFault(t, fault, 'rebalance --all --yes --batch 1', namespace);

    for (const each of bindings) {
      assert.deepEqual(sharesOf((await plane.get(each)).spec.clusters), { member1: 3, member2: 3 });
    }
  });
}
