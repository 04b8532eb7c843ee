// fleet-3 is a `snapshot --templates -n shop` of an API server that held a small, settled fleet.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  actionsOf,
  asYaml,
  itemNamed,
  object,
  on,
  override,
  patch,
  policy,
  secret,
  workload,
} from '../support/plans.js';
import { run } from '../support/run.js';

async function answerTo(line, manifests = []) {
  const command = `${line} -o json -n shop --snapshot fleet-3.yaml.gz`;
  const { code, stdout, stderr } = await run(command, {
    cwd: import.meta.dirname,
    stdin: asYaml(manifests),
  });
  assert.equal(code, 0, stderr);
  return { ...JSON.parse(stdout), stderr };
}

test('whole templates, overrides and Works are understood', async () => {
  const { items, stderr } = await answerTo('render deploy/web');
  assert.deepEqual(
    items.map(({ cluster, manifest, steps }) => [cluster, manifest.spec.paused, steps.length]),
    [
      ['member1', undefined, 1],
      ['member2', true, 2],
    ],
  );
  assert.deepEqual([items[0].manifest.metadata.annotations, stderr], [undefined, '']);
});

test('a saved last-applied annotation tells what an edit drops', async () => {
  const plan = await answerTo('plan -f -', [workload('web')]);
  assert.deepEqual(actionsOf(itemNamed(plan, 'keys')), { member1: 'delete', member2: 'delete' });
  assert.equal(plan.totals.notExact, 0);
});

test("a Secret's hidden values are understood, in the Secret and in an override", async () => {
  const keys = secret('keys', { password: 'new' });
  for (const edit of [keys, override('token', [keys], patch('add', '/data/token', 'bmV3'))]) {
    const { warnings } = itemNamed(await answerTo('plan -f -', [edit]), 'keys');
    assert.match(warnings.join(), /not exact: the snapshot lacks the Secret's values/);
  }
});

test("a webhook's saved rules are understood", async () => {
  const kiosk = object('shop.example.com/v1', 'Kiosk', 'north');
  const { items } = await answerTo('plan -f -', [kiosk, policy('kiosks', [kiosk], on('member1'))]);
  assert.match(items[0].warnings.join(), /the webhook hooks/);
});

test('the scale that is saved on a whole template is understood', async () => {
  const { items } = await answerTo('fhpa explain web');
  assert.equal(items[0].currentReplicas, 4);
});

test('the one namespace that was saved is understood', async () => {
  const { stderr } = await answerTo('plan --remove-cluster member3');
  assert.match(stderr, /only the namespace shop/);
});
