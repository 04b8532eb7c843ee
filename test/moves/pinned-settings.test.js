import assert from 'node:assert/strict';
import { test } from 'node:test';
import { decide } from '../../src/failover/controller/decide.ts';
import { withPin } from '../../src/karmada/api/pins.ts';
import { observationOf } from '../../src/moves/observation.ts';
import { resetStuckSettings } from '../../src/moves/pinned-settings.ts';
import { Dependencies } from '../../src/propagation/dependencies.ts';
import { quarantined } from '../support/evictions.js';
import { binding, dependency, EVENLY, LONG_AGO } from '../support/objects.js';

const NOW = Date.parse(LONG_AGO);
const BOTH = { conflictResolution: 'Overwrite', preserveResourcesOnDeletion: true };

/** A claim that has both settings, and that `web` and `api` share. */
function observe(situation) {
  const { web, api, claim, annotations, kind = 'PersistentVolumeClaim' } = situation;
  const { isPinned = true, isApiKnown = true, isApiDeleted = false } = situation;
  const owners = Object.entries({ web, api }).map(([name, spec]) => binding(name, { spec }));
  const claims = owners.map((each) => dependency(kind, 'data', each));
  const requiredBy = claims.slice(0, isApiDeleted ? 1 : 2).flatMap(({ spec }) => spec.requiredBy);
  const shared = { ...claims[0], spec: { ...claims[0].spec, requiredBy, ...BOTH, ...claim } };
  const stored = isPinned ? withPin(shared, 'api-deployment', { name: 'old' }, NOW) : shared;
  Object.assign(stored.metadata.annotations ?? {}, annotations);
  const index = new Dependencies([stored, ...owners.slice(0, isApiKnown && !isApiDeleted ? 2 : 1)]);
  return observationOf(owners[0], index, undefined, NOW);
}

/** What a command writes to it under --delete-data. */
const patchOf = (situation) => resetStuckSettings(observe(situation), true)?.changes.spec;

test('the controller turns Overwrite off, and never preservation', () => {
  const { write } = decide(observe({}), { mayEvictAt: 0 });
  assert.deepEqual(write.changes.spec, { conflictResolution: 'Abort' });
});

test("a quarantine's --delete-data is only for the claims that are still kept on its cluster", () => {
  const patchAfterLeaving = (cluster) => {
    const observation = observe({ claim: { conflictResolution: 'Abort' } });
    const web = quarantined(observation.binding, cluster);
    const key = `eviction.kubectl-karmada.io/${cluster}`;
    const progress = { ...JSON.parse(web.metadata.annotations[key]), deleteData: true };
    web.metadata.annotations[key] = JSON.stringify(progress);
    const dependencies = observation.dependencies.map((each) =>
      withPin(each, web.metadata.name, { name: 'old' }, NOW),
    );
    return decide({ ...observation, binding: web, dependencies }, { mayEvictAt: 0 }).write?.changes
      .spec;
  };
  assert.deepEqual(patchAfterLeaving('old'), { preserveResourcesOnDeletion: false });
  assert.equal(patchAfterLeaving('older'), undefined);
});

test('--delete-data leaves a Secret preserved', () => {
  assert.deepEqual(patchOf({ kind: 'Secret' }), { conflictResolution: 'Abort' });
});

test('--delete-data turns off what no owner of a pinned claim asks for any more', () => {
  assert.deepEqual(patchOf({}), {
    conflictResolution: 'Abort',
    preserveResourcesOnDeletion: false,
  });
});

test('what any owner asks for stays', () => {
  assert.deepEqual(patchOf({ api: { preserveResourcesOnDeletion: true } }), {
    conflictResolution: 'Abort',
  });
  assert.equal(patchOf({ web: BOTH }), undefined);
});

test("a deleted workload's pin keeps it preserved, and no longer lets it overwrite", () => {
  assert.deepEqual(patchOf({ isApiDeleted: true }), { conflictResolution: 'Abort' });
});

test('so does a pin whose holders cannot be read', () => {
  const annotations = { 'pin.kubectl-karmada.io/old': '{' };
  assert.deepEqual(patchOf({ isApiDeleted: true, annotations }), { conflictResolution: 'Abort' });
});

test('a reset that crossed an edit of the policy is taken back, as far as it could lose data', () => {
  const claim = { conflictResolution: 'Abort', preserveResourcesOnDeletion: false };
  assert.deepEqual(patchOf({ web: BOTH, claim }), { preserveResourcesOnDeletion: true });
  assert.deepEqual(patchOf({ api: BOTH, claim }), { preserveResourcesOnDeletion: true });
  assert.equal(patchOf({ web: BOTH, claim, isPinned: false }), undefined);
});

for (const [name, situation] of [
  ['has no pin', { isPinned: false }],
  ['has a policy of its own', { claim: { placement: EVENLY } }],
  ['has an owner that is not known', { isApiKnown: false }],
]) {
  test(`a dependency that ${name} is left alone`, () => {
    assert.equal(patchOf(situation), undefined);
  });
}
