import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DANGER_REASONS } from '../../src/plan/findings/finding.ts';
import { BY_ROOM, EVENLY } from '../support/objects.js';
import {
  configMap,
  customization,
  job,
  object,
  on,
  override,
  patch,
  planOf,
  policy,
  reasonsOf,
  settled,
  STORAGE,
  workload,
} from '../support/plans.js';

const web = workload('web');
const placed = (placement, spec) => policy('main', [web], placement, spec);
const ON_ONE = [web, placed(on('member1'))];

const FOLLOW = { propagateDeps: true };
const claim = object('v1', 'PersistentVolumeClaim', 'data', { spec: STORAGE });
const mounting = workload('web', {
  pod: { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] },
});
const WITH_DATA = [mounting, claim, placed(on('member1'), FOLLOW)];

const settings = configMap('settings', { a: '1' });
const reading = workload('web', {
  container: { envFrom: [{ configMapRef: { name: 'settings' } }] },
});

const database = (replicas, whenScaled, ordinals) =>
  workload('db', {
    kind: 'StatefulSet',
    replicas,
    spec: {
      ordinals,
      volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: STORAGE }],
      persistentVolumeClaimRetentionPolicy: { whenScaled },
    },
  });
const DATABASE_POLICY = policy('db', [database()], on('member1'));

const DELETING = [database(3, 'Delete'), DATABASE_POLICY];
const resized = (target, replicas) =>
  override('size', [target], patch('replace', '/spec/replicas', replicas));

const kiosk = object('shop.example.com/v1', 'Kiosk', 'north', { spec: { size: 2 } });
const report = job('report');
const BAD_PATH = patch('replace', '/spec/nothing/here', 1);
const shop = object('v1', 'Namespace', 'shop');
const inShop = (each) => ({ ...each, metadata: { ...each.metadata, namespace: 'shop' } });

async function withEndedJob() {
  const fleet = await settled([report, policy('jobs', [report], on('member1'))]);
  const [copy] = fleet.find(({ kind }) => kind === 'ResourceBinding').status.aggregatedStatus;
  copy.status = { succeeded: 1, conditions: [{ type: 'Complete', status: 'True' }] };
  return fleet;
}

/** What is done, the reasons in order, and the first one's message. */
const DANGERS = [
  [
    'a mistyped cluster name',
    { given: WITH_DATA, apply: [placed(on('membr1'), FOLLOW)] },
    'DeletesData NowhereToRun',
    /default\/data.* member1/,
  ],
  [
    'a move with a claim that follows',
    { given: WITH_DATA, apply: [placed(on('member2'), FOLLOW)] },
    'DeletesData Dip',
    /default\/data.* member1/,
  ],
  [
    'turning propagateDeps off',
    { given: WITH_DATA, apply: [placed(on('member1'))] },
    'DeletesData LosesDependency',
    /default\/data/,
  ],
  ['dropping the volume', { given: WITH_DATA, apply: [web] }, 'DeletesData', /default\/data/],
  ['deleting the workload', { given: WITH_DATA, remove: [web] }, 'DeletesData', /default\/data/],
  [
    'deleting the Namespace',
    { given: [shop, ...WITH_DATA.map(inShop)], remove: [shop] },
    'DeletesData DeletesData',
    /Namespace shop .* with its data/,
  ],
  [
    'scaling down a StatefulSet that deletes its claims',
    { given: DELETING, apply: [database(1, 'Delete')] },
    'DeletesData',
    /data-db/,
  ],
  [
    'an override that scales it down',
    { given: DELETING, apply: [resized(database(), 1)] },
    'DeletesData',
    /data-db/,
  ],
  [
    'deleting an override that scaled it up',
    { given: [...DELETING, resized(database(), 5)], remove: [resized(database(), 5)] },
    'DeletesData',
    /data-db/,
  ],
  [
    'renumbering its pods',
    { given: DELETING, apply: [database(3, 'Delete', { start: 5 })] },
    'DeletesData',
    /data-db/,
  ],
  [
    'an override to no replicas',
    { given: ON_ONE, apply: [resized(web, 0)] },
    'NowhereToRun',
    /sets its replicas to 0 on member1/,
  ],
  [
    'an override to a word',
    { given: ON_ONE, apply: [resized(web, 'two')] },
    'CannotServe',
    /member1 would refuse the manifest, since spec.replicas must be a count/,
  ],
  [
    'an override that removes the metadata',
    { given: ON_ONE, apply: [override('eu', [web], patch('remove', '/metadata'))] },
    'CannotServe',
    /metadata.name is missing/,
  ],
  [
    'an override to too many replicas',
    { given: ON_ONE, apply: [resized(web, 5000)] },
    'Overfilled',
    /member1/,
  ],
  [
    'a new workload that fits nowhere',
    { apply: [web, placed(on('mars'))] },
    'NowhereToRun',
    /web would run nowhere/,
  ],
  [
    'a move whose override fails',
    {
      given: [...ON_ONE, override('eu', [web], BAD_PATH, { clusterNames: ['member2'] })],
      apply: [placed(on('member2'))],
    },
    'NowhereToRun OverrideFailed Dip',
    /deleted from member1, and run nowhere/,
  ],
  [
    'an override with a bad path',
    { given: ON_ONE, apply: [override('eu', [web], BAD_PATH)] },
    'OverrideFailed',
    /keep its old manifest on member1: OverridePolicy default\/eu, rule 1: .*\/spec\/nothing/,
  ],
  [
    'a script that fails',
    {
      apply: [
        kiosk,
        policy('kiosks', [kiosk], on('member1')),
        customization('kiosk', kiosk, {
          replicaResource: 'function GetReplicas(o) return o.spec.no.size end',
        }),
      ],
    },
    'RuleFailed',
    /change\.yaml:\d+/,
  ],
  [
    'deleting a ConfigMap in use',
    { given: [reading, settings, placed(on('member1'), FOLLOW)], remove: [settings] },
    'LosesDependency',
    /web refers to ConfigMap default\/settings, .* member1/,
  ],
  [
    'more replicas than there is room for',
    { given: [web, placed(BY_ROOM)], apply: [workload('web', { replicas: 9000 })] },
    'Unschedulable',
    /keep its old placement/,
  ],
  [
    'an override of an immutable field',
    {
      given: ON_ONE,
      apply: [override('eu', [web], patch('add', '/spec/selector/matchLabels/x', 'y'))],
    },
    'CannotServe',
    /member1 would refuse the update, since spec.selector/,
  ],
  [
    'moving a Job that has ended',
    { fleet: await withEndedJob(), apply: [policy('jobs', [report], on('member1', 'member2'))] },
    'RunsAgain',
    /Job default\/report/,
  ],
  [
    'requests beyond a cluster',
    { given: ON_ONE, apply: [workload('web', { cpu: '30' })] },
    'Overfilled',
    /member1/,
  ],
  [
    'a move of every replica',
    { given: ON_ONE, apply: [placed(on('member2'))] },
    'Dip',
    /Deployment default\/web/,
  ],
];

