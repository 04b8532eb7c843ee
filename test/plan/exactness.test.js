// What a plan cannot know, it marks. What it can know, it does not.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { EVENLY, sharesOf } from '../support/objects.js';
import {
  customization,
  itemNamed,
  object,
  on,
  planOf,
  policy,
  settled,
  withChange,
  workload,
} from '../support/plans.js';

const web = workload('web');
const broad = policy('broad', [{ apiVersion: 'apps/v1', kind: 'Deployment' }], on('member1'));
const evenly = (selected, ...clusters) =>
  policy('main', [selected], { ...on(...clusters), ...EVENLY });

const cloneSet = (options) =>
  workload('web', { apiVersion: 'apps.kruise.io/v1alpha1', kind: 'CloneSet', ...options });
const RULES = customization('sizes', cloneSet(), {
  replicaResource: 'function GetReplicas(o) return o.spec.replicas, nil end',
  replicaRevision: 'function ReviseReplica(o, n) o.spec.replicas = n return o end',
});

/** As Karmada's own Lua leaves it, with no customization in sight. */
async function withBundledLua() {
  const objects = await settled([cloneSet(), evenly(cloneSet(), 'member1', 'member2'), RULES]);
  return objects.filter(({ kind }) => kind !== RULES.kind);
}

const webhook = object(RULES.apiVersion, 'ResourceInterpreterWebhookConfiguration', 'hooks', {
  webhooks: [
    {
      rules: [
        { operations: ['*'], apiGroups: ['apps'], apiVersions: ['v1'], kinds: ['Deployment'] },
      ],
    },
  ],
});

const service = object('v1', 'Service', 'web', {
  spec: { type: 'NodePort', ports: [{ port: 80 }] },
});

const NOT_EXACT = {
  'a new workload that a broad policy may claim first': [
    { given: [broad], apply: [web, policy('own', [web], on('member2'))] },
    /one by one.* default\/broad claims it/,
  ],
  'two new policies for one workload': [
    { given: [web], apply: [broad, policy('own', [web], on('member2'))] },
    /race, .* apply them in steps/,
  ],
  "a tie that hangs on a new object's UID": [
    { apply: [workload('web', { replicas: 3 }), evenly(web, 'member1', 'member2')] },
    /UID/,
  ],
  'a new object of a kind with bundled Lua': [
    { apply: [cloneSet(), evenly(cloneSet(), 'member1')] },
    /CloneSet with its bundled Lua.* customization for it with -f/,
  ],
  'a kind with a webhook': [{ given: [webhook], apply: [web, broad] }, /the webhook hooks/],
  'a gate that is not modelled': [
    { apply: [web, broad], flags: '--feature-gates ResourceQuotaEstimate=true' },
    /ResourceQuotaEstimate=true/,
  ],
  'node ports that the server picks': [
    { apply: [service, policy('main', [service], {})] },
    /node ports/,
  ],
};

for (const [name, [scene, cause]] of Object.entries(NOT_EXACT)) {
  test(`not exact: ${name}`, async () => {
    const { items, totals } = await planOf(scene);
    assert.deepEqual([items[0].exact, totals.notExact], [false, 1]);
    assert.match(items[0].warnings.join('\n'), cause);
  });
}

const EXACT = {
  'a new workload with its only policy': { apply: [web, broad] },
  'new replicas that divide evenly': { apply: [web, evenly(web, 'member1', 'member2')] },
  'a tie of an object that exists': {
    given: [workload('web', { replicas: 3 })],
    apply: [evenly(web, 'member1', 'member2')],
  },
  'a customization in the change, in place of bundled Lua': {
    apply: [RULES, cloneSet(), evenly(cloneSet(), 'member1', 'member2')],
  },
};

for (const [name, scene] of Object.entries(EXACT)) {
  test(`exact: ${name}`, async () => {
    const { exact, warnings } = itemNamed(await planOf(scene), 'web');
    assert.deepEqual([exact, warnings], [true, []]);
  });
}

