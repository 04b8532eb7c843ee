// A copy that a move stops is judged by what it runs and has, which its share and its health do not tell.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { planUndo } from '../../../src/failover/plan/undo.ts';
import { evictionFrom } from '../../../src/failover/protocol/eviction.ts';
import { checkAlone } from '../../../src/moves/check/check.ts';
import { goBack } from '../../../src/moves/surge/go-back.ts';
import { surgeOf } from '../../../src/moves/surge/record.ts';
import { decideOn, observe } from '../../support/decisions.js';
import {
  claimIn,
  evicted,
  NAME_TAKEN,
  previewOf,
  ready,
  running,
  STATEFUL,
  statefulSet,
  surging,
  UNHEALTHY,
  workOf,
} from '../../support/situations.js';

const DIRECTLY = 'failover evict sts/db --cluster a --purge-mode Directly';

function deletingOn(report) {
  const db = running('db', { ...STATEFUL, reports: { a: report } });
  return [db, workOf(db, 'a', statefulSet('db', { whenDeleted: 'Delete' }))];
}

test('Directly does not hold a copy that is partly ready', async () => {
  const { reason } = await previewOf(DIRECTLY, deletingOn(ready(2)));
  assert.equal(reason, 'CannotPurge');
});

test('a StatefulSet that its member refuses is purged only if it has no claims there', async () => {
  const withClaim = (name) => previewOf(DIRECTLY, [...deletingOn(NAME_TAKEN), claimIn('a', name)]);
  assert.equal((await withClaim('data-db-0')).reason, 'CannotPurge');
  const { reason, said } = await withClaim('another');
  assert.equal(reason, undefined);
  assert.doesNotMatch(said, /Held/);
});

test('an undo does not shrink the old copy where that deletes claims', () => {
  const refusalAt = (replicas) => {
    const options = { ...STATEFUL, replicas, on: { b: replicas }, reports: { a: ready(6) } };
    const db = evicted(running('db', options), 'a', { purge: 'Never', before: { a: 6 } });
    const template = statefulSet('db', { whenScaled: 'Delete' });
    const observation = observe(db, { template, worksOn: ['a'] });
    return checkAlone(planUndo(observation, evictionFrom(db, 'a'))).refusal;
  };
  assert.equal(refusalAt(6), undefined);
  assert.match(refusalAt(2).message, /would be deleted from a/);
});

test('a surge does not go back from a copy that may have run, if that deletes claims', () => {
  const stepAfter = (report) => {
    const moved = running('db', { ...STATEFUL, on: { b: 6 }, reports: { a: ready(6), b: report } });
    const db = surging(moved, { a: 6 });
    const observation = observe(db, { template: statefulSet('db', { whenDeleted: 'Delete' }) });
    return goBack(observation, surgeOf(db), 'it is late');
  };
  assert.match(stepAfter(UNHEALTHY).failure.message, /would be deleted from b/);
  const { kind, dependsOnClaimsIn } = stepAfter(NAME_TAKEN);
  assert.deepEqual([kind, dependsOnClaimsIn], ['write', ['b']]);
});

test('nor from one that has run, though its latest edit fails and no claim was seen', () => {
  const reports = { a: ready(6), b: NAME_TAKEN };
  const db = surging(running('db', { ...STATEFUL, on: { b: 6 }, reports }), { a: 6 });
  const template = statefulSet('db', { whenDeleted: 'Delete' });
  const observation = observe(db, { template, worksOn: ['b'] });
  observation.works.get('b').status = { manifestStatuses: [{ status: { readyReplicas: 1 } }] };
  observation.details.memberClaims.set('b', []);
  assert.equal(goBack(observation, surgeOf(db), 'it is late').failure.reason, 'DeletesData');
});

test("the controller reads a StatefulSet's manifests before it calls its surge stuck", () => {
  const reports = { a: ready(6), b: UNHEALTHY };
  const moved = running('db', { ...STATEFUL, on: { b: 6 }, reports });
  const db = surging(moved, { a: 6 }, { byController: true });
  const { warning, needsDetailsOn } = decideOn(db);
  assert.match(warning.message, /assumed/);
  assert.deepEqual(needsDetailsOn, ['a', 'b']);
});
