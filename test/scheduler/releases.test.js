// Which release a prediction follows. The conformance suite holds each one's rules to Karmada's.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { onFleet } from '../support/fleet.js';
import { needing } from '../support/nodes.js';
import { binding, BY_ROOM, cluster, EVENLY, sharesOf, weighted } from '../support/objects.js';
import { rebalanced } from '../support/scheduling.js';
import { evicted, previewOf, PURGED, running } from '../support/situations.js';

const header = (data) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'kubectl-karmada-snapshot' },
  data: { formatVersion: '1', resources: '[]', ...data },
});

const ABC = ['a', 'b', 'c'].map((name) => cluster(name));
// Webster's method gives 2 and 1, where v1.15 gives what is left over to the heavier.
const THREE_TO_ONE = [
  ...ABC,
  binding('web', { on: { c: 3 }, placement: weighted({ a: 3, b: 1 }) }),
];

test('the flag beats the variable, which beats the snapshot', async () => {
  const fleet = [...THREE_TO_ONE, header({ karmadaVersion: 'v1.17' })];
  const env = { KUBECTL_KARMADA_VERSION: 'v1.15.9' };
  assert.deepEqual((await rebalanced('', fleet)).shares, { a: 2, b: 1 });
  assert.deepEqual((await rebalanced('', fleet, { env })).shares, { a: 3 });
  assert.deepEqual((await rebalanced('--karmada-version 1.16', fleet, { env })).shares, {
    a: 2,
    b: 1,
  });
});

test("an earlier snapshot's v1.15 may be v1.16, and is exact only where both agree", async () => {
  const earlier = header({ karmadaVersion: 'v1.15' });
  const { exact, said } = await rebalanced('', [...THREE_TO_ONE, earlier]);
  assert.equal(exact, false);
  assert.match(said, /v1\.15 gives a=3; v1\.16 gives a=2, b=1; --karmada-version states it/);
  assert.equal(
    (await rebalanced('', [...ABC, binding('web', { on: { a: 6 } }), earlier])).exact,
    true,
  );

  const certain = header({ karmadaVersion: 'v1.15', newestKarmadaVersion: 'v1.15' });
  assert.equal((await rebalanced('', [...THREE_TO_ONE, certain])).exact, true);
});

test('before v1.15, its rules are used, and that is said', async () => {
  const { shares, exact, said } = await rebalanced('--karmada-version v1.13', THREE_TO_ONE);
  assert.deepEqual([shares, exact], [{ a: 3 }, false]);
  assert.match(said, /the answer of v1\.15, .* yours is v1\.13/);
});

test('a later release than any that is modelled follows the newest', async () => {
  const { shares, exact } = await rebalanced('--karmada-version v1.40', THREE_TO_ONE);
  assert.deepEqual([shares, exact], [{ a: 2, b: 1 }, true]);
});

test('where v1.15 draws lots, the clusters in the draw are named', async () => {
  const fleet = [...ABC, binding('web', { on: { a: 5 } })];
  const { shares, exact, said } = await rebalanced('--karmada-version v1.15', fleet);
  assert.deepEqual([shares.a, exact], [2, false]);
  assert.match(said, /not exact: b, c tie, and v1\.15 draws lots, so each may differ by a replica/);
  const { stdout } = await onFleet('why deploy/web --karmada-version v1.15', fleet);
  assert.match(stdout, /Shares are rounded down, and the rest goes to the heaviest/);
});

test('a restore on v1.15 returns to a recorded placement that another draw gave', async () => {
  const away = (before) => evicted(running('web', { on: { a: 5 } }), 'c', { ...PURGED, before });
  const line = 'failover restore deploy/web --cluster c --karmada-version v1.15';
  const drawn = await previewOf(line, [away({ a: 2, b: 1, c: 2 })]);
  assert.deepEqual([sharesOf(drawn.after), drawn.exact], [{ a: 2, b: 1, c: 2 }, true]);
  assert.match((await previewOf(line, [away({ a: 1, b: 1, c: 3 })])).said, /scheduled afresh/);
});

