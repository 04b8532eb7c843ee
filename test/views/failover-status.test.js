// What `failover status` says of being armed, and of what moves have left open or behind.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { missingForFailover } from '../../src/failover/controller/eligibility.ts';
import { observe } from '../support/decisions.js';
import { itemsOf, onFleet } from '../support/fleet.js';
import { armed, dependency } from '../support/objects.js';
import {
  claimIn,
  evicted,
  KIOSK,
  members,
  NAME_TAKEN,
  pinned,
  PURGED,
  ready,
  running,
  STATEFUL,
  statefulSet,
  surging,
  UNHEALTHY,
  workOf,
} from '../support/situations.js';

const itemOf = async (...objects) =>
  (await itemsOf('failover status', [...members(), ...objects]))[0];
const textOf = async (...objects) =>
  (await onFleet('failover status', [...members(), ...objects])).stdout;

describe('armed', () => {
  const web = running('web', { spec: armed() });

  test('from a file, it says that a running controller cannot be told', async () => {
    const { armed: isArmed, controller } = await itemOf(web);
    assert.deepEqual([isArmed, controller], [true, 'Unknown']);
    assert.match(await textOf(web), /assumes that `failover run` is running, which cannot be told/);
  });

  test('needs a controller that is running', () => {
    const { clusterState } = observe(web);
    const facts = { karmadaVersion: clusterState.karmadaVersion, clusterState, customizations: [] };
    const missing = (state) => missingForFailover(web, { ...facts, controller: { state } });
    assert.deepEqual([missing('Running'), missing('NotRunning')], [[], ['a running controller']]);
  });

  test('needs a health rule for that very apiVersion', async () => {
    const ruleFor = (apiVersion) => ({
      apiVersion: 'config.karmada.io/v1alpha1',
      kind: 'ResourceInterpreterCustomization',
      metadata: { name: 'kiosk' },
      spec: {
        target: { apiVersion, kind: 'Kiosk' },
        customizations: {
          healthInterpretation: { luaScript: 'function InterpretHealth() return true end' },
        },
      },
    });
    const shop = running('shop', { ...KIOSK, spec: armed() });
    assert.deepEqual((await itemOf(shop, ruleFor(KIOSK.apiVersion))).missing, []);
    assert.deepEqual((await itemOf(shop, ruleFor('shop.example.com/v2'))).missing, [
      'a health rule for Kiosk',
    ]);
  });
});

test('an open surge shows what it holds, and who settles it', async () => {
  const moved = running('web', { on: { b: 6 }, reports: { a: ready(6), b: UNHEALTHY } });
  const until = (deadline) => surging(moved, { a: 6 }, { deadline });
  const open = await textOf(until('2999-01-01T00:00:00Z'));
  assert.match(
    open,
    /Open move: a surge, from a=6\n.*it holds a=6\n.*Unhealthy on b.*\n.*the command that began it/,
  );
  const overdue = until('2020-01-01T00:00:00Z');
  assert.match(
    await textOf(overdue),
    /deadline has passed, so `failover run` or `failover release --all`/,
  );
  assert.equal((await itemOf(overdue)).surge.overdue, true);
});

test('a hold that Karmada has cleared early is reported', async () => {
  const shrunk = running('web', { on: { a: 3, b: 3 }, reports: { b: UNHEALTHY } });
  const { holdWarning } = await itemOf(surging(shrunk, { a: 6 }, {}));
  assert.match(holdWarning, /cleared the hold on a early/);
});

test("an eviction that is stuck gives the member's words", async () => {
  const moved = running('web', { on: { b: 6 }, reports: { a: ready(6), b: NAME_TAKEN } });
  const text = await textOf(evicted(moved, 'a', { before: { a: 6 } }), workOf(moved, 'a'));
  assert.match(
    text,
    /waiting for .*the name is taken.*\n.*grace period has ended, and the old copy stays/,
  );
});

describe("a StatefulSet's old claims", () => {
  const db = running('db', { ...STATEFUL, on: { b: 6 } });
  const recorded = evicted(db, 'a', { ...PURGED, leftClaims: ['data-db-*'] });
  const leftOf = async (...objects) => (await itemOf(statefulSet('db'), ...objects)).leftClaims;

  test('are listed from the members that it has left, even after a rebalance', async () => {
    const claims = [
      claimIn('a', 'data-db-0'),
      claimIn('a', 'data-db-cache-0'),
      claimIn('b', 'data-db-0'),
    ];
    assert.deepEqual(await leftOf(db, ...claims), [
      { cluster: 'a', name: 'PersistentVolumeClaim default/data-db-0' },
    ]);
  });

  test("are the eviction's record only where the member cannot be read", async () => {
    assert.deepEqual(await leftOf(recorded), [{ cluster: 'a', name: 'data-db-*' }]);
    assert.deepEqual(await leftOf(recorded, claimIn('a', 'other')), []);
  });
});

describe('the pins of a deleted workload', () => {
  const orphan = (kind, name) => {
    const { spec, ...rest } = dependency(kind, name, running('web'));
    return pinned({ ...rest, spec: { ...spec, requiredBy: [] } }, 'a', 'web-deployment');
  };
  const fleet = [
    ...members(),
    orphan('PersistentVolumeClaim', 'data'),
    orphan('ConfigMap', 'settings'),
  ];

  test('are shown, each with a command that removes it', async () => {
    const { stdout } = await onFleet('failover status', fleet);
    const commands = [...stdout.matchAll(/kept on a for a deleted workload, until `(.*)`/g)];
    assert.equal(commands.length, 2);
    for (const [, line] of commands) {
      assert.equal((await itemsOf(line, fleet))[0].skipped, undefined);
    }
  });

  test('are there for scripts too', async () => {
    const items = await itemsOf('failover status', fleet);
    assert.deepEqual(
      items.map(({ workload }) => workload.name),
      ['data', 'settings'],
    );
  });

  test('go with release --all, unless they keep data', async () => {
    const items = await itemsOf('failover release --all', fleet);
    assert.deepEqual(
      items.map(({ workload, skipped }) => [workload.name, skipped !== undefined]),
      [
        ['data', true],
        ['settings', false],
      ],
    );
  });
});
