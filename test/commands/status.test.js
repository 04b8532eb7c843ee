import assert from 'node:assert/strict';
import { test } from 'node:test';
import { itemsOf, onFleet } from '../support/fleet.js';
import { LONG_AGO } from '../support/objects.js';
import { policy, workload } from '../support/plans.js';
import { assertFails } from '../support/rules.js';
import { BOTH, mixedFleet, running, WEB } from '../support/running.js';

const { objects: FLEET } = await mixedFleet();
const namesOf = (items) => items.map((item) => item.workload.name).join(' ');

test('many get a line each, problems first, and then the policies that select nothing', async () => {
  const expected = `WORKLOAD         STATE          READY  PROBLEM OR CLUSTERS
Deployment lost  NotPropagated  0/4    NoPolicy: a policy selects the name lots
Deployment web   Failed         2/4    ApplyFailed on member2: web already exists
Deployment api   Ready          4/4    member1

1 NotPropagated, 1 Failed, 1 Ready. Name one to see it in full.

! PropagationPolicy default/lots selects nothing
  the nearest is Deployment default/lost, but the policy selects the name lots
`;
  const { code, stdout, stderr } = await onFleet('status', FLEET);
  assert.deepEqual([code, stdout, stderr], [0, expected, '']);
});

test('one gets a tree, with the sick cluster first', async () => {
  const expected = `✗ Deployment default/web is Failed (ApplyFailed on member2), with 2/4 ready
├─ ✓ Policy: PropagationPolicy default/web
├─ ✓ Override: OverridePolicy default/mirror, for member1
└─ ✓ Binding: web-deployment, placed on member1=2, member2=2
   ├─ ✗ member2  not applied  behind      0/2  wants nginx:1.0  ApplyFailed
   └─ ✓ member1  applied      up to date  2/2  mirror/nginx

✗ ApplyFailed: member2 fails to apply it: web already exists
  fix what the member objects to; only if that is a name already taken there does conflictResolution: Overwrite help, by replacing that object
`;
  assert.equal((await onFleet('status deploy/web', FLEET)).stdout, expected);
});

test('an item has the promised fields', async () => {
  const [{ problems, ...item }] = await itemsOf('status deploy/web', FLEET);
  const copy = (isWell) => ({ desired: 2, applied: isWell, upToDate: isWell });
  assert.deepEqual(item, {
    workload: { apiVersion: 'apps/v1', kind: 'Deployment', namespace: 'default', name: 'web' },
    state: 'Failed',
    desired: 4,
    ready: 2,
    policy: { kind: 'PropagationPolicy', namespace: 'default', name: 'web' },
    clusters: [
      { name: 'member2', state: 'Failed', ready: 0, images: ['nginx:1.0'], ...copy(false) },
      { name: 'member1', state: 'Ready', ready: 2, images: ['mirror/nginx'], ...copy(true) },
    ],
  });
  assert.deepEqual(problems.map(Object.keys), [['reason', 'cluster', 'message', 'hint']]);
});

for (const [flags, names] of Object.entries({
  '': 'lost web api',
  '-A': 'lost web api cart',
  '-n shop': 'cart',
  '-l app=web': 'web',
  'deploy api web': 'web api',
  '-A --problems': 'lost web',
  '-A --cluster member2': 'web cart',
  '-A --cluster member2 --problems': 'web',
  '-A --cluster member3': '',
})) {
  test(`status ${flags} covers ${names || 'nothing'}`, async () => {
    assert.equal(namesOf(await itemsOf(`status ${flags}`, FLEET)), names);
  });
}

for (const [flags, code] of Object.entries({
  'deploy/web': 0,
  'deploy/web --exit-code': 2,
  'deploy/lost --exit-code': 2,
  'deploy/api --exit-code': 0,
  '-A --exit-code -o json': 2,
  '-n shop --exit-code --problems': 0,
  'deploy web nope --exit-code': 1,
})) {
  test(`status ${flags} exits ${code}`, async () => {
    assert.equal((await onFleet(`status ${flags}`, FLEET)).code, code);
  });
}

