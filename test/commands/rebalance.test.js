import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { itemsOf, onFleet } from '../support/fleet.js';
import {
  binding,
  BY_ROOM,
  cluster,
  dependency,
  deployment,
  EVENLY,
  healthy,
  ONE_CORE_EACH,
  TAINTED,
  weighted,
} from '../support/objects.js';
import { assertFails } from '../support/rules.js';
import { run } from '../support/run.js';

const CLUSTERS = [cluster('member1'), cluster('member2')];
const TO_MEMBER2 = { placement: weighted({ member2: 1 }) };
const namesOf = (items) => items.map(({ workload }) => workload.name).join(' ');

test('the preview shows each cluster before and after, with its dangers', async () => {
  const web = binding('web', { ...TO_MEMBER2, status: healthy({ member1: 6 }) });
  const { code, stdout } = await onFleet('rebalance deploy web', [
    CLUSTERS[0],
    cluster('member2', { ready: 'False' }),
    web,
  ]);
  const expected = `Deployment default/web: 6 replicas move
  member1  6 → 0  -6  ░░░░░░
  member2  0 → 6  +6  ▓▓▓▓▓▓
  ! member2 is not Ready
  ! member1 drops to zero replicas
  ! ready replicas will dip from 6 to 0 until the new ones start; --surge starts them first
  ✗ refused: Deployment default/web is not rebalanced: member2 is not Ready; fix that first; --force goes ahead all the same

`;
  assert.deepEqual([code, stdout], [0, expected]);
});

test('an item has the promised fields', async () => {
  assert.deepEqual(await itemsOf('rebalance --all', [...CLUSTERS, binding('web')]), [
    {
      workload: { apiVersion: 'apps/v1', kind: 'Deployment', namespace: 'default', name: 'web' },
      binding: { namespace: 'default', name: 'web-deployment' },
      before: [{ name: 'member1', replicas: 6 }],
      after: [
        { name: 'member1', replicas: 3 },
        { name: 'member2', replicas: 3 },
      ],
      exact: true,
      warnings: [],
    },
  ]);
});

test('says why nothing would move, and --exit-code tells', async () => {
  const still = await onFleet('rebalance deploy web --exit-code', [
    CLUSTERS[0],
    cluster('member2', { spec: TAINTED }),
    binding('web'),
  ]);
  assert.match(still.stdout, /nothing would move: member2 is still tainted maintenance:NoSchedule/);
  const moving = await onFleet('rebalance --all --exit-code', [...CLUSTERS, binding('web')]);
  assert.deepEqual([still.code, moving.code], [0, 2]);
});

test('warns when moves that each fit overfill a cluster together', async () => {
  const clusters = [cluster('member1', { cores: 0 }), cluster('member2', { cores: 10 })];
  const pair = ['a', 'b'].map((name) => binding(name, { ...TO_MEMBER2, spec: ONE_CORE_EACH }));
  const overcommits = async (line) =>
    (await itemsOf(line, [...clusters, ...pair]))[0].warnings.filter((w) => /overfill/.test(w));
  assert.deepEqual(await overcommits('rebalance deploy a'), []);
  assert.deepEqual(await overcommits('rebalance --all'), [
    'member2 is overfilled: the batch adds 12 cpu, and 10 is free',
  ]);
});

test('a real run would refuse to strand a workload, or to delete data, until told to', async () => {
  const stranded = binding('stranded', {
    placement: { ...EVENLY, clusterAffinity: { clusterNames: ['gone'] } },
  });
  const db = binding('db', TO_MEMBER2);
  const fleet = [...CLUSTERS, stranded, db, dependency('PersistentVolumeClaim', 'data', db)];
  const refusals = async (flags) =>
    (await itemsOf(`rebalance deploy stranded db ${flags}`, fleet)).map(({ skipped }) => skipped);
  const [nowhere, data] = await refusals('');
  assert.match(nowhere, /nowhere to run/);
  assert.match(data, /PersistentVolumeClaim default\/data would be deleted from member1/);
  assert.deepEqual(await refusals('--force'), [undefined, data]);
  assert.deepEqual(await refusals('--delete-data'), [nowhere, undefined]);
  assertFails(await onFleet('rebalance --all --delete-data', fleet), /only with names/);
});

test('in bulk, what would not move is counted, and what is no workload is named', async () => {
  const settings = binding('settings', { apiVersion: 'v1', kind: 'ConfigMap', on: { member1: 0 } });
  const even = binding('even', { on: { member1: 3, member2: 3 } });
  const { stdout } = await onFleet('rebalance --all', [
    ...CLUSTERS,
    settings,
    even,
    binding('web'),
  ]);
  assert.match(
    stdout,
    /Skipped 1: it is not a workload.*\n {2}ConfigMap default\/settings\nSkipped 1: it would not move: it is already/,
  );
  assert.match(stdout, /In all: 1 workload, 3 replicas, 1 wave\./);
});

