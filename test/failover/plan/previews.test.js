// What the previews of `failover` refuse and predict.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { declaringClaim } from '../../support/claims.js';
import { quarantined } from '../../support/evictions.js';
import { itemsOf } from '../../support/fleet.js';
import {
  armed,
  binding,
  BY_ROOM,
  DUPLICATED,
  healthy,
  LONG_AGO,
  ONE_CORE_EACH,
  sharesOf,
} from '../../support/objects.js';
import { withRoom } from '../../support/scheduling.js';
import { evicted } from '../../support/situations.js';

const CLUSTERS = withRoom({ a: 9, b: 9, c: 9 });
const onA = (options) => binding('web', { on: { a: 6 }, ...options });

async function preview(line, web, clusters = CLUSTERS) {
  const [item] = await itemsOf(`failover ${line}`, [...clusters, web]);
  return item;
}

describe('evict', () => {
  const WITH_UNKNOWN_CLAIM = declaringClaim(onA(), 'data');
  const PRESERVED = onA({ spec: { preserveResourcesOnDeletion: true } });

  for (const [rule, web, flags, isRefused] of [
    ['is refused on v1.14', onA(), '--karmada-version v1.14.0', true],
    ['is allowed from v1.15', onA(), '--karmada-version v1.15.0', false],
    ["is refused if a claim's binding cannot be found", WITH_UNKNOWN_CLAIM, '', true],
    ['even with --force', WITH_UNKNOWN_CLAIM, '--force', true],
    ['but not with --delete-data', WITH_UNKNOWN_CLAIM, '--delete-data', false],
    ['is allowed for preserved resources, Gracefully', PRESERVED, '', false],
    [
      'is refused without a policy, even with --force',
      onA({ metadata: { labels: {} } }),
      '--force',
      true,
    ],
  ]) {
    test(rule, async () => {
      const { skipped } = await preview(`evict deploy/web --cluster a ${flags}`, web);
      assert.equal(skipped !== undefined, isRefused, skipped);
    });
  }

  // In these fleets, the only thing to warn of is a dip in ready replicas.
  for (const [rule, purgeMode, flags, dips] of [
    ['is graceful by default, so ready replicas do not dip', undefined, '', false],
    ["follows the policy's purgeMode", 'Directly', '', true],
    ['follows --purge-mode before the policy', 'Directly', '--purge-mode Gracefully', false],
  ]) {
    test(rule, async () => {
      const web = onA({ spec: armed({ purgeMode }), status: healthy({ a: 6 }) });
      const { warnings } = await preview(`evict deploy/web --cluster a ${flags}`, web);
      assert.equal(warnings.length, dips ? 1 : 0);
    });
  }
});

describe('a workload with 5 replicas on a and 1 on b, which are both full', () => {
  const spec = { ...ONE_CORE_EACH, ...armed() };
  const web = binding('web', { on: { a: 5, b: 1 }, placement: BY_ROOM, spec });

  for (const [rule, room, isArmed] of [
    ['has a fallback if its largest share fits elsewhere', 5, true],
    ['has none if only its smallest does', 4, false],
  ]) {
    test(rule, async () => {
      const status = await preview('status', web, withRoom({ a: 0, b: 0, c: room }));
      assert.equal(status.armed, isArmed);
    });
  }
});

describe('release', () => {
  test('warns that it ends the wait of a Directly replacement, and only then', async () => {
    const warningsOf = async (purged) => {
      const web = evicted(onA(), 'b', { purge: 'Directly', purgeStartedAt: LONG_AGO, purged });
      return (await preview('release deploy/web --force', web)).warnings.join('\n');
    };
    assert.match(await warningsOf(undefined), /replacement starts now.* may still run on b/);
    assert.doesNotMatch(await warningsOf(true), /may still run/);
  });

  for (const [rule, options, flags, expected] of [
    ['does not bring a Divided workload back', {}, '', { a: 6 }],
    ['brings a Duplicated one back', { placement: DUPLICATED }, '', { a: 6, b: 6, c: 6 }],
    [
      '--cluster lifts only that quarantine',
      { placement: DUPLICATED },
      '--cluster c',
      { a: 6, c: 6 },
    ],
  ]) {
    test(rule, async () => {
      const web = quarantined(onA(options), 'b', 'c');
      const { after, skipped } = await preview(`release deploy/web ${flags}`, web);
      assert.deepEqual([sharesOf(after), skipped], [expected, undefined]);
    });
  }
});
