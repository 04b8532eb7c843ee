// Changes whose result hangs on which of Karmada's controllers is first.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { crd } from '../support/crds.js';
import {
  actionsOf,
  clusterWide,
  itemNamed,
  MEMBERS,
  object,
  on,
  planOf,
  policy,
  reasonsOf,
  settled,
  STORAGE,
  workload,
} from '../support/plans.js';

const claim = object('v1', 'PersistentVolumeClaim', 'data', { spec: STORAGE });
const mounting = (name) =>
  workload(name, {
    pod: { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] },
  });
const web = mounting('web');
const keeping = (cluster, preserveResourcesOnDeletion) =>
  policy('main', [web, mounting('api')], on(cluster), {
    propagateDeps: true,
    preserveResourcesOnDeletion,
  });

const database = (persistentVolumeClaimRetentionPolicy, replicas) =>
  workload('db', {
    kind: 'StatefulSet',
    replicas,
    spec: {
      volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: STORAGE }],
      persistentVolumeClaimRetentionPolicy,
    },
  });
const databaseOn = (...clusters) => policy('db', [database()], on(...clusters));
const [DELETES, RETAINS] = ['Delete', 'Retain'].map((whenDeleted) => database({ whenDeleted }));

/** What is done, the object that holds the data, its fate on member1, and how the loss is worded. */
const LOSSES = [
  [
    'no longer preserving, with a move',
    { given: [web, claim, keeping('member1', true)], apply: [keeping('member2')] },
    'data',
    'delete',
    /^PersistentVolumeClaim/,
  ],
  [
    'starting to preserve, with a move',
    { given: [web, claim, keeping('member1')], apply: [keeping('member2', true)] },
    'data',
    'orphan',
    /^if the scheduler moves it before/,
  ],
  [
    'no longer preserving, with a deletion',
    { given: [web, claim, keeping('member1', true)], apply: [keeping('member1')], remove: [web] },
    'data',
    'orphan',
    /^if Karmada sees the objects one by one/,
  ],
  [
    'starting to retain claims, with a move',
    { given: [DELETES, databaseOn('member1', 'member2')], apply: [RETAINS, databaseOn('member2')] },
    'db',
    'delete',
    /^if the scheduler moves it before/,
  ],
  [
    'handing a claim to a policy of its own',
    {
      given: [web, claim, keeping('member1')],
      apply: [policy('main', [web], on('member1')), policy('data', [claim], on('member1'))],
    },
    'data',
    'none',
    /^if Karmada sees/,
  ],
  [
    'renaming the workload that mounts a claim',
    { given: [web, claim, keeping('member1')], apply: [mounting('api')], remove: [web] },
    'data',
    'none',
    /^if Karmada sees the objects in another order/,
  ],
];

for (const [name, scene, holder, action, message] of LOSSES) {
  test(`${name} may delete data, and is not exact`, async () => {
    const plan = await planOf(scene);
    const item = itemNamed(plan, holder);
    assert.deepEqual(
      [plan.dangers[0].reason, actionsOf(item).member1, item.exact],
      ['DeletesData', action, false],
    );
    assert.match(plan.dangers[0].message, message);
  });
}

test('a StatefulSet that comes to delete its claims as it leaves a cluster deletes them', async () => {
  const given = [RETAINS, databaseOn('member1', 'member2')];
  const { dangers } = await planOf({ given, apply: [DELETES, databaseOn('member2')] });
  assert.deepEqual(reasonsOf(dangers), ['DeletesData']);
});

test('starting to preserve, without a move, is exact and harmless', async () => {
  const scene = { given: [web, claim, keeping('member1')], apply: [keeping('member1', true)] };
  const { totals } = await planOf(scene);
  assert.deepEqual([totals.objects, totals.dangers, totals.notExact], [1, 0, 0]);
});

test('resuming is not exact, and deletes the claims of a scaling that has waited', async () => {
  const suspended = policy('db', [database()], on('member1'), {
    suspension: { dispatching: true },
  });
  const fleet = await settled([database({ whenScaled: 'Delete' }, 1), suspended]);
  const [report] = fleet.find(({ kind }) => kind === 'ResourceBinding').status.aggregatedStatus;
  const resuming = async (replicas) => {
    report.status = { replicas };
    const { dangers, items } = await planOf({ fleet, apply: [databaseOn('member1')] });
    return [reasonsOf(dangers), items[0].exact];
  };
  assert.deepEqual(await resuming(1), [[], false]);
  assert.deepEqual(await resuming(2), [['DeletesData'], false]);
});

test('an object goes where its CRD goes in the same change', async () => {
  const definition = crd('shop.example.com/v1', 'Till', 'Namespaced');
  const till = object('shop.example.com/v1', 'Till', 'first');
  const policies = [
    clusterWide(policy('crds', [definition], on('member1', 'member2'))),
    policy('tills', [till], {}),
  ];
  const plan = await planOf({ apply: [definition, till, ...policies] });
  const item = itemNamed(plan, 'first');
  assert.deepEqual([plan.dangers, actionsOf(item)], [[], { member1: 'create', member2: 'create' }]);
  assert.match(item.warnings.join(), /not exact: .* apply the CRD first/);
});

test('a Cluster that has not reported yet puts no Namespace in danger', async () => {
  const apply = [object(MEMBERS[0].apiVersion, 'Cluster', 'new', { spec: { syncMode: 'Push' } })];
  const { dangers, totals } = await planOf({ given: [object('v1', 'Namespace', 'shop')], apply });
  assert.deepEqual([dangers, totals.create], [[], 1]);
});
