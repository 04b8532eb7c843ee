// Which workloads a rebalance passes over or refuses. Each would move from member1 to member2.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { declaringClaim } from '../support/claims.js';
import { itemsOf } from '../support/fleet.js';
import {
  binding,
  BY_ROOM,
  dependency,
  ONE_CORE_EACH,
  targets,
  weighted,
} from '../support/objects.js';
import { withRoom } from '../support/scheduling.js';

const web = (options) => binding('web', { placement: weighted({ member2: 1 }), ...options });

function table(title, rows) {
  describe(title, () => {
    for (const [rule, selection, objects, isSkipped] of rows) {
      test(rule, async () => {
        const fleet = [...withRoom({ member1: 9, member2: 9 }), ...objects];
        const [{ skipped }] = await itemsOf(`rebalance ${selection}`, fleet);
        assert.equal(skipped !== undefined, isSkipped, skipped);
      });
    }
  });
}

/** The claim of `web`. Another workload needs it on `neededOn`; its own policy puts it on `placedOn`. */
function claim({ neededOn, placedOn }) {
  const data = dependency('PersistentVolumeClaim', 'data', web());
  if (placedOn) data.spec.clusters = targets({ [placedOn]: 0 });
  if (neededOn) {
    const clusters = targets({ [neededOn]: 1 });
    data.spec.requiredBy.push({ namespace: 'default', name: 'backup-deployment', clusters });
  }
  return data;
}

table(
  'data',
  [
    [
      'a claim that another workload needs there is safe',
      [web(), claim({ neededOn: 'member1' })],
      false,
    ],
    ['one that it needs elsewhere is not', [web(), claim({ neededOn: 'member2' })], true],
    [
      'a claim that its own policy puts there is safe',
      [web(), claim({ placedOn: 'member1' })],
      false,
    ],
    ['a claim whose binding cannot be found is not', [declaringClaim(web(), 'data')], true],
    ['a ConfigMap holds no data', [web(), dependency('ConfigMap', 'settings', web())], false],
    [
      'a cluster that keeps some replicas keeps the claim',
      [web({ placement: weighted({ member1: 1, member2: 1 }) }), claim({})],
      false,
    ],
  ].map(([rule, ...rest]) => [rule, 'deploy/web', ...rest]),
);

// Its policy has not been applied, so it would move even without a trigger.
const NEVER_SCHEDULED = web({
  metadata: { annotations: {} },
  status: { lastScheduledTime: undefined },
});
const SUSPENDED = web({ spec: { suspension: { scheduling: true } } });
const SETTLED = web({ on: { member2: 6 } });
const TOO_LARGE = web({ placement: BY_ROOM, spec: { ...ONE_CORE_EACH, replicas: 99 } });

table('in bulk and by name', [
  ['one that would move is taken in bulk', '--all', [web()], false],
  ['one that was never scheduled is passed over in bulk', '--all', [NEVER_SCHEDULED], true],
  ['but taken by name', 'deploy/web', [NEVER_SCHEDULED], false],
  ['one that would not move is taken by name', 'deploy/web', [SETTLED], false],
  ['one that would fail but keep its clusters is taken by name', 'deploy/web', [TOO_LARGE], false],
  ['a suspended one is passed over in bulk', '--all', [SUSPENDED], true],
  ['and refused by name, even with --force', 'deploy/web --force', [SUSPENDED], true],
]);
