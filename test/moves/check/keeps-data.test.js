// Data is whatever a member would lose or leave behind, and none is deleted unasked.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { declaringClaim } from '../../support/claims.js';
import { itemsOf, onFleet } from '../../support/fleet.js';
import { dependency } from '../../support/objects.js';
import {
  among,
  claimIn,
  DEAD,
  evicted,
  JOB,
  KIOSK,
  member,
  members,
  previewOf,
  ready,
  running,
  STATEFUL,
  statefulSet,
  UNHEALTHY,
  workOf,
} from '../../support/situations.js';

const TO_B = { placement: among(['b']) };
const HALF_TO_B = { placement: among(['a', 'b']) };
const DELETES = { whenDeleted: 'Delete' };
const EVICT = 'failover evict sts/db --cluster a';
const db = (options) => running('db', { ...STATEFUL, ...options });

describe('two Deployments that mount one claim', () => {
  const [web, api] = ['web', 'api'].map((name) => running(name, TO_B));
  const claim = dependency('PersistentVolumeClaim', 'data', web);
  claim.spec.requiredBy.push(...dependency('PersistentVolumeClaim', 'data', api).spec.requiredBy);
  const fleet = [...members(), web, api, claim];

  test('one may leave, since the other keeps the claim there', async () => {
    const { skipped, said } = await previewOf('rebalance deploy/web', fleet);
    assert.equal(skipped, undefined);
    assert.match(said, /data stays on a, where something else still needs it/);
  });

  for (const selection of ['deploy web api', '--all', '--all --batch 1', '--all --force']) {
    test(`both may not: ${selection}`, async () => {
      const items = await itemsOf(`rebalance ${selection}`, fleet);
      const deployments = items.filter(({ workload }) => workload.kind === 'Deployment');
      assert.deepEqual(
        deployments.map(({ reason }) => reason),
        ['DeletesData', 'DeletesData'],
      );
    });
  }

  test('an eviction keeps the claim, and warns of the empty volume', async () => {
    const { skipped, said } = await previewOf('failover evict deploy/web --cluster a', fleet);
    assert.equal(skipped, undefined);
    assert.match(said, /data stays on a\n.*empty volume on b/);
  });
});

describe('a StatefulSet with claim templates', () => {
  for (const [situation, options, retention, reason] of [
    ['leaves, and retains them', TO_B, undefined, undefined],
    ['leaves, with whenDeleted: Delete', TO_B, DELETES, 'DeletesData'],
    ['leaves, with whenScaled: Delete', TO_B, { whenScaled: 'Delete' }, undefined],
    ['shrinks, with whenDeleted: Delete', HALF_TO_B, DELETES, undefined],
    ['shrinks, with whenScaled: Delete', HALF_TO_B, { whenScaled: 'Delete' }, 'DeletesData'],
  ]) {
    test(`${situation}: ${reason ?? 'they stay'}`, async () => {
      const objects = [db(options), statefulSet('db', retention)];
      for (const flags of ['', '--force', '--surge']) {
        const item = await previewOf(`rebalance sts/db ${flags}`, objects);
        assert.equal(item.reason, reason, flags);
        assert.match(item.said, reason ? /data-db-\*.* deleted from a/ : /data-db-\* stays on a/);
        assert.match(item.said, /empty volume on b/);
      }
      assert.equal((await previewOf('rebalance sts/db --delete-data', objects)).skipped, undefined);
    });
  }

  test("the member's own manifest counts, since an override may differ from the template", async () => {
    const objects = [db(TO_B), statefulSet('db'), workOf(db(), 'a', statefulSet('db', DELETES))];
    assert.equal((await previewOf('rebalance sts/db', objects)).reason, 'DeletesData');
  });

  test('without a manifest it is assumed to have data, and that is said', async () => {
    const { reason, skipped } = await previewOf('rebalance sts/db', [db(TO_B)]);
    assert.equal(reason, 'DeletesData');
    assert.match(skipped, /assumed/);
  });

  const deleting = [db(HALF_TO_B), statefulSet('db', DELETES)];

  test('an eviction goes ahead, and only its purge is held back', async () => {
    const held = await previewOf(EVICT, deleting);
    assert.equal(held.skipped, undefined);
    assert.match(held.said, /Held until --delete-data/);
    const { said } = await previewOf(`${EVICT} --delete-data`, deleting);
    assert.match(said, /^PersistentVolumeClaim default\/data-db-\* would be deleted from a/m);
  });

  test('a Directly eviction can neither delete nor hold a copy that serves', async () => {
    const { reason } = await previewOf(`${EVICT} --purge-mode Directly`, deleting);
    assert.equal(reason, 'CannotPurge');
  });

  test('--delete-data does not reach a broken member that is left unasked', async () => {
    const spread = db({ on: { a: 2, b: 2, c: 2 }, reports: { a: UNHEALTHY } });
    const objects = [spread, statefulSet('db', DELETES), member('b', DEAD)];
    const { skipped, warnings } = await previewOf(`${EVICT} --delete-data`, objects);
    const deletions = warnings.filter((each) => /deleted from/.test(each) && !/Held/.test(each));
    assert.equal(skipped, undefined);
    assert.deepEqual(
      deletions.map((each) => /deleted from (\w)/.exec(each)[1]),
      ['a'],
    );
  });

  test('neither a forced release nor a restore deletes a copy with its data', async () => {
    const progress = { before: { a: 6 }, purge: 'Never', heldForData: 'Gracefully' };
    const moved = db({ on: { b: 6 }, reports: { a: ready(6) }, ...HALF_TO_B });
    const objects = [evicted(moved, 'a', progress), workOf(moved, 'a', statefulSet('db', DELETES))];
    for (const line of ['failover release sts/db --force', 'failover restore sts/db --cluster a']) {
      assert.equal((await previewOf(line, objects)).reason, 'DeletesData', line);
    }
  });
});

