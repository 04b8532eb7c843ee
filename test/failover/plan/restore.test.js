// Where `failover restore` would put a workload that was evicted from a, and now runs on b.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { itemsOf } from '../../support/fleet.js';
import {
  dependency,
  EVENLY,
  ONE_CORE_EACH,
  PACKED,
  sharesOf,
  TAINTED,
} from '../../support/objects.js';
import {
  among,
  claimIn,
  CORDONED,
  DEAD,
  DIRECTLY,
  evicted,
  JOB,
  member,
  members,
  pinned,
  previewOf,
  PURGED,
  ready,
  running,
  STATEFUL,
  statefulSet,
  UNHEALTHY,
  workOf,
} from '../../support/situations.js';

const RESTORE = 'failover restore --cluster a';

/** b has more room than a, so that a fresh scheduling leaves it there. */
const onB = (options) =>
  running('web', {
    on: { b: 6 },
    placement: among(['a', 'b'], PACKED),
    spec: ONE_CORE_EACH,
    ...options,
  });
const away = (options, progress) =>
  evicted(onB(options), 'a', { ...PURGED, before: { a: 6 }, ...progress });
const SMALL = member('a', { cores: 10 });

test('an Aggregated workload goes back to the placement that it had, by surge', async () => {
  const { after, surge, said, skipped } = await previewOf(RESTORE, [away(), SMALL]);
  assert.deepEqual([skipped, sharesOf(after), surge.peakReplicas], [undefined, { a: 6 }, 12]);
  assert.doesNotMatch(said, /afresh|dip/);
});

for (const [situation, objects, expected] of [
  ['the policy no longer allows a', [away({ placement: among(['b'], PACKED) })], { b: 6 }],
  [
    'the policy divides otherwise now',
    [away({ placement: among(['a', 'b']) }, { before: { a: 5, b: 1 } })],
    { a: 3, b: 3 },
  ],
  ['a has no room', [away(), member('a', { cores: 5 })], { b: 6 }],
  ['it has been scaled since', [away({ on: { b: 8 } }), SMALL], { b: 8 }],
  [
    'no placement is on record',
    [away({ placement: among(['a', 'b']) }, { before: undefined })],
    { a: 3, b: 3 },
  ],
]) {
  test(`it is scheduled afresh if ${situation}`, async () => {
    const { after, said, skipped } = await previewOf(RESTORE, objects);
    assert.deepEqual([skipped, sharesOf(after)], [undefined, expected]);
    assert.match(said, /scheduled afresh/);
    assert.equal(/does not return to a/.test(said), !('a' in expected));
  });
}

describe('from a backup affinity group', () => {
  const clusterAffinities = ['a', 'b'].map((name) => ({
    affinityName: name,
    clusterNames: [name],
  }));
  const options = {
    placement: { ...EVENLY, clusterAffinities },
    status: { schedulerObservingAffinityName: 'b' },
  };

  for (const [record, progress, isFresh] of [
    ['on record', { group: 'a' }, false],
    ['not on record', { before: undefined }, true],
    ['renamed since', { group: 'primary' }, true],
  ]) {
    test(`it returns to the first, with its group ${record}`, async () => {
      for (const release of ['v1.15', 'v1.19']) {
        const { after, said } = await previewOf(`${RESTORE} --karmada-version ${release}`, [
          away(options, progress),
        ]);
        assert.deepEqual([sharesOf(after), /afresh/.test(said)], [{ a: 6 }, isFresh], release);
      }
    });
  }
});

test('an earlier group that is passed over is remarked on', async () => {
  const clusterAffinities = ['c', 'a', 'b'].map((name) => ({
    affinityName: name,
    clusterNames: [name],
  }));
  const options = {
    placement: { ...EVENLY, clusterAffinities },
    status: { schedulerObservingAffinityName: 'b' },
  };
  const { said } = await previewOf(RESTORE, [away(options, { group: 'a' })]);
  assert.match(said, /c, of the earlier group "c", is usable and passed over/);
});

test('a cordon is named as the obstacle, and --uncordon lifts no other taint', async () => {
  const cordoned = [away(), member('a', CORDONED)];
  const refused = await previewOf(RESTORE, cordoned);
  assert.match(refused.skipped, /a is cordoned/);
  assert.doesNotMatch(refused.said, /afresh/);
  const { skipped, after } = await previewOf(`${RESTORE} --uncordon`, cordoned);
  assert.deepEqual([skipped, sharesOf(after)], [undefined, { a: 6 }]);
  const tainted = await previewOf(`${RESTORE} --uncordon`, [
    away(),
    member('a', { spec: TAINTED }),
  ]);
  assert.deepEqual([tainted.reason, /maintenance/.test(tainted.skipped)], ['Tainted', true]);
});

