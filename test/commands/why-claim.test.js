// The top of `why`: the verdict, the claim and the overrides.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { onFleet } from '../support/fleet.js';
import { binding, cluster } from '../support/objects.js';
import { clusterWide, on, override, patch, policy } from '../support/plans.js';
import { BOTH, mixedFleet, running, WEB, WEB_POLICY } from '../support/running.js';

const { objects: MIXED } = await mixedFleet();

test('it begins with the verdict and the problems, and goes on to claim, overrides and placement', async () => {
  const { code, stdout } = await onFleet('why deploy/web', MIXED);
  assert.equal(code, 0);
  assert.match(
    stdout,
    /^✗ Deployment default\/web is Failed \(ApplyFailed on member2\).*\n.*already exists/,
  );
  assert.deepEqual(stdout.match(/^\w+$/gm).slice(0, 3), ['Claim', 'Overrides', 'Placement']);
  assert.match(stdout, /member1:\n +✓ OverridePolicy default\/mirror, rule 1 changes .*\.image\n/);
  assert.match(stdout, /member2: none/);
});

test("a refusal is passed on from the binding's word alone", async () => {
  const report = { clusterName: 'member1', health: 'Unknown', appliedMessage: 'already exists' };
  const web = binding('web', { status: { aggregatedStatus: [report] } });
  const { stdout } = await onFleet('why deploy/web', [cluster('member1'), web]);
  assert.match(stdout, /^.* is Failed.*\n.*member1 fails to apply it: already exists/);
});

test('an override that fails is named, with its cluster', async () => {
  const bad = override('bad', [WEB], patch('remove', '/spec/no'), { clusterNames: ['member2'] });
  const { objects } = await running([WEB, WEB_POLICY, bad]);
  const { stdout } = await onFleet('why deploy/web', objects);
  assert.match(stdout, /Overrides\n +member2:\n +✗ OverridePolicy default\/bad.*\/spec\/no/);
});

const rival = (spec) => policy('zoo', [WEB], on('member3'), spec);
const BY_KIND = { resourceSelectors: [{ apiVersion: 'apps/v1', kind: 'Deployment' }] };

for (const [title, [other, cause]] of Object.entries({
  'a lower priority': [rival({ priority: -1 }), /loses: its priority, -1, is below 0/],
  'a broader selector': [rival(BY_KIND), /loses: it selects by kind, and name counts for more/],
  'a wider scope': [clusterWide(rival({ priority: 9 })), /loses: a policy of the namespace comes/],
  'a later name': [rival(), /loses: they tie, and its name sorts later/],
  'coming late': [
    rival({ priority: 7 }),
    /higher priority, 7, but a claim sticks unless preemption/,
  ],
  'a gate': [rival({ priority: 7, preemption: 'Always' }), /PropagationPolicyPreemption/],
})) {
  test(`a policy that matches too is said to lose by ${title}`, async () => {
    const scene = await running();
    scene.add(other);
    const { stdout } = await onFleet('why deploy/web', scene.objects);
    const [, loser] = /default\/web holds it.*\n.*zoo matches too(.*)/.exec(stdout) ?? [];
    assert.match(loser ?? stdout, cause);
  });
}

test('without a claim it gives the nearest misses, and no unrelated policy', async () => {
  const selecting = (name, selector) =>
    policy(name, [], BOTH, {
      resourceSelectors: [{ ...BY_KIND.resourceSelectors[0], ...selector }],
    });
  const { objects } = await running([
    WEB,
    selecting('by-name', { name: 'wbe' }),
    selecting('by-label', { labelSelector: { matchLabels: { app: 'shop' } } }),
    selecting('unrelated', { name: 'database' }),
  ]);
  const { code, stdout } = await onFleet('why deploy/web', objects);
  assert.equal(code, 0);
  assert.match(stdout, /Claim\n.*by-name selects the name wbe\n.*by-label .*app=shop.*app=web\n$/);
});

test('what has no binding is in the table, and in JSON beside the items', async () => {
  assert.match((await onFleet('why --all', MIXED)).stdout, /default\/lost +nowhere .* NoPolicy/);
  const { items, unbound } = JSON.parse((await onFleet('why --all -o json', MIXED)).stdout);
  const states = (all) => all.map(({ workload, state }) => `${workload.name} ${state}`);
  assert.deepEqual(states(items), ['api Ready', 'web Failed']);
  assert.deepEqual(states(unbound), ['lost NotPropagated']);
});

test("an old binding's policy is read from its labels", async () => {
  const labels = {
    'propagationpolicy.karmada.io/name': 'halves',
    'propagationpolicy.karmada.io/namespace': 'default',
  };
  const fleet = [cluster('member1'), binding('web', { metadata: { labels } })];
  const { stdout } = await onFleet('why deploy/web --karmada-version v1.7.0', fleet);
  assert.match(stdout, /PropagationPolicy default\/halves holds it/);
  assert.doesNotMatch(stdout, /NoPolicy|not propagated/);
});
