// What the scenarios of `rebalance --surge` and `failover restore` share.
import assert from 'node:assert/strict';
import { eventually } from './eventually.js';

/** Long enough for pods that are removed at once to be gone before their replacements are ready. */
export const POD_START_MS = 5000;
export const REPLICAS = 6;
export const MEMBERS = ['member1', 'member2', 'member3'];
export const EVEN = { member1: 2, member2: 2, member3: 2 };
export const LOPSIDED = { member1: 3, member2: 3 };

export const surgeOf = (site, name) =>
  site.binding(name).metadata.annotations?.['kubectl-karmada.io/surge'];

export const groupOf = (site, name) => site.binding(name).status.schedulerObservingAffinityName;

/** Waits until the binding has no record of a surge, and no holds but the user's own. */
export function untilClosed(site, name, suspension = {}) {
  return eventually(() => {
    const { spec } = site.binding(name);
    assert.equal(surgeOf(site, name), undefined);
    assert.deepEqual(spec.requiredBy ?? [], []);
    assert.deepEqual(spec.suspension ?? {}, suspension);
  });
}

/** Kills the command once `target` has pods. They are left broken, so that it cannot have ended. */
export async function abandon({ site, user }, line, target) {
  site.break(target, 'web');
  await user.killMidway(line, () => site.untilPodsOn(target, 'web'));
  assert.ok(surgeOf(site, 'web'), 'no surge is recorded');
  assert.ok((await user.status('web')).surge, 'failover status shows no surge');
}

/** Runs a move of `web` to its end, and expects that it never had fewer ready pods. */
export async function moveWithoutDip(actors, line, { target, after, isKilled }) {
  const { site, user, note } = actors;
  const seen = site.follow('web');
  if (isKilled) {
    await abandon(actors, line, target);
    site.fix(target, 'web');
  }
  await user.succeeds(line);
  assert.equal(
    site.counts('web')[target],
    after[target],
    'it ended before the new pods were ready',
  );
  await site.untilRuns('web', after);
  await untilClosed(site, 'web');
  note(`ready pods: lowest ${seen.lowest}, highest ${seen.highest}`);
  assert.equal(seen.lowest, REPLICAS);
}