test('room that v1.17 counts by chance is not exact', async () => {
  const resourceModels = [{ grade: 0, ranges: [{ name: 'cpu', min: '2' }] }];
  const resourceSummary = {
    allocatable: { cpu: '99', 'nvidia.com/gpu': '9', pods: '99' },
    allocatableModelings: [{ grade: 0, count: 3 }],
  };
  const modelled = cluster('a', { spec: { resourceModels }, status: { resourceSummary } });
  const predicted = (cpu) => {
    const spec = needing({ cpu, 'nvidia.com/gpu': '1' });
    const web = binding('web', { on: { a: 1 }, placement: BY_ROOM, spec });
    return rebalanced('--karmada-version v1.17', [modelled, web]);
  };
  assert.match((await predicted('4')).said, /v1\.17 counts the room in a .* by chance/);
  assert.equal((await predicted('2')).exact, true);
});

test('a spread that crashes early patches is not exact, unless a later one is stated', async () => {
  const placement = {
    spreadConstraints: [{ spreadByField: 'region', minGroups: 1, maxGroups: 1 }],
  };
  const fleet = [
    cluster('a', { spec: { region: 'east' } }),
    cluster('b', { spec: { region: 'west' }, cores: 1 }),
    binding('web', { on: { a: 3 }, placement, spec: needing({ cpu: '1' }) }),
  ];
  for (const version of ['v1.16', 'v1.16.2']) {
    const { said } = await rebalanced(`--karmada-version ${version}`, fleet);
    assert.match(said, /before v1\.16\.3 the scheduler crashes on it, .* the region west/);
  }
  assert.equal((await rebalanced('--karmada-version v1.16.3', fleet)).exact, true);
});

const group = (name) => ({ affinityName: name, clusterNames: [name] });
const onBackup = (backup = 'b') =>
  binding('web', {
    on: { b: 2 },
    placement: { ...EVENLY, clusterAffinities: [group('a'), group(backup)] },
    status: { schedulerObservingAffinityName: backup },
  });

test('a rebalance that stays on a later group names --first-group', async () => {
  const fleet = [...ABC, onBackup()];
  const stays = await rebalanced('--karmada-version v1.18', fleet);
  assert.deepEqual([stays.shares, stays.exact], [{ b: 2 }, true]);
  assert.match(stays.said, /v1\.18 does not go back .* `rebalance --first-group` does/);
  const { stdout } = await onFleet('rebalance --all --karmada-version v1.18', fleet);
  assert.match(stdout, /Skipped 1: .*--first-group/);

  const returns = await rebalanced('--karmada-version v1.18 --first-group', fleet);
  assert.deepEqual([returns.shares, returns.exact], [{ a: 2 }, true]);
  assert.doesNotMatch((await rebalanced('', fleet)).said, /--first-group/);
  const withoutFirst = [cluster('b'), onBackup()];
  assert.doesNotMatch(
    (await rebalanced('--karmada-version v1.18', withoutFirst)).said,
    /--first-group/,
  );
});

test('a rebalance that an older release would end with no cluster is refused', async () => {
  const fleet = [...ABC, onBackup('gone')];
  const stated = await rebalanced('--karmada-version v1.18', fleet);
  assert.deepEqual([stated.after, stated.reason], [[], 'NowhereToRun']);
  assert.match(stated.said, /--first-group/);
  const possible = await rebalanced('', [...fleet, header({ karmadaVersion: 'v1.18' })]);
  assert.deepEqual([possible.reason, possible.exact], ['NowhereToRun', false]);
  assert.equal((await rebalanced('', fleet)).reason, undefined);
});

test('a release says that only --first-group would bring it back', async () => {
  const line = 'failover release deploy/web --cluster a --karmada-version v1.18';
  const { stdout } = await onFleet(line, [...ABC, evicted(onBackup(), 'a')]);
  assert.match(stdout, /`rebalance --first-group` would give a=2/);
});
