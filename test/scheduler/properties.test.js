import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { DEFAULT_MODEL } from '../../src/scheduler/model.ts';
import { totalReplicas } from '../../src/karmada/api/targets.ts';
import { prepareMembers } from '../../src/scheduler/members.ts';
import { predict } from '../../src/scheduler/predict.ts';
import { apportion } from '../../src/karmada/api/webster.ts';
import {
  binding,
  BY_ROOM,
  cluster,
  DUPLICATED,
  ONE_CORE_EACH,
  PACKED,
  sharesOf,
  TAINTED,
  weighted,
} from '../support/objects.js';

const NAMES = ['a', 'b', 'c', 'd', 'e', 'f'];
const holds = (property) => fc.assert(property, { seed: 3, numRuns: 500 });

const traits = fc.record({
  cores: fc.nat(40),
  isTainted: fc.boolean(),
  region: fc.constantFrom('x', 'y', 'z'),
});
const fleets = fc
  .array(traits, { minLength: 6, maxLength: 6 })
  .map((all) =>
    all.map(({ cores, isTainted, region }, index) =>
      cluster(NAMES[index], { cores, spec: { region, ...(isTainted && TAINTED) } }),
    ),
  );
const shares = fc.dictionary(fc.constantFrom(...NAMES), fc.integer({ min: 1, max: 9 }));
const spreadConstraints = fc.subarray([
  { spreadByField: 'cluster', minGroups: 1, maxGroups: 3 },
  { spreadByField: 'region', minGroups: 2, maxGroups: 2 },
]);
const workloads = fc
  .record({
    on: shares,
    replicas: fc.integer({ min: 1, max: 60 }),
    strategy: fc.oneof(fc.constantFrom(BY_ROOM, PACKED, DUPLICATED), shares.map(weighted)),
    exclude: fc.subarray(NAMES, { maxLength: 2 }),
    spreadConstraints,
  })
  .map(({ on, replicas, strategy, exclude, ...rest }) => {
    const placement = { ...strategy, ...rest, clusterAffinity: { exclude } };
    return binding('web', {
      on,
      placement,
      spec: { replicas, ...ONE_CORE_EACH },
      metadata: { annotations: {} },
    });
  });

const catchFailure = (web, clusters, fresh) =>
  predict(web, { members: prepareMembers(clusters), ...DEFAULT_MODEL, failures: [] }, { fresh });

test('replicas add up, and no filtered cluster is chosen', () => {
  let placed = 0;
  holds(
    fc.property(workloads, fleets, fc.boolean(), (web, clusters, fresh) => {
      const { after, failure } = catchFailure(web, clusters, fresh);
      if (failure) return;
      placed += 1;
      const { replicas, placement, clusters: before } = web.spec;
      assert.equal(
        totalReplicas(after),
        placement.replicaScheduling ? replicas : replicas * after.length,
      );
      for (const { name } of after) {
        assert.ok(!placement.clusterAffinity.exclude.includes(name));
        assert.ok(name in sharesOf(before) || !clusters[NAMES.indexOf(name)].spec.taints);
      }
    }),
  );
  assert.ok(placed > 250, `only ${placed} cases were placed`);
});

test('the order of the clusters is irrelevant', () => {
  const orders = fc.shuffledSubarray([0, 1, 2, 3, 4, 5], { minLength: 6 });
  holds(
    fc.property(workloads, fleets, orders, fc.boolean(), (web, clusters, order, fresh) => {
      const shuffled = order.map((index) => clusters[index]);
      assert.deepEqual(
        catchFailure(web, shuffled, fresh).after,
        catchFailure(web, clusters, fresh).after,
      );
    }),
  );
});

test('growing under static weights never shrinks a share', () => {
  const clusters = NAMES.map((name) => cluster(name));
  holds(
    fc.property(shares, fc.integer({ min: 1, max: 1e6 }), fc.nat(20), (weights, replicas, more) => {
      const sharesAt = (size) =>
        sharesOf(
          catchFailure(
            binding('web', { on: { a: size }, placement: weighted(weights) }),
            clusters,
            true,
          ).after,
        );
      const grown = sharesAt(replicas + more);
      for (const [name, share] of Object.entries(sharesAt(replicas))) {
        assert.ok(grown[name] >= share);
      }
    }),
  );
});

test("the shortcut gives what Webster's method gives seat by seat", () => {
  const weights = fc.array(fc.oneof(fc.nat(3), fc.nat(500)), { minLength: 1, maxLength: 9 });
  holds(
    fc.property(
      weights.filter((all) => all.some(Boolean)),
      fc.nat(80),
      (all, total) => {
        const seats = all.map(() => 0);
        const claim = (index) => all[index] / (2 * seats[index] + 1);
        for (let seat = 0; seat < total; seat += 1) {
          const [winner] = [...all.keys()].sort(
            (x, y) => claim(y) - claim(x) || seats[x] - seats[y],
          );
          seats[winner] += 1;
        }
        const parties = all.map((weight, index) => ({ name: String(index), weight }));
        assert.deepEqual(apportion(total, parties, false), seats);
      },
    ),
  );
});