test('a race that could lose a workload is a danger, although the end is safe', async () => {
  const [old, next] = [policy('a', [web], on('member1')), policy('b', [web], on('member1'))];
  const nowhere = policy('z', [{ apiVersion: 'apps/v1', kind: 'Deployment' }], on('mars'));
  const { dangers } = await planOf({ given: [web, old, nowhere], apply: [next], remove: [old] });
  assert.match(dangers[0].message, /^if Karmada sees the objects in another order, .* nowhere/);
});

test('with bundled Lua, shares that the Works already record are exact', async () => {
  const apply = [evenly(cloneSet(), 'member1', 'member3')];
  const { items } = await planOf({ fleet: await withBundledLua(), apply });
  assert.deepEqual([items[0].exact, items[0].manifests.member3.spec.replicas], [true, 2]);
});

test('with bundled Lua, an edit is a guess until the customization is passed', async () => {
  const fleet = await withBundledLua();
  const scaled = cloneSet({ replicas: 8 });
  const guessed = itemNamed(await planOf({ fleet, apply: [scaled] }), 'web');
  const known = itemNamed(await planOf({ fleet, apply: [RULES, scaled] }), 'web');
  assert.deepEqual([guessed.exact, sharesOf(known.after)], [false, { member1: 4, member2: 4 }]);
  assert.deepEqual([known.exact, known.warnings], [true, []]);
});

test('a customization in the change sizes and revises a custom kind', async () => {
  const kiosk = object('shop.example.com/v1', 'Kiosk', 'north', { spec: { tills: 6 } });
  const rules = customization('kiosk', kiosk, {
    replicaResource: 'function GetReplicas(o) return o.spec.tills, nil end',
    replicaRevision: 'function ReviseReplica(o, n) o.spec.tills = n return o end',
  });
  const { items } = await planOf({ apply: [rules, kiosk, evenly(kiosk, 'member1', 'member2')] });
  assert.deepEqual(
    Object.values(items[0].manifests).map(({ spec }) => spec.tills),
    [3, 3],
  );
});

test('with PropagateDeps off, nothing follows', async () => {
  const account = object('v1', 'ServiceAccount', 'robot');
  const apply = [
    account,
    workload('web', { pod: { serviceAccountName: 'robot' } }),
    policy('main', [web], {}, { propagateDeps: true }),
  ];
  assert.equal(itemNamed(await planOf({ apply }), 'robot').after.length, 3);
  const off = await planOf({ apply, flags: '--feature-gates PropagateDeps=false' });
  assert.equal(itemNamed(off, 'robot'), undefined);
});

for (const [gates, message] of [
  ['Preemption=true', /did you mean PropagationPolicyPreemption/],
  ['Failover', /NAME=true or NAME=false/],
]) {
  test(`--feature-gates ${gates} is refused`, async () => {
    const { code, stderr } = await withChange(`plan --feature-gates ${gates}`, { apply: [web] });
    assert.equal(code, 1);
    assert.match(stderr, message);
  });
}

test('with bundled Lua, a claim that its pods no longer mount is a danger', async () => {
  const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }];
  const fleet = await settled([
    cloneSet({ pod: { volumes } }),
    object('v1', 'PersistentVolumeClaim', 'data'),
    policy('main', [cloneSet()], on('member1'), { propagateDeps: true }),
  ]);
  const plan = await planOf({ fleet, apply: [cloneSet()] });
  assert.deepEqual([plan.dangers[0].reason, itemNamed(plan, 'data').exact], ['DeletesData', false]);
});

test('a plan against Clusters alone says that it can find no deletion', async () => {
  const apply = [web, policy('main', [web], {})];
  const alone = await withChange('plan -o markdown', { apply });
  for (const text of [alone.stdout, alone.stderr]) assert.match(text, /no deletion can be found/);
  const full = await withChange('plan -o markdown', { given: apply, apply });
  assert.doesNotMatch(full.stdout + full.stderr, /no deletion/);
});