test('--cluster says whether a drain is finished', async () => {
  const scene = await running();
  const onMember2 = async () =>
    (await onFleet('status -A --cluster member2', scene.objects)).stdout;
  assert.match(await onMember2(), /web +Ready +2\/2 [^]*1 object is on member2\.\n$/);
  scene.binding().spec.clusters.pop();
  assert.match(await onMember2(), /Moving on member2[^]*1 of them leaving/);
  scene.remove(scene.work('member2'));
  assert.equal(await onMember2(), 'Karmada has nothing on member2.\n');
});

for (const [title, { edit, row }] of Object.entries({
  'a Work that is being deleted': {
    edit: (scene) => (scene.work('member2').metadata.deletionTimestamp = LONG_AGO),
    row: /web +Progressing +0\/0 +Moving on member2: it is being deleted/,
  },
  'a member that is down': {
    edit: (scene) => scene.takeDown('member2'),
    row: /web +Unknown +0\/0 +ClusterNotReady on member2: it is deleted/,
  },
  'a Work that nothing deletes': { edit: () => {}, row: /web +Progressing .*its binding is gone/ },
})) {
  test(`--cluster shows what is left of a deleted workload: ${title}`, async () => {
    const scene = await running();
    edit(scene);
    scene.remove(scene.binding(), scene.get('Deployment'));
    const statusOf = (flags) => onFleet(`status --cluster member2 ${flags}`, scene.objects);
    const { code, stdout } = await statusOf('--exit-code');
    assert.match(stdout, row);
    assert.match(stdout, /1 of them leaving/);
    assert.equal(code, 2);
    assert.match((await statusOf('-n shop')).stdout, /has nothing/);
    assert.match((await statusOf('-l app=api')).stdout, /has nothing/);
    scene.work('member2').metadata.labels = {};
    assert.match((await statusOf('')).stdout, /has nothing/);
  });
}

test('with --cluster, the exit code follows the states that are shown', async () => {
  const scene = await running();
  const codeFor = async (cluster) =>
    (await onFleet(`status --cluster ${cluster} --exit-code`, scene.objects)).code;
  scene.sicken('member2');
  assert.deepEqual([await codeFor('member1'), await codeFor('member2')], [0, 2]);
  scene.binding().spec.clusters.pop();
  scene.takeDown('member2');
  assert.deepEqual([await codeFor('member1'), await codeFor('member2')], [0, 2]);
  scene.remove(scene.get('PropagationPolicy'));
  scene.add(policy('web', [workload('other')], BOTH));
  assert.equal(await codeFor('member1'), 2);
});

test('a name that does not exist fails, and the rest are shown', async () => {
  const { code, stdout, stderr } = await onFleet('status deploy api nope', FLEET);
  assert.deepEqual([code, stderr], [1, 'error: there is no Deployment default/nope\n']);
  assert.match(stdout, /default\/api is Ready/);
});

test('a snapshot says what it cannot show', async () => {
  const withoutWorks = FLEET.filter(({ kind }) => kind !== 'Work');
  const { code, stdout, stderr } = await onFleet('status deploy/api --pods', withoutWorks);
  assert.equal(code, 0);
  assert.match(stdout, /is Ready[^]*a snapshot holds no pods/);
  assert.match(stderr, /lacks works, so the state comes from the bindings alone/);
});

for (const [line, error] of Object.entries({
  'status --cluster membre3': /there is no cluster "membre3"/,
  'status --watch --exit-code': /--exit-code cannot go with --watch/,
  'status deploy/web -f web.json': /either workloads or -f/,
  'status -f empty.yaml': /empty\.yaml/,
  'wait deploy/web': /unknown flag: --snapshot/,
})) {
  test(`${line} is refused`, async () => {
    const files = { 'web.json': WEB, 'empty.yaml': '' };
    assertFails(await onFleet(line, FLEET, { files }), error);
  });
}
