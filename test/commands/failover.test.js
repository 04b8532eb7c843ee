import assert from 'node:assert/strict';
import { test } from 'node:test';
import { itemsOf, onFleet } from '../support/fleet.js';
import {
  armed,
  binding,
  BY_ROOM,
  cluster,
  dependency,
  EVENLY,
  ONE_CORE_EACH,
  sharesOf,
} from '../support/objects.js';
import { assertFails } from '../support/rules.js';
import { ROOT, run } from '../support/run.js';

const east = (name, cores) => cluster(name, { cores, spec: { region: 'east' } });
const CLUSTERS = [east('member1'), east('member2'), cluster('member3', { cores: 10 })];
const only = (...clusterNames) => ({ placement: { ...EVENLY, clusterAffinity: { clusterNames } } });
const CRD = {
  namespace: '',
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  on: { member1: 0 },
  placement: {},
};

test('the preview warns of an empty volume and of the last fallback', async () => {
  const db = binding('db', only('member1', 'member2'));
  const [{ after, warnings }] = await itemsOf('failover evict deploy db --cluster member1', [
    ...CLUSTERS,
    db,
    dependency('PersistentVolumeClaim', 'data', db),
  ]);
  assert.deepEqual(sharesOf(after), { member2: 6 });
  assert.match(
    warnings.join('\n'),
    /data stays on member1\n.*empty volume on member2\n.*last fallback/,
  );
});

test('the preview says when a claim is shared, or is on the target already', async () => {
  const db = binding('db', only('member1', 'member2'));
  const claim = dependency('PersistentVolumeClaim', 'data', db);
  const clusters = [{ name: 'member1' }, { name: 'member2' }];
  claim.spec.requiredBy.push({ namespace: 'default', name: 'backup-deployment', clusters });
  const line = 'failover evict deploy db --cluster member1 --delete-data';
  const [{ warnings }] = await itemsOf(line, [...CLUSTERS, db, claim]);
  assert.match(warnings.join('\n'), /something else still needs it\n.*on member2 already/);
  assert.doesNotMatch(warnings.join('\n'), /is deleted|empty volume/);
});

for (const [name, options, flags, refusal, remedy] of [
  ['with nowhere to go', only('member1'), '', /scheduling would then fail/, '--force'],
  ['that is suspended', { spec: { suspension: { scheduling: true } } }, '', /suspended/, '--force'],
  [
    'that cannot be purged, Directly',
    { spec: { preserveResourcesOnDeletion: true } },
    '--purge-mode Immediately',
    /preserveResourcesOnDeletion/,
    '--force',
  ],
  [
    'that holds data',
    CRD,
    '--force',
    /would be deleted from member1, with its data/,
    '--delete-data',
  ],
]) {
  test(`evicting something ${name} needs ${remedy}`, async () => {
    const line = `failover evict ${options.kind ?? 'deploy'}/x --cluster member1 ${flags}`;
    const fleet = [...CLUSTERS, binding('x', options)];
    assert.match((await itemsOf(line, fleet))[0].skipped, refusal);
    assert.equal((await itemsOf(`${line} ${remedy}`, fleet))[0].skipped, undefined);
  });
}

test('a drain lists what is not a workload as left behind', async () => {
  const fleet = [
    ...CLUSTERS,
    binding('web'),
    binding('kiosks', CRD),
    binding('away', { on: { member2: 1 } }),
  ];
  const { stdout } = await onFleet('failover evict --all -A --cluster member1', fleet);
  assert.match(
    stdout,
    /not a workload, so it is left behind.*\n +CustomResourceDefinition kiosks\nIn all: 1 workload/,
  );
  assertFails(
    await onFleet('failover evict --all --cluster membr1', fleet),
    /did you mean member1/,
  );
});

test('status says what keeps failover from being armed', async () => {
  const fleet = [
    ...CLUSTERS,
    binding('armed', { spec: armed() }),
    binding('bare', { ...only('member1'), apiVersion: 'shop.example.com/v1', kind: 'Kiosk' }),
  ];
  assert.deepEqual(
    (await itemsOf('failover status', fleet)).map(({ missing }) => missing),
    [[], ['failover.application', 'propagateDeps', 'a health rule for Kiosk', 'anywhere to go']],
  );
});

test('simulate finds the stranded, the exposed and the overfilled', async () => {
  const roomy = { placement: BY_ROOM, spec: ONE_CORE_EACH };
  const fleet = [
    ...CLUSTERS,
    binding('a', roomy),
    binding('b', roomy),
    binding('local', only('member1', 'member2')),
  ];
  const items = await itemsOf('failover simulate --region east', fleet);
  assert.deepEqual(
    items.map(({ stranded, noFallback }) => [stranded, noFallback]),
    [
      [false, true],
      [false, true],
      [true, false],
    ],
  );
  const { code, stdout } = await onFleet(
    'failover simulate --cluster member1 member2 --exit-code',
    fleet,
  );
  assert.match(
    stdout,
    /3 workloads affected, 1 stranded.*\n! member3 is overfilled: the batch adds 12 cpu/,
  );
  assert.deepEqual(
    [code, (await onFleet('failover simulate --cluster member1 --exit-code', fleet)).code],
    [2, 0],
  );
});

test('the preview warns once of empty volumes on one cluster', async () => {
  const line = 'failover evict sts orders -n shop --cluster member1 -o json';
  const { stdout } = await run(`${line} --snapshot examples/fleet.yaml`, { cwd: ROOT });
  const [{ warnings }] = JSON.parse(stdout).items;
  assert.deepEqual(
    warnings.filter((warning) => warning.includes('empty volume')),
    ['the replacement starts with an empty volume on member2'],
  );
});

test('one reason for skipping several is worded for each of them', async () => {
  const definitions = ['one', 'two'].map((name) => binding(name, CRD));
  const { stdout } = await onFleet('failover evict --all -A --cluster member1', [
    ...CLUSTERS,
    ...definitions,
  ]);
  assert.match(stdout, /^Skipped 2, each because it is not a workload/m);
});
