import assert from 'node:assert/strict';
import { test } from 'node:test';
import { itemsOf } from '../support/fleet.js';
import {
  binding,
  BY_ROOM,
  cluster,
  DUPLICATED,
  EVENLY,
  LONG_AGO,
  ONE_CORE_EACH,
  PACKED,
  sharesOf,
  TAINTED,
  weighted,
} from '../support/objects.js';

const [a, b, c] = [
  cluster('a', { cores: 10 }),
  cluster('b', { cores: 20 }),
  cluster('c', { cores: 30 }),
];
const only = (...clusterNames) => ({ clusterNames });
const spread = (spreadByField, minGroups, maxGroups) => ({ spreadByField, minGroups, maxGroups });
const inRegion = (name, region, cores) => cluster(name, { cores, spec: { region } });
const GROUPS = {
  clusterAffinities: [
    { affinityName: 'first', ...only('a') },
    { affinityName: 'second', ...only('b') },
  ],
};
const ON_SECOND = { schedulerObservingAffinityName: 'second' };

async function predicted(command, clusters, { spec, ...options }, flags = '') {
  const web = binding('web', { spec: { ...ONE_CORE_EACH, ...spec }, ...options });
  const [item] = await itemsOf(`${command} deploy/web ${flags}`, [...clusters, web]);
  return item;
}

const CASES = [
  [
    'static weights ignore room',
    'rebalance',
    [a, b, c],
    { on: { a: 90 }, placement: weighted({ a: 2, c: 1 }) },
    { a: 60, c: 30 },
  ],
  [
    'a fresh dynamic run counts what is held',
    'rebalance',
    [a, b, c],
    { on: { a: 40 }, placement: BY_ROOM },
    { a: 20, b: 8, c: 12 },
  ],
  [
    'a steady run adds only the shortfall',
    'why',
    [a, b, c],
    { on: { a: 4 }, placement: BY_ROOM, spec: { replicas: 10 } },
    { a: 5, b: 2, c: 3 },
  ],
  [
    'a steady run shrinks in proportion',
    'why',
    [a, b, c],
    { on: { a: 8, b: 4 }, placement: BY_ROOM, spec: { replicas: 3 } },
    { a: 2, b: 1 },
  ],
  ['a binding at rest stays', 'why', [a, b, c], { on: { a: 6 } }, { a: 6 }],
  [
    'a changed policy is applied',
    'why',
    [a, b, c],
    { on: { a: 6 }, metadata: { annotations: {} } },
    { a: 2, b: 2, c: 2 },
  ],
  [
    'Aggregated takes the fewest clusters',
    'rebalance',
    [a, b, c],
    { on: { a: 5 }, placement: PACKED, spec: { replicas: 40 } },
    { b: 16, c: 24 },
  ],
  [
    'Aggregated grows where it is',
    'why',
    [a, b, c],
    { on: { a: 5 }, placement: PACKED, spec: { replicas: 9 } },
    { a: 9 },
  ],
  [
    'a taint keeps out only newcomers',
    'rebalance',
    ['a', 'b'].map((name) => cluster(name, { spec: TAINTED })).concat(c),
    { on: { a: 6 } },
    { a: 3, c: 3 },
  ],
  [
    'a toleration lets them in',
    'rebalance',
    [a, cluster('b', { spec: TAINTED })],
    { on: { a: 6 }, placement: { ...EVENLY, clusterTolerations: [{ operator: 'Exists' }] } },
    { a: 3, b: 3 },
  ],
  [
    'a missing API or an eviction task excludes',
    'rebalance',
    [a, b, cluster('c', { status: { apiEnablements: [] } })],
    { on: { a: 6 }, spec: { gracefulEvictionTasks: [{ fromCluster: 'b' }] } },
    { a: 6 },
  ],
  [
    'a deleting cluster is left',
    'why',
    [cluster('a', { metadata: { deletionTimestamp: LONG_AGO } }), b],
    { on: { a: 6 } },
    { b: 6 },
  ],
  [
    'a rebalance returns to the first group',
    'rebalance',
    [a, b],
    { on: { b: 6 }, placement: { ...GROUPS, ...EVENLY }, status: ON_SECOND },
    { a: 6 },
  ],
  [
    'a steady run stays in its group',
    'why',
    [a, b],
    { on: { b: 6 }, placement: GROUPS, status: ON_SECOND },
    { b: 6 },
  ],
  [
    'overflow fills tiers in order',
    'rebalance',
    [a, b, c],
    {
      on: { c: 14 },
      placement: {
        ...BY_ROOM,
        clusterAffinities: [{ affinityName: 'x', ...only('a'), overflowAffinities: [only('b')] }],
      },
    },
    { a: 10, b: 4 },
  ],
  [
    'spreading swaps in a roomier cluster',
    'rebalance',
    [a, b, c],
    {
      on: { a: 5 },
      placement: { ...BY_ROOM, spreadConstraints: [spread('cluster', 1, 1)] },
      spec: { replicas: 25 },
    },
    { c: 25 },
  ],
  [
    'each region gives its best cluster',
    'rebalance',
    [
      inRegion('a', 'x', 5),
      inRegion('b', 'x', 9),
      inRegion('c', 'y', 9),
      inRegion('d', 'z', 1),
      cluster('e'),
    ],
    {
      on: { e: 3 },
      placement: { spreadConstraints: [spread('region', 2, 2), spread('cluster', 2, 2)] },
    },
    { b: 3, c: 3 },
  ],
  [
    'a non-workload goes to every cluster',
    'why',
    [a, b],
    { on: { a: 0 }, placement: BY_ROOM, spec: { replicaRequirements: undefined } },
    { a: 0, b: 0 },
  ],
  [
    'scaling to zero empties the list',
    'why',
    [a, b],
    { on: { a: 2 }, placement: DUPLICATED, spec: { replicas: 0 } },
    {},
  ],
  [
    'a suspended binding stays',
    'rebalance',
    [a, b],
    { on: { a: 6 }, spec: { suspension: { scheduling: true } } },
    { a: 6 },
  ],
  [
    'the largest count is answered',
    'rebalance',
    [a, b, c],
    { on: { a: 2 ** 31 - 1 }, placement: weighted({ a: 1, b: 2, c: 2 }) },
    { a: 429496729, b: 858993459, c: 858993459 },
  ],
];

