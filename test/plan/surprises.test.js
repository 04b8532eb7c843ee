import assert from 'node:assert/strict';
import { test } from 'node:test';
import { EVENLY, sharesOf } from '../support/objects.js';
import {
  actionsOf,
  customization,
  itemNamed,
  MEMBERS,
  object,
  on,
  override,
  patch,
  planOf,
  policy,
  reasonsOf,
  selectorOf,
  withChange,
  workload,
} from '../support/plans.js';

const web = workload('web', { labels: { tier: 'front' } });
const main = policy('main', [web], on('member1'));
const given = [web, main];

const selecting = (selector) =>
  policy('other', [], on('member2'), { resourceSelectors: [{ ...selectorOf(web), ...selector }] });
const byLabel = selecting({ name: undefined, labelSelector: { matchLabels: { tier: 'front' } } });
const rival = (spec) => policy('rival', [web], on('member1', 'member2'), { priority: 5, ...spec });
const lazy = (placement) => policy('main', [web], placement, { activationPreference: 'Lazy' });
const forProd = override('prod', [web], patch('add', '/spec/paused', true), {
  labelSelector: { matchLabels: { env: 'prod' } },
});
const relabelled = { ...MEMBERS[0], metadata: { name: 'member1', labels: { env: 'test' } } };
const HEALTH = { healthInterpretation: 'function InterpretHealth(o) return true end' };

/** What is done, the reason, and its message with its hint. */
const SURPRISES = [
  [
    'a mistyped name',
    { given, apply: [selecting({ name: 'wbe' })] },
    'SelectsNothing',
    /selects nothing; the nearest is Deployment default\/web/,
  ],
  [
    'a mistyped kind',
    { given, apply: [selecting({ kind: 'Deploymnet' })] },
    'SelectsNothing',
    /nearest is Deployment default\/web/,
  ],
  [
    'an old apiVersion',
    { given, apply: [selecting({ apiVersion: 'extensions/v1beta1' })] },
    'SelectsNothing',
    /nearest is Deployment default\/web/,
  ],
  [
    'one idle selector of two',
    { given, apply: [policy('main', [web, workload('cart')], on('member1'))] },
    'SelectsNothing',
    /selects Deployment cart, which does not exist/,
  ],
  [
    'an idle override',
    { given, apply: [override('eu', [workload('wbe')], {})] },
    'SelectsNothing',
    /OverridePolicy default\/eu selects nothing/,
  ],
  [
    'one mistyped cluster of two',
    { given, apply: [policy('main', [web], on('member1', 'membr2'))] },
    'UnknownCluster',
    /membr2, which does not exist; did you mean .*member2/,
  ],
  [
    'a better policy',
    { given, apply: [rival()] },
    'StandingClaim',
    /rival does not get Deployment default\/web, which PropagationPolicy default\/main has/,
  ],
  [
    'preemption without its gate',
    { given, apply: [rival({ preemption: 'Always' })] },
    'StandingClaim',
    /--feature-gates PropagationPolicyPreemption=true/,
  ],
  [
    'deleting the policy',
    { given, remove: [main] },
    'Frozen',
    /main releases it, and no other policy matches/,
  ],
  [
    'dropping the label that is selected',
    { given: [web, byLabel], apply: [workload('web', { labels: { tier: 'back' } })] },
    'Frozen',
    /other no longer matches and keeps its claim/,
  ],
  [
    'a workload without a policy',
    { given, apply: [workload('cart')] },
    'NotPropagated',
    /cart .* no policy matches/,
  ],
  [
    'a reserved namespace',
    { apply: [workload('dns', { metadata: { namespace: 'kube-system' } })] },
    'NotPropagated',
    /skips the namespace kube-system/,
  ],
  [
    'a missing dependent override',
    { apply: [web, policy('main', [web], {}, { dependentOverrides: ['eu'] })] },
    'MissingOverride',
    /waits for the override eu/,
  ],
  [
    'a Lazy edit',
    { given, apply: [lazy(on('member1', 'member2'))] },
    'Lazy',
    /main is Lazy, so the change waits for Deployment default\/web/,
  ],
  [
    "a Cluster's new label",
    { given: [...given, forProd], apply: [relabelled] },
    'StaleOverride',
    /web would keep the old overrides/,
  ],
  [
    'a customization',
    { given, apply: [customization('health', web, HEALTH)] },
    'WakesNothing',
    /rules diff/,
  ],
  [
    'a Cluster without a status',
    {
      given,
      apply: [object(relabelled.apiVersion, 'Cluster', 'new', { spec: { syncMode: 'Push' } })],
    },
    'NotModelled',
    /--add-cluster/,
  ],
  [
    'a quota',
    { given, apply: [object(main.apiVersion, 'FederatedResourceQuota', 'cap')] },
    'NotModelled',
    /not in this plan/,
  ],
  [
    'a cluster that joins',
    { given: [web, policy('main', [web], EVENLY)], flags: '--add-cluster member4 --like member1' },
    'Stays',
    /would move 1 replica of 1 workload to member4/,
  ],
];