test('waves follow --batch and --max-moves, and free room goes alone by default', async () => {
  const wavesOf = async (flags, placement) => {
    const fleet = [
      ...CLUSTERS,
      ...['a', 'b', 'c', 'd'].map((name) => binding(name, { placement })),
    ];
    return Number(
      /(\d+) waves?\./.exec((await onFleet(`rebalance --all ${flags}`, fleet)).stdout)[1],
    );
  };
  assert.deepEqual(
    [await wavesOf(''), await wavesOf('--batch 3'), await wavesOf('--max-moves 5')],
    [1, 2, 4],
  );
  assert.deepEqual([await wavesOf('', BY_ROOM), await wavesOf('--batch 2', BY_ROOM)], [4, 2]);
});

test('workloads are chosen by type, label, namespace, cluster and policy', async () => {
  const claimed = { metadata: { annotations: { 'propagationpolicy.karmada.io/name': 'mine' } } };
  const fleet = [
    ...CLUSTERS,
    binding('a', claimed),
    binding('b', { on: { member2: 1 } }),
    binding('c', { namespace: 'other' }),
    binding('role', {
      namespace: '',
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'ClusterRole',
    }),
  ];
  const labelled = [...fleet, deployment('a', { labels: { tier: 'front' } }), deployment('b')];
  for (const [flags, names] of [
    ['--all', 'a b'],
    ['--all -n other', 'c'],
    ['--all -A', 'a b c role'],
    ['deployments.apps --all -A', 'a b c'],
    ['clusterrole --all', 'role'],
    ['--all --cluster member2', 'b'],
    ['--all -A --policy mine', 'a'],
    ['-l tier=front', 'a'],
    ['-l !tier', 'b'],
  ]) {
    assert.equal(namesOf(await itemsOf(`why ${flags}`, labelled)), names, flags);
  }
  assertFails(await onFleet('why -l tier=front', fleet), /-l needs the workloads' labels/);
  assertFails(await onFleet('why deploy a --all', fleet), /names cannot go with/);
});

test('a name that is not found says which namespace was searched', async () => {
  const fleet = [...CLUSTERS, binding('web', { namespace: 'shop' })];
  assertFails(
    await onFleet('why deploy/web', fleet),
    /no such Deployment in the namespace default/,
  );
});

test('a malformed object fails alone, by name', async () => {
  const fleet = [
    ...CLUSTERS,
    binding('bad', { spec: { replicas: 'six' } }),
    binding('good', { spec: { requiredBy: null } }),
  ];
  const result = await onFleet('rebalance --all -o json', fleet);
  assertFails(
    result,
    /ResourceBinding default\/bad-deployment is malformed: spec.replicas must be a whole number, and is the string "six"/,
  );
  assert.equal(namesOf(JSON.parse(result.stdout).items), 'good');

  const withBadCluster = await onFleet('why deploy/good -o json', [
    ...fleet,
    cluster('odd', { cores: 'many' }),
  ]);
  assertFails(
    withBadCluster,
    /Cluster odd is malformed: status.resourceSummary.allocatable.cpu must be a quantity/,
  );
  assert.equal(JSON.parse(withBadCluster.stdout).items[0].exact, false);
});

test('a malformed placement is not taken for a sound one that resembles it', async () => {
  const spreading = (name, maxGroups) =>
    binding(name, {
      placement: { ...EVENLY, spreadConstraints: [{ spreadByField: 'cluster', maxGroups }] },
    });
  const items = [...CLUSTERS, spreading('good', null), spreading('odd', 'ENDLESS')];
  const fleet = JSON.stringify({ kind: 'List', items }).replace('"ENDLESS"', '1e999');
  const files = { 'fleet.json': fleet };
  assertFails(
    await run('rebalance --all --snapshot fleet.json', { files }),
    /odd-deployment is malformed: .*maxGroups/,
  );
});

test('a fleet may be a directory of YAML and gzipped files', async () => {
  const files = {
    'd/clusters.yaml': CLUSTERS.map((each) => `---\n${JSON.stringify(each)}\n`).join(''),
    'd/more/web.json.gz': gzipSync(JSON.stringify(binding('web'))),
    'cut.json.gz': gzipSync('{}').subarray(0, 12),
  };
  assert.match(
    (await run('rebalance deploy/web --snapshot d', { files })).stdout,
    /3 replicas move/,
  );
  assertFails(
    await run('why --all --snapshot cut.json.gz', { files }),
    /cut.json.gz: cannot be unzipped/,
  );
});

test('JSON of any length is laid out as one document', async () => {
  for (const length of [0, 200, 401]) {
    const bindings = Array.from({ length }, (_, index) => binding(`app${index}`));
    const { stdout } = await onFleet('rebalance --all -o json', [...CLUSTERS, ...bindings]);
    const parsed = JSON.parse(stdout);
    assert.equal(parsed.items.length, length);
    assert.equal(stdout, `${JSON.stringify(parsed, null, 2)}\n`);
  }
});
