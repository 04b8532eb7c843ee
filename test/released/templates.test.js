// fleet-3 is a `snapshot --templates -n shop` of an API server that held a small, settled fleet.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { load } from 'js-yaml';
import { itemsOf } from '../support/fleet.js';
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

// fleet-6 is the same of a real control plane, in which an override applies to member2's Work.
const OVERRIDDEN = new URL('fleet-6.yaml.gz', import.meta.url);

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

test('the mark of an overridden Work is understood', async () => {
  const { items } = load(gunzipSync(readFileSync(OVERRIDDEN)).toString());
  // While a Work is suspended, only that mark tells that the member may lack an override's edit.
  for (const work of items.filter(({ kind }) => kind === 'Work')) {
    work.spec.suspendDispatching = true;
  }
  items.find(({ kind }) => kind === 'ResourceBinding').spec.suspension = { dispatching: true };
  items.find(({ kind }) => kind === 'PropagationPolicy').spec.suspension = { dispatching: true };
  const [{ clusters }] = await itemsOf('status deploy/web -n small', items);
  assert.deepEqual(Object.fromEntries(clusters.map(({ name, state }) => [name, state])), {
    member2: 'Progressing',
    member3: 'Ready',
  });
});
