// Replicas go only where they can serve, and that never blocks an incident.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { onFleet } from '../../support/fleet.js';
import { binding, DUPLICATED, sharesOf } from '../../support/objects.js';
import {
  among,
  claimIn,
  DEAD,
  member,
  members,
  mounting,
  NAME_TAKEN,
  previewOf,
  running,
  UNHEALTHY,
} from '../../support/situations.js';

const EVICT = 'failover evict deploy/web --cluster a';
const REBALANCE = 'rebalance deploy/web';

/** Both a rebalance and an eviction from a would give b more. */
const web = (options) =>
  running('web', { on: { a: 5, b: 1 }, placement: among(['a', 'b']), ...options });
const suspended = (suspension) => web({ spec: { suspension } });

for (const [situation, objects, reason, words] of [
  ['is not Ready', [web(), member('b', DEAD)], 'ClusterNotReady', /b is not Ready/],
  [
    'has all dispatching suspended',
    [suspended({ dispatching: true })],
    'DispatchingSuspended',
    /dispatching to b/,
  ],
  [
    'has its own dispatching suspended',
    [suspended({ dispatchingOnClusters: { clusterNames: ['b'] } })],
    'DispatchingSuspended',
    /dispatching to b/,
  ],
  ['fails to apply it', [web({ reports: { b: NAME_TAKEN } })], 'ApplyFailed', /the name is taken/],
  ['runs it unhealthy', [web({ reports: { b: UNHEALTHY } })], 'Unhealthy', /Unhealthy on b/],
]) {
  test(`a gaining cluster that ${situation} needs --force`, async () => {
    for (const line of [REBALANCE, `${REBALANCE} --surge`, EVICT]) {
      const refused = await previewOf(line, objects);
      assert.equal(refused.reason, reason, line);
      assert.match(refused.skipped, words);
      const forced = await previewOf(`${line} --force`, objects);
      assert.equal(forced.skipped, undefined);
      assert.match(forced.said, words);
    }
  });
}

test('suspended dispatching to a cluster that gains nothing is no obstacle', async () => {
  const elsewhere = suspended({ dispatchingOnClusters: { clusterNames: ['c'] } });
  assert.equal((await previewOf(REBALANCE, [elsewhere])).skipped, undefined);
});

describe('a claim that does not follow the workload', () => {
  const alone = [web({ on: { a: 6 } }), mounting('web', 'data')];
  const placedOn = (on) =>
    binding('data', { apiVersion: 'v1', kind: 'PersistentVolumeClaim', on, placement: DUPLICATED });

  for (const [situation, objects, reason] of [
    ['has a policy that leaves b out', [placedOn({ a: 0 })], 'MissingClaim'],
    ['has a policy that takes b in', [placedOn({ a: 0, b: 0 })], undefined],
    ['exists only on a', [claimIn('a', 'data'), claimIn('b', 'other')], 'MissingClaim'],
    ['was made on both members', [claimIn('a', 'data'), claimIn('b', 'data')], undefined],
  ]) {
    test(`${situation}: ${reason ?? 'it moves'}`, async () => {
      for (const line of [REBALANCE, EVICT]) {
        const item = await previewOf(line, alone.concat(objects));
        assert.equal(item.reason, reason, line);
        assert.doesNotMatch(item.said, /deleted|empty volume/);
      }
    });
  }

  test('where b cannot be read, only a move that keeps the old copy may find out', async () => {
    assert.equal((await previewOf(REBALANCE, alone)).reason, 'MissingClaim');
    for (const line of [EVICT, `${REBALANCE} --surge`]) {
      const { skipped, said } = await previewOf(line, alone);
      assert.equal(skipped, undefined);
      assert.match(said, /whether b has .*data.* is unknown/);
    }
  });

  test('which a Directly eviction does not', async () => {
    assert.equal((await previewOf(`${EVICT} --purge-mode Directly`, alone)).reason, 'MissingClaim');
  });
});

describe('Duplicated on a and b', () => {
  const twice = (options) =>
    web({
      on: { a: 2, b: 2 },
      placement: among(['a', 'b'], DUPLICATED),
      spec: { replicas: 2 },
      ...options,
    });

  test('the only live copy stays, whatever the dead member last reported', async () => {
    const { reason } = await previewOf(EVICT, [twice(), member('b', DEAD)]);
    assert.equal(reason, 'NoServingCluster');
  });

  test('the dead copy may go', async () => {
    assert.equal((await previewOf(EVICT, [twice(), member('a', DEAD)])).skipped, undefined);
  });

  test('the replicas of an evicted copy are said to be lost, not to move', async () => {
    const { stdout } = await onFleet(EVICT, [...members(), twice()]);
    assert.match(stdout, /web: 2 replicas are lost\n/);
  });
});

describe('an incident', () => {
  const thrice = (reports, options) =>
    running('web', { on: { a: 2, b: 2, c: 2 }, reports, ...options });

  for (const [situation, objects] of [
    ['unhealthy', [thrice({ a: UNHEALTHY, b: UNHEALTHY })]],
    ['refusing to apply it', [thrice({ a: NAME_TAKEN, b: NAME_TAKEN })]],
    ['dead', [thrice(), member('a', DEAD), member('b', DEAD)]],
  ]) {
    test(`with two members ${situation}, both are left at once`, async () => {
      const { skipped, after, said } = await previewOf(EVICT, objects);
      assert.deepEqual([skipped, sharesOf(after)], [undefined, { c: 6 }]);
      assert.match(said, /b is quarantined too/);
    });
  }

  test('a Directly eviction spares a dead member, whose Work would hold the replacement up', async () => {
    const objects = [thrice({ a: UNHEALTHY }), member('b', DEAD)];
    const { skipped, after, said } = await previewOf(`${EVICT} --purge-mode Directly`, objects);
    assert.deepEqual([skipped, sharesOf(after)], [undefined, { b: 3, c: 3 }]);
    assert.match(said, /b is not Ready/);
  });

  test('is not blocked by one gainer that cannot serve, while another can', async () => {
    const spec = { suspension: { dispatchingOnClusters: { clusterNames: ['b'] } } };
    const { skipped, said } = await previewOf(EVICT, [thrice({ a: UNHEALTHY }, { spec })]);
    assert.equal(skipped, undefined);
    assert.match(said, /dispatching to b is suspended/);
  });

  test('is refused where no cluster that can serve gains or keeps it', async () => {
    const objects = [web({ reports: { a: UNHEALTHY } }), member('b', DEAD)];
    assert.equal((await previewOf(EVICT, objects)).reason, 'ClusterNotReady');
  });

  test('a copy that serves is no incident, so a broken gainer stops its eviction', async () => {
    assert.equal((await previewOf(EVICT, [thrice({ b: UNHEALTHY })])).reason, 'Unhealthy');
  });
});

test('an unhealthy copy is counted against the share that it has now', async () => {
  const { skipped } = await previewOf(EVICT, [web({ reports: { b: UNHEALTHY } })]);
  assert.match(skipped, /Unhealthy on b, with 0 of 1 ready/);
});
