import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load } from 'js-yaml';
import { EVENLY } from '../support/objects.js';
import {
  actionsOf,
  configMap,
  member,
  on,
  override,
  patch,
  planOf,
  policy,
  withChange,
  workload,
} from '../support/plans.js';

const web = workload('web');
const main = policy('main', [web], EVENLY);
const given = [web, main];
const shrunk = policy('main', [web], { ...EVENLY, ...on('member1', 'member2') });

const SCENES = {
  nothing: { given, apply: given },
  'a change': { given, apply: [workload('web', { image: 'nginx:2.0' })] },
  'a surprise': { given, remove: [main] },
  'a danger': { given, apply: [policy('main', [web], on('mars'))] },
};

/** The exit code for each of the scenes. */
for (const [flags, codes] of [
  ['', [0, 0, 0, 0]],
  ['--exit-code', [0, 2, 2, 2]],
  ['--fail-on surprise', [0, 0, 2, 2]],
  ['--fail-on danger', [0, 0, 0, 2]],
  ['--fail-on danger -o markdown', [0, 0, 0, 2]],
]) {
  test(`plan ${flags} exits with ${codes.join(', ')}`, async () => {
    const runs = Object.values(SCENES).map((scene) => withChange(`plan ${flags}`, scene));
    assert.deepEqual(
      (await Promise.all(runs)).map(({ code }) => code),
      codes,
    );
  });
}

for (const [name, totals] of [
  ['nothing', 'No changes.'],
  [
    'a change',
    'Plan: 1 object, 1 workload; in members 0 to create, 3 to update (3 with a restart), 0 to delete; 0 dangers.',
  ],
  [
    'a danger',
    'Plan: 1 object, 1 workload; in members 0 to create, 0 to update, 3 to delete; 1 danger, 1 surprise.',
  ],
]) {
  test(`the last line for ${name} has the totals`, async () => {
    const { stdout, stderr } = await withChange('plan', SCENES[name]);
    assert.deepEqual([stdout.trimEnd().split('\n').at(-1), stderr], [totals, '']);
  });
}

test('dangers come first, then the objects, then each workload with its bars', async () => {
  const { stdout } = await withChange('plan', { given, apply: [shrunk] });
  assert.equal(
    stdout,
    `Dangers
  ✗ Deployment default/web: ready replicas will dip from 4 to 2 until the new ones start

Objects
  ~ PropagationPolicy default/main: spec.placement.clusterAffinity

Deployment default/web
  policy: PropagationPolicy default/main
  member1  1 → 2  +1  █▓  updated
  member2  1 → 2  +1  █▓  updated
  member3  2 → 0  -2  ░░  deleted

Plan: 1 object, 1 workload; in members 0 to create, 2 to update, 1 to delete; 1 danger.
`,
  );
});

test('only what changes is listed, unless --all is given', async () => {
  const cart = workload('cart');
  const scene = { ...SCENES['a change'], given: [...given, cart, policy('cart', [cart], {})] };
  const listedWith = async (flags) =>
    (await planOf({ ...scene, flags })).items.map((each) => [each.workload.name, each.changed]);
  assert.deepEqual(await listedWith(''), [['web', true]]);
  assert.deepEqual(await listedWith('--all'), [
    ['cart', false],
    ['web', true],
  ]);
});

test('--diff shows identical diffs once', async () => {
  const scene = { given, apply: [workload('web', { replicas: 7 })] };
  const { stdout } = await withChange('plan --diff', scene);
  assert.deepEqual(stdout.match(/in member.*:|[-+] +replicas.*/g), [
    'in member1, member2:',
    '-  replicas: 1',
    '+  replicas: 2',
    'in member3:',
    '-  replicas: 2',
    '+  replicas: 3',
  ]);
});

test("a member's line gives the replicas that an override sets", async () => {
  const apply = [
    override('eu', [web], patch('replace', '/spec/replicas', 5), { clusterNames: ['member1'] }),
  ];
  const { stdout } = await withChange('plan', { given, apply });
  assert.match(stdout, /member1 +1 → 1 .* updated, with 5 replicas in its manifest/);
});

const settings = configMap('settings', { a: '1' });
const onMember1 = (each) => [each, policy('main', [each], on('member1'))];
const statefulSet = (options) => workload('web', { kind: 'StatefulSet', ...options });
const ON_DELETE = { updateStrategy: { type: 'OnDelete' } };

for (const [name, before, after, restarts] of [
  ['an image', web, workload('web', { image: 'nginx:2.0' }), true],
  ['replicas', web, workload('web', { replicas: 5 }), false],
  ["the workload's own label", web, workload('web', { labels: { a: 'b' } }), false],
  ['an image, while paused', web, workload('web', { image: 'a:2', spec: { paused: true } }), false],
  [
    'an image, with OnDelete',
    statefulSet({ spec: ON_DELETE }),
    statefulSet({ image: 'a:2', spec: ON_DELETE }),
    false,
  ],
  ['the first ordinal', statefulSet(), statefulSet({ spec: { ordinals: { start: 5 } } }), true],
  ['a ConfigMap', settings, configMap('settings', { a: '2' }), false],
]) {
  test(`changing ${name} ${restarts ? 'restarts' : 'does not restart'} pods`, async () => {
    const { items } = await planOf({ given: onMember1(before), apply: [after] });
    const [{ action, restartsPods }] = items[0].members;
    assert.deepEqual([action, restartsPods], ['update', restarts]);
  });
}

test('a suspended member waits, and a preserved copy is left behind', async () => {
  const held = { suspension: { dispatching: true }, preserveResourcesOnDeletion: true };
  const placed = (cluster) => policy('main', [web], on(cluster), held);
  const scene = { given: [web, placed('member1')], apply: [placed('member2')] };
  assert.deepEqual(actionsOf((await planOf(scene)).items[0]), {
    member1: 'orphan',
    member2: 'create',
  });
  assert.match(
    (await withChange('plan', scene)).stdout,
    /left there, unmanaged\n.* created once dispatching resumes/,
  );
});

test('-o yaml says what -o json says', async () => {
  const textOf = async (format) =>
    (await withChange(`plan -o ${format}`, SCENES['a danger'])).stdout;
  assert.deepEqual(load(await textOf('yaml')), JSON.parse(await textOf('json')));
});

test('a workload that is only in doubt has one line', async () => {
  const taints = [{ key: 'down', effect: 'NoExecute' }];
  const apply = [member('member1', { spec: { taints } })];
  const { stdout } = await withChange('plan --feature-gates Failover=true', { given, apply });
  assert.match(stdout, /Not exact\n {2}Deployment default\/web: the NoExecute taint/);
  assert.doesNotMatch(stdout, /unchanged/);
});
