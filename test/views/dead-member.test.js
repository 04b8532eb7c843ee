// The member a is cut off, and the binding still has its last report, which was good.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { itemsOf, onFleet } from '../support/fleet.js';
import { armed } from '../support/objects.js';
import { uiOn } from '../support/screen.js';
import { among, DEAD, members, running, STATEFUL, statefulSet } from '../support/situations.js';

const cart = running('cart', { on: { a: 3, b: 1 }, spec: armed() });
const withTaint = (effect) => [
  ...members({
    a: { ...DEAD, spec: { taints: [{ key: 'cluster.karmada.io/not-ready', effect }] } },
  }),
  cart,
];
const FLEET = withTaint('NoSchedule');

for (const command of ['failover status', 'why']) {
  test(`${command} shows it down, marks its report stale, and says what would move it`, async () => {
    const { stdout } = await onFleet(`${command} deploy/cart`, FLEET);
    assert.match(stdout, /\ba +(Down|is not Ready).*last report \(Healthy, 3\/3 ready\) is stale/);
    assert.match(stdout, /Karmada moves nothing, because a has no NoExecute taint/);
    assert.match(stdout, /`failover evict deployment\/cart -n default --cluster a`/);
  });
}

test('with a NoExecute taint, what is lacking is the feature gate or the end of a toleration', async () => {
  const { stdout } = await onFleet('failover status', withTaint('NoExecute'));
  assert.match(
    stdout,
    /only with the Failover feature gate, and once the policy stops tolerating it/,
  );
});

test('scripts see that the stale report counts for nothing', async () => {
  const [{ clusters }] = await itemsOf('failover status', FLEET);
  const [{ health, ready, serving, stale, lastReport }, b] = clusters;
  assert.deepEqual(
    { health, ready, serving, stale, lastReport },
    {
      health: 'Unknown',
      ready: 0,
      serving: false,
      stale: true,
      lastReport: { health: 'Healthy', ready: 3 },
    },
  );
  assert.deepEqual([b.serving, b.stale], [true, undefined]);
  const [{ notServing }] = await itemsOf('why deploy/cart', FLEET);
  assert.deepEqual(
    notServing.map(({ cluster, reason }) => [cluster, reason]),
    [['a', 'ClusterNotReady']],
  );
});

test('the table of why marks it too', async () => {
  const { stdout } = await onFleet('why --all', [...FLEET, running('web', { on: { b: 6 } })]);
  assert.match(stdout, /default\/cart .*\(a down\)/);
  assert.doesNotMatch(stdout, /default\/web .*down/);
});

test('ui puts it first, and counts only what serves', async (t) => {
  const ui = uiOn(t, [...FLEET, running('api', { on: { b: 6 } })]);
  assert.match(await ui.shows(/cart/), /❯ +cart .* 1\/4 +ClusterNotReady a [^]*api .* 6\/6 +Ready/);
  await ui.press('\r', /is\s+stale/);
});

test('ui calls a rebalance refused only if the command would refuse it', async (t) => {
  const ui = uiOn(t, [
    ...members({ a: DEAD }),
    running('web', { on: { b: 6 }, placement: among(['a']) }),
    running('db', { ...STATEFUL, on: { b: 6 }, placement: among(['c']) }),
    statefulSet('db'),
  ]);
  assert.doesNotMatch(await ui.shows(/web .* refused/), /db .* refused/);
});
