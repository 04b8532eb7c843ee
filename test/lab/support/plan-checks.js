// Holds a plan against what the members held before the change, and hold now.
import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { comparable, isManaged, keyOf } from './holdings.js';

const RUNS_PODS = ['Deployment', 'StatefulSet'];

/** One for each workload and member. Namespaces are in every member, and are left out. */
function copiesOf({ items }) {
  return items
    .filter(({ workload }) => workload.namespace)
    .flatMap(({ workload: { kind, name }, members, manifests }) =>
      members.map((member) => ({
        ...member,
        key: keyOf(member.name, kind, name),
        app: RUNS_PODS.includes(kind) ? name : undefined,
        manifest: manifests[member.name],
      })),
    );
}

function actionBetween(old, now) {
  if (!old) return now ? 'create' : 'none';
  if (!now) return 'delete';
  if (!isManaged(now)) return 'orphan';
  if (old.metadata.uid !== now.metadata.uid) return 'replace';
  return isDeepStrictEqual(comparable(old), comparable(now)) ? 'none' : 'update';
}

function checkObjects(copies, before, after) {
  const present = [...after.objects].filter(([, object]) => isManaged(object)).map(([key]) => key);
  const planned = copies.filter(({ manifest }) => manifest).map(({ key }) => key);
  assert.deepEqual(present.sort(), planned.sort());

  for (const { key, manifest, action, dispatching } of copies) {
    const [old, now] = [before.objects.get(key), after.objects.get(key)];
    const isHeldBack = dispatching === 'suspended';
    if (manifest && !isHeldBack) {
      assert.deepEqual({ [key]: comparable(now) }, { [key]: comparable(manifest) });
    }
    // The Work is as it was, and the plan cannot tell how far the member is behind it.
    if (dispatching === 'resumed') continue;
    assert.equal(`${key}: ${actionBetween(old, now)}`, `${key}: ${isHeldBack ? 'none' : action}`);
  }
}

function checkPods(copies, before, after) {
  for (const { key, app, name, restartsPods, dispatching } of copies.filter((copy) => copy.app)) {
    const [old, now] = [before.podsOf(name, app), after.podsOf(name, app)];
    const { metadata, spec, status } = after.objects.get(key) ?? {};
    assert.equal(now.length, spec?.replicas ?? 0, `${key} has not got its pods`);
    if (!spec) continue;
    assert.equal(status.observedGeneration, metadata.generation, `${key} is not observed`);
    assert.equal(status.updatedReplicas ?? 0, spec.replicas, `${key} is rolling out`);
    assert.equal(status.readyReplicas ?? 0, spec.replicas, `${key} is not ready`);
    if (dispatching === 'resumed') continue;

    const survivors = now.filter((uid) => old.includes(uid)).length;
    const restarts = restartsPods && dispatching !== 'suspended';
    const expected = restarts ? 0 : Math.min(old.length, now.length);
    assert.equal(survivors, expected, `${key} kept ${survivors} pods; restartsPods: ${restarts}`);
  }
}

/** A StatefulSet's claims carry its selector's label, and a danger names it in their place. */
function checkData({ dangers }, before, after) {
  const kept = after.claims.map(({ object }) => object.metadata);
  const isKept = ({ uid }) => kept.some((each) => each.uid === uid && !each.deletionTimestamp);
  const lost = before.claims
    .filter(({ object }) => !isKept(object.metadata))
    .map(
      ({ cluster, object: { metadata } }) => `${cluster} ${metadata.labels.app ?? metadata.name}`,
    );
  const foretold = dangers
    .filter(({ reason }) => reason === 'DeletesData')
    .flatMap(({ message, workloads }) =>
      message.match(/member\d/g).map((cluster) => `${cluster} ${workloads[0].name}`),
    );
  assert.deepEqual(new Set(lost), new Set(foretold));
}

export function checkMembers(plan, before, after) {
  const copies = copiesOf(plan);
  checkObjects(copies, before, after);
  checkPods(copies, before, after);
  checkData(plan, before, after);
}
