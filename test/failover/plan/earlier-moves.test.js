// What a command may do to the holds, old copies and claims that an earlier move has kept.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { planUndo } from '../../../src/failover/plan/undo.ts';
import { evictionFrom } from '../../../src/failover/protocol/eviction.ts';
import { checkAlone } from '../../../src/moves/check/check.ts';
import { observe, settled } from '../../support/decisions.js';
import { dependency, DUPLICATED } from '../../support/objects.js';
import {
  DEAD,
  DIRECTLY,
  evicted,
  member,
  pinned,
  previewOf,
  PURGED,
  ready,
  running,
  STATEFUL,
  statefulSet,
  surging,
  UNHEALTHY,
  workOf,
} from '../../support/situations.js';

const SCALING = { whenScaled: 'Delete' };
const DELETING = { whenDeleted: 'Delete' };

const withWorks = (db, policy) => [
  db,
  ...['a', 'b', 'c'].map((where) => workOf(db, where, statefulSet('db', policy))),
];

const deletedFrom = ({ said }) =>
  [...new Set(Array.from(said.matchAll(/be deleted from (\w)/g), ([, where]) => where))].sort();

describe('a hold that keeps 4 replicas on b, whose share is 1', () => {
  const held = (options) => {
    const reports = { a: ready(2), b: ready(4) };
    const db = running('db', { ...STATEFUL, on: { b: 1, c: 5 }, reports, ...options });
    return pinned(db, 'b', db.metadata.name, 4);
  };
  const EVICTED = evicted(held(), 'a', { replaced: true, before: { a: 2, b: 4 } });

  for (const [line, when, db] of [
    ['release sts/db', 'with its eviction', EVICTED],
    ['release sts/db --force', 'with its eviction', EVICTED],
    ['release sts/db', 'once the task has been removed', held()],
  ]) {
    test(`${line} lifts it ${when} only if that deletes no data, or is asked to`, async () => {
      const preview = (flags, policy) =>
        previewOf(`failover ${line} ${flags}`, withWorks(db, policy));
      const refused = await preview('', SCALING);
      assert.match(refused.skipped, /data-db-\* would be deleted from b/);
      const accepted = await preview('--delete-data', SCALING);
      assert.equal(accepted.skipped, undefined);
      assert.ok(deletedFrom(accepted).includes('b'), accepted.said);
      assert.equal((await preview('', undefined)).skipped, undefined);
    });
  }

  test('the undo of a later eviction does not lift it unasked', () => {
    const later = held({ on: { a: 5, b: 1 }, reports: { b: ready(4), c: ready(5) } });
    const db = evicted(later, 'c', { before: { b: 1, c: 5 } });
    const refusalUnder = (policy) => {
      const observation = observe(db, { template: statefulSet('db', policy), worksOn: ['c'] });
      return checkAlone(planUndo(observation, evictionFrom(db, 'c'))).refusal;
    };
    assert.match(refusalUnder(SCALING).message, /would be deleted from b/);
    assert.equal(refusalUnder(undefined), undefined);
  });

  test('nor does the undo of an eviction that took its place', () => {
    const left = running('db', { ...STATEFUL, on: { c: 6 }, reports: { b: ready(4) } });
    const db = evicted(left, 'b', { before: { b: 1, c: 5 } });
    const observation = observe(db, { template: statefulSet('db', SCALING), worksOn: ['b'] });
    const plan = planUndo(observation, evictionFrom(db, 'b'));
    assert.ok(checkAlone(plan).risks.some(({ message }) => /be deleted from b/.test(message)));
  });

  test('a restore without a surge is refused too, though b seems to gain', async () => {
    const db = evicted(held({ spec: DIRECTLY }), 'a', { ...PURGED, before: { a: 2, b: 2, c: 2 } });
    const { skipped } = await previewOf(
      'failover restore sts/db --cluster a',
      withWorks(db, SCALING),
    );
    assert.match(skipped, /would be deleted from b/);
  });

  test('evict --delete-data names what goes with it', async () => {
    const line = 'failover evict sts/db --cluster a --delete-data';
    assert.deepEqual(deletedFrom(await previewOf(line, withWorks(EVICTED, SCALING))), ['b']);
  });

  test('the controller keeps it for its data, even once the task has been removed', () => {
    const isHeld = (policy) => {
      const { binding } = settled(held(), { template: statefulSet('db', policy) });
      return binding.spec.requiredBy.length > 0;
    };
    assert.deepEqual([isHeld(SCALING), isHeld(undefined)], [true, false]);
  });
});