test('a member that is still down takes nothing back', async () => {
  assert.equal((await previewOf(RESTORE, [away(), member('a', DEAD)])).reason, 'ClusterNotReady');
});

test('only what was evicted from that cluster is chosen', async () => {
  const fleet = [...members(), away(), running('other'), evicted(running('third'), 'c', PURGED)];
  assert.deepEqual(
    (await itemsOf(RESTORE, fleet)).map(({ workload }) => workload.name),
    ['web'],
  );
});

describe('an old copy that still runs', () => {
  const withOldCopy = (report, options) => {
    const web = evicted(onB({ reports: { a: report }, ...options }), 'a', { before: { a: 6 } });
    return previewOf(RESTORE, [web, workOf(web, 'a')]);
  };

  test('is put back, with no surge', async () => {
    const { skipped, after, surge } = await withOldCopy(ready(6));
    assert.deepEqual([skipped, sharesOf(after), surge], [undefined, { a: 6 }, undefined]);
  });

  test('does not take the place of a replacement that serves, if it is broken', async () => {
    assert.equal((await withOldCopy(UNHEALTHY)).reason, 'Unhealthy');
  });

  test('is waited for by surge, if only some of it is ready', async () => {
    const { skipped, surge } = await withOldCopy(ready(1));
    assert.deepEqual([skipped, surge?.peakReplicas], [undefined, 12]);
  });

  test('is refused then, for what cannot be surged', async () => {
    const { reason } = await withOldCopy(ready(1), { spec: DIRECTLY });
    assert.equal(reason, 'ReplacementNotServing');
  });
});

for (const [what, options, named] of [
  ['a Job', JOB, 'job/web'],
  ['what is purged Directly', { spec: DIRECTLY }, 'deploy/web'],
]) {
  test(`${what} is skipped in bulk, and moves plainly when it is named`, async () => {
    assert.equal((await previewOf(RESTORE, [away(options)])).reason, 'CannotSurge');
    const { skipped, surge, said } = await previewOf(`${RESTORE} ${named}`, [away(options)]);
    assert.deepEqual([skipped, surge], [undefined, undefined]);
    assert.match(said, /moves without a surge/);
  });
}

describe('data', () => {
  const OLD_VOLUME = /meets its old volume on a again; what it wrote elsewhere does not follow/;

  test('it meets its kept claim again, and the one that it leaves is kept', async () => {
    const claim = pinned(
      dependency('PersistentVolumeClaim', 'data', away()),
      'a',
      'web-deployment',
    );
    const { skipped, said } = await previewOf(RESTORE, [away(), claim]);
    assert.equal(skipped, undefined);
    assert.match(said, OLD_VOLUME);
    assert.match(said, /data stays on b/);
  });

  test('a StatefulSet meets its old claims only if the member still has them', async () => {
    const saidWith = async (name) =>
      (await previewOf(RESTORE, [away(STATEFUL), statefulSet('web'), claimIn('a', name)])).said;
    assert.match(await saidWith('data-web-0'), OLD_VOLUME);
    assert.match(await saidWith('data-web-cache-0'), /empty volume on a/);
  });

  test('claims that would go with the copy on b stop it', async () => {
    const objects = [away(STATEFUL), statefulSet('web', { whenDeleted: 'Delete' })];
    assert.equal((await previewOf(RESTORE, objects)).reason, 'DeletesData');
    assert.equal((await previewOf(`${RESTORE} --stateless-only`, objects)).reason, 'Stateful');
  });

  test('--stateless-only skips it even while a is down or cordoned', async () => {
    const line = `${RESTORE} --stateless-only`;
    const down = {
      ...DEAD,
      spec: { taints: [{ key: 'cluster.karmada.io/not-ready', effect: 'NoSchedule' }] },
    };
    for (const a of [member('a', down), member('a', CORDONED)]) {
      const objects = [away(STATEFUL), statefulSet('web'), a];
      assert.equal((await previewOf(RESTORE, objects)).reason, 'Tainted');
      assert.equal((await previewOf(line, objects)).reason, 'Stateful');
      assert.equal((await previewOf(line, [away(), a])).reason, 'Tainted');
    }
  });
});