describe('a claim that an operator made in the member', () => {
  const owned = claimIn('a', 'till', { kind: 'Kiosk', name: 'shop' });
  const shop = running('shop', { ...KIOSK, ...TO_B });

  test('is data if the workload owns it', async () => {
    assert.equal((await previewOf('rebalance kiosk/shop', [shop, owned])).reason, 'DeletesData');
    const foreign = claimIn('a', 'till', { kind: 'Kiosk', name: 'other' });
    assert.equal((await previewOf('rebalance kiosk/shop', [shop, foreign])).reason, undefined);
  });

  test('is taken to be in a dead member too, if the workload owns one elsewhere', async () => {
    const elsewhere = claimIn('b', 'till', { kind: 'Kiosk', name: 'shop' });
    const objects = [shop, elsewhere, member('a', DEAD)];
    assert.match(
      (await previewOf('failover evict kiosk/shop --cluster a', objects)).said,
      /Held until --delete-data/,
    );
  });

  test('is not passed over in silence when its member cannot be read', async () => {
    const objects = [shop, owned, member('a', DEAD)];
    assert.match(
      (await previewOf('failover evict kiosk/shop --cluster a', objects)).said,
      /claim/i,
    );
  });
});

test('a claim whose binding cannot be found cannot be kept by an eviction', async () => {
  const objects = [declaringClaim(running('web', HALF_TO_B), 'data')];
  const { reason } = await previewOf('failover evict deploy/web --cluster a', objects);
  assert.equal(reason, 'ClaimUnreadable');
});

test('--stateless-only leaves out, and lists, what has data and what would start again', async () => {
  const job = running('report', { ...JOB, ...TO_B });
  const fleet = [...members(), running('web', TO_B), db(TO_B), statefulSet('db'), job];
  for (const command of ['rebalance', 'failover evict --cluster a']) {
    const line = `${command} --all --stateless-only`;
    const reasons = (await itemsOf(line, fleet)).map(({ workload, reason }) => [
      workload.name,
      reason,
    ]);
    assert.deepEqual(Object.fromEntries(reasons), {
      db: 'Stateful',
      report: 'Stateful',
      web: undefined,
    });
    const { stdout } = await onFleet(line, fleet);
    assert.match(stdout, /it has, or may have, data.*\n {2}StatefulSet default\/db\n/);
    assert.match(stdout, /it would start again.*\n {2}Job default\/report\n/);
  }
});