for (const [name, scene, reason, text] of SURPRISES) {
  test(`${name}: ${reason}`, async () => {
    const { surprises, dangers, items } = await planOf(scene);
    assert.deepEqual(reasonsOf([...dangers, ...surprises]), [reason]);
    assert.match(`${surprises[0].message}; ${surprises[0].hint}`, text);
    assert.deepEqual(
      items.flatMap(({ members }) => members).filter(({ action }) => action !== 'none'),
      [],
    );
  });
}

test('with its gate on, preemption takes the claim', async () => {
  const flags = '--feature-gates PropagationPolicyPreemption=true';
  const { items, surprises } = await planOf({
    given,
    apply: [rival({ preemption: 'Always' })],
    flags,
  });
  assert.deepEqual([items[0].policy.after.name, surprises], ['rival', []]);
});

test('a policy that is deleted hands over to another, and freezes nothing', async () => {
  const { items, surprises } = await planOf({ given: [web, rival(), byLabel], remove: [rival()] });
  assert.deepEqual([items[0].policy.after.name, surprises], ['other', []]);
});

test('a Lazy edit says what it will do when it lands, dangers included', async () => {
  const scene = { given, apply: [lazy(on('mars'))] };
  const plan = await planOf(scene);
  const { after, pending, changed } = itemNamed(plan, 'web');
  assert.deepEqual([sharesOf(after), changed], [{ member1: 4 }, false]);
  assert.deepEqual(actionsOf(pending), { member1: 'delete' });
  assert.match(plan.dangers[0].message, /^when the Lazy edit lands, .* run nowhere/);
  const { stdout } = await withChange('plan', scene);
  assert.match(stdout, /when the Lazy edit lands:\n +member1 .* deleted/);
});

test("a Lazy edit lands with the workload's own edit", async () => {
  const edited = workload('web', { image: 'nginx:2.0' });
  const { items, surprises } = await planOf({ given, apply: [lazy(on('member2')), edited] });
  assert.deepEqual(actionsOf(items[0]), { member1: 'delete', member2: 'create' });
  assert.deepEqual([items[0].pending, surprises], [undefined, []]);
});

test('an override that renames an object leaves the old one behind', async () => {
  const apply = [override('eu', [web], patch('replace', '/metadata/name', 'other'))];
  assert.deepEqual(reasonsOf((await planOf({ given, apply })).surprises), ['Renamed']);
});

const retained = (replicas) =>
  workload('web', { replicas, labels: { 'resourcetemplate.karmada.io/retain-replicas': 'true' } });

for (const [reason, before, after] of [
  ['KeepsReplicas', retained(3), retained(5000)],
  ['ResetsReplicas', web, workload('web', { spec: { replicas: undefined } })],
]) {
  test(`a count that is not what the manifest suggests: ${reason}`, async () => {
    const { dangers, surprises } = await planOf({ given: [before, main], apply: [after] });
    assert.deepEqual(reasonsOf([...dangers, ...surprises]), [reason]);
  });
}

test('a customization is no surprise when its workloads are edited with it', async () => {
  const apply = [customization('health', web, HEALTH), workload('web', { replicas: 5 })];
  assert.deepEqual((await planOf({ given, apply })).surprises, []);
});

test('an update that mounts a claim which is not sent along gets a warning', async () => {
  const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'other' } }];
  const apply = [override('eu', [web], patch('add', '/spec/template/spec/volumes', volumes))];
  const { items } = await planOf({ given, apply });
  assert.match(
    items[0].warnings.join(),
    /PersistentVolumeClaim other, which Karmada does not send/,
  );
});
