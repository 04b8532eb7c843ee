// A Namespace reaches every member without a policy, and takes all that is in it when it goes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  actionsOf,
  clusterWide,
  itemNamed,
  object,
  on,
  planOf,
  policy,
  reasonsOf,
  settled,
  withChange,
  workload,
} from '../support/plans.js';

const shop = object('v1', 'Namespace', 'shop');
const placed = (...clusters) => clusterWide(policy('shop', [shop], on(...clusters)));

test("a cluster that leaves a Namespace's policy loses it, and one that never had the policy does not", async () => {
  // The Work that brought it to member3 is not the binding's.
  const fleet = (await settled([shop, placed('member1', 'member2')])).filter(
    ({ metadata }) => metadata.namespace !== 'karmada-es-member3',
  );
  const { items, dangers } = await planOf({ fleet, apply: [placed('member1')] });
  assert.deepEqual(actionsOf(items[0]), { member1: 'none', member2: 'delete', member3: 'none' });
  assert.deepEqual(reasonsOf(dangers), ['DeletesData']);
});

test('a first policy for a Namespace takes it from no member', async () => {
  const { totals } = await planOf({ given: [shop], apply: [placed('member1')] });
  assert.deepEqual([totals.create, totals.delete, totals.dangers], [0, 0, 0]);
});

test('what is preserved goes with its Namespace all the same', async () => {
  const web = workload('web', { metadata: { namespace: 'shop' } });
  const keeping = policy('main', [web], on('member1'), { preserveResourcesOnDeletion: true });
  const given = [shop, web, { ...keeping, metadata: { name: 'main', namespace: 'shop' } }];
  const plan = await planOf({ given, remove: [shop] });
  assert.deepEqual(actionsOf(itemNamed(plan, 'web')), { member1: 'delete' });
});

test('a cluster that leaves or joins takes one line for all Namespaces', async () => {
  const given = ['a', 'b', 'c'].map((name) => object('v1', 'Namespace', name));
  const line = 'plan --remove-cluster member1 --add-cluster member4 --like member1';
  const { stdout } = await withChange(line, { given });
  assert.deepEqual(stdout.match(/.*Namespace.*/g), [
    '  ✗ Namespaces a, b and c would be deleted from member1, with their data',
    '3 Namespaces: created on member4, deleted from member1',
  ]);
});