for (const [name, command, clusters, options, expected] of CASES) {
  test(name, async () => {
    const { after, exact, unschedulable } = await predicted(command, clusters, options);
    assert.deepEqual([sharesOf(after), exact, unschedulable], [expected, true, undefined]);
  });
}

test('only no fit empties the placement', async () => {
  const noFit = await predicted('rebalance', [a], {
    on: { a: 6 },
    placement: { ...EVENLY, clusterAffinity: only('z') },
  });
  assert.deepEqual(
    [noFit.after, noFit.unschedulable],
    [[], 'no cluster fits: 0 of 1 cluster can be used'],
  );
  const noRoom = await predicted('why', [a], {
    on: { a: 6 },
    placement: BY_ROOM,
    spec: { replicas: 17 },
  });
  assert.deepEqual(
    [sharesOf(noRoom.after), noRoom.unschedulable],
    [{ a: 6 }, 'the clusters have room for 16 of 17 replicas'],
  );
});

test("resource models offer each node its grade's minimum", async () => {
  const resourceModels = [{ grade: 1, ranges: [{ name: 'cpu', min: '2500m' }] }];
  const resourceSummary = {
    allocatable: { cpu: '99', pods: '99' },
    allocatableModelings: [{ grade: 1, count: 3 }],
  };
  const modelled = cluster('a', { spec: { resourceModels }, status: { resourceSummary } });
  const { clusters } = await predicted('why', [modelled], { on: { a: 1 }, placement: BY_ROOM });
  assert.deepEqual([clusters[0].room, clusters[0].limitedBy], [6, 'cpu, by resource models']);
});

const many = (coresOf) =>
  Array.from({ length: 14 }, (_, i) => cluster(`m${i + 10}`, { cores: coresOf(i) }));

for (const [name, clusters, options, flags, uncertainty] of [
  ['another scheduler', [a], { spec: { schedulerName: 'mine' } }, '', /scheduled by "mine"/],
  ['several components', [a], { spec: { components: [{}, {}] } }, '', /components/],
  ['workload affinity', [a], { placement: { workloadAffinity: {} } }, '', /workload affinity/],
  [
    'a deciding tie among many',
    many((i) => (i ? 50 : 1)),
    { on: { m10: 2 }, placement: PACKED },
    '',
    /tie/,
  ],
  [
    'many clusters without a tie',
    many((i) => 10 + i),
    { on: { m10: 2 }, placement: PACKED },
    '',
    undefined,
  ],
  [
    'an old release without a remainder',
    [a, b, c],
    { on: { a: 6 } },
    '--karmada-version 1.15',
    undefined,
  ],
]) {
  test(`${name} is ${uncertainty ? 'a' : 'no'} doubt`, async () => {
    const { exact, warnings } = await predicted('rebalance', clusters, options, flags);
    assert.equal(exact, uncertainty === undefined);
    if (uncertainty) assert.match(warnings.join(), uncertainty);
  });
}