for (const [name, scene, reasons, message] of DANGERS) {
  test(`${name}: ${reasons}`, async () => {
    const { dangers, totals } = await planOf(scene);
    assert.equal(reasonsOf(dangers).join(' '), reasons);
    assert.match(dangers[0].message, message);
    assert.equal(totals.dangers, dangers.length);
  });
}

test('the table has every reason', () => {
  const covered = new Set(DANGERS.flatMap((row) => row[2].split(' ')));
  assert.deepEqual(covered, new Set(DANGER_REASONS));
});

const PRESERVED = { ...FOLLOW, preserveResourcesOnDeletion: true };

const HARMLESS = {
  'a new image': {
    given: WITH_DATA,
    apply: [
      workload('web', {
        image: 'nginx:2.0',
        pod: { volumes: mounting.spec.template.spec.volumes },
      }),
    ],
  },
  'scaling up': { given: [web, placed(EVENLY)], apply: [workload('web', { replicas: 9 })] },
  'scaling down': { given: [web, placed(EVENLY)], apply: [workload('web', { replicas: 1 })] },
  'scaling to zero': { given: [web, placed(EVENLY)], apply: [workload('web', { replicas: 0 })] },
  'scaling down a StatefulSet that keeps its claims': {
    given: [database(3), DATABASE_POLICY],
    apply: [database(1)],
  },
  'a smaller share that an override ignores': {
    given: [...DELETING, resized(database(), 3)],
    apply: [database(1, 'Delete')],
  },
  'one more cluster': { given: WITH_DATA, apply: [placed(on('member1', 'member2'), FOLLOW)] },
  'one cluster fewer': {
    given: [web, placed(on('member1', 'member2'))],
    apply: [placed(on('member1'))],
  },
  'a new application': { apply: [...WITH_DATA, settings, policy('settings', [settings], {})] },
  'a new Job': { apply: [report, policy('jobs', [report], on('member1'))] },
  'a new Namespace': { apply: [shop] },
  'an override that applies': {
    given: ON_ONE,
    apply: [override('eu', [web], patch('add', '/spec/minReadySeconds', 5))],
  },
  'deleting a stateless workload with its policy': { given: ON_ONE, remove: ON_ONE },
  'deleting a workload that is preserved': {
    given: [mounting, claim, placed(on('member1'), PRESERVED)],
    remove: [web],
  },
  'dropping a reference to a ConfigMap': {
    given: [reading, settings, placed(on('member1'), FOLLOW)],
    apply: [web],
  },
};

for (const [name, scene] of Object.entries(HARMLESS)) {
  test(`${name} changes something, with no danger or surprise`, async () => {
    const { dangers, surprises, totals } = await planOf(scene);
    assert.deepEqual([...dangers, ...surprises], []);
    assert.ok(totals.workloads > 0);
  });
}