describe('a second evict that switches to Directly', () => {
  const EVICT = 'failover evict sts/db --cluster a';
  const SWITCH = `${EVICT} --purge-mode Directly`;
  const moving = (reports, progress) =>
    evicted(running('db', { ...STATEFUL, on: { b: 6 }, reports }), 'a', {
      before: { a: 6 },
      ...progress,
    });
  const UNREPLACED = { a: ready(6), b: UNHEALTHY };
  const PREMATURE = /would purge its old copy on a before its replacement serves/;

  for (const [how, line, objects] of [
    ['from Gracefully', SWITCH, withWorks(moving(UNREPLACED))],
    ['from Never', SWITCH, withWorks(moving(UNREPLACED, { purge: 'Never' }))],
    ['while it leaves another cluster', `${SWITCH} --cluster b`, withWorks(moving(UNREPLACED))],
    [
      'by --delete-data, for a copy that is Held',
      `${EVICT} --delete-data`,
      withWorks(moving(UNREPLACED, { purge: 'Never', heldForData: 'Directly' }), DELETING),
    ],
  ]) {
    test(`needs --force to purge the only copy that serves: ${how}`, async () => {
      assert.match((await previewOf(line, objects)).skipped, PREMATURE);
      const forced = await previewOf(`${line} --force`, objects);
      assert.equal(forced.skipped, undefined);
      assert.match(forced.said, PREMATURE);
    });
  }

  for (const [when, db, clusters = []] of [
    ['the replacement serves', moving({ a: ready(6) })],
    ['the replacement has more ready replicas', moving({ a: ready(1), b: ready(5) })],
    ['the old member is dead', moving(UNREPLACED), [member('a', DEAD)]],
  ]) {
    test(`goes ahead if ${when}`, async () => {
      const { skipped } = await previewOf(SWITCH, [...withWorks(db), ...clusters]);
      assert.equal(skipped, undefined);
    });
  }
});

describe('--delete-data names every cluster that loses data', () => {
  function withClaimOn(web, ...clusters) {
    const claim = dependency('PersistentVolumeClaim', 'data', web);
    const kept = clusters.reduce((each, where) => pinned(each, where, web.metadata.name), claim);
    return [web, kept];
  }
  const RELEASE = 'failover release deploy/web --delete-data';
  const onC = running('web', { on: { c: 6 } });

  for (const [rule, line, objects, expected] of [
    ['a release, beyond its quarantine', RELEASE, withClaimOn(evicted(onC, 'b'), 'a', 'b'), 'ab'],
    [
      'but only those of --cluster',
      `${RELEASE} --cluster b`,
      withClaimOn(evicted(onC, 'b'), 'a', 'b'),
      'b',
    ],
    [
      'a release that ends a surge, whichever way',
      `${RELEASE} --force`,
      withClaimOn(surging(onC, { b: 6 }), 'a', 'b'),
      'abc',
    ],
    [
      'not one that a release sends it back to',
      RELEASE,
      withClaimOn(evicted(running('web', { on: { b: 6, c: 6 }, placement: DUPLICATED }), 'a'), 'a'),
      '',
    ],
    [
      'a new eviction, with one that is over',
      'failover evict deploy/web --cluster a,c --delete-data',
      withClaimOn(evicted(onC, 'a'), 'a'),
      'ac',
    ],
    [
      'an old copy that was kept by Never',
      'failover evict sts/db --cluster a --purge-mode Gracefully --delete-data',
      withWorks(
        evicted(running('db', { ...STATEFUL, on: { b: 6 } }), 'a', { purge: 'Never' }),
        DELETING,
      ),
      'a',
    ],
  ]) {
    test(rule, async () => {
      assert.deepEqual(deletedFrom(await previewOf(line, objects)).join(''), expected);
    });
  }
});
