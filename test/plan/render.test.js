import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { load, loadAll } from 'js-yaml';
import { EVENLY } from '../support/objects.js';
import {
  clusterWide,
  configMap,
  on,
  override,
  patch,
  policy,
  settled,
  withChange,
  workload,
} from '../support/plans.js';

const web = workload('web', { labels: { tier: 'front' } });
const settings = configMap('settings', { debug: 'no', port: '080' });
const MIRROR = {
  imageOverrider: [{ component: 'Registry', operator: 'replace', value: 'eu.example.com' }],
};
const given = [
  web,
  settings,
  policy('main', [web, settings], { ...EVENLY, ...on('member1', 'member2') }),
  clusterWide(override('mirror', [web], MIRROR, { clusterNames: ['member2'] })),
];

const imageOf = ({ spec }) => spec.template.spec.containers[0].image;

test("each member's manifest is a YAML document, without Karmada's bookkeeping", async () => {
  const { code, stdout, stderr } = await withChange('render deploy/web', { given });
  assert.deepEqual([code, stderr], [0, '']);
  assert.deepEqual(
    loadAll(stdout).map((each) => [each.spec.replicas, imageOf(each)]),
    [
      [2, 'nginx:1.0'],
      [2, 'eu.example.com/nginx:1.0'],
    ],
  );
  assert.deepEqual(stdout.match(/^#.*/gm), ['# Cluster: member1', '# Cluster: member2']);
  assert.doesNotMatch(stdout, /karmada\.io|last-applied|uid|resourceVersion/);
});

test('text that YAML 1.1 would read as something else is quoted', async () => {
  const { stdout } = await withChange('render configmap/settings --cluster member1', { given });
  assert.match(stdout, /debug: ["']no["']\n +port: ["']080["']/);
});

for (const [choice, change, expected] of [
  ['--all --cluster member1', {}, 'settings@member1 web@member1'],
  ['-l tier=front', {}, 'web@member1 web@member2'],
  ['configmap --all', {}, 'settings@member1 settings@member2'],
  ['', { apply: [configMap('settings', { debug: 'yes' })] }, 'settings@member1 settings@member2'],
  ['', { apply: [policy('main', [web, settings], on('member3'))] }, 'settings@member3 web@member3'],
]) {
  test(`render ${choice || 'with only a change'} prints ${expected}`, async () => {
    const { stdout } = await withChange(`render ${choice} -o json`, { given, ...change });
    const names = JSON.parse(stdout).items.map((each) => `${each.workload.name}@${each.cluster}`);
    assert.equal(names.sort().join(' '), expected);
  });
}

test('--diff gives the policy and rule behind each change', async () => {
  const { stdout } = await withChange('render deploy/web --diff --cluster member2', { given });
  assert.deepEqual(
    stdout.split('\n').filter((line) => /^( {0,2}\S| {4}[-+])/.test(line)),
    [
      'Deployment default/web in member2',
      "  the cluster's share:",
      '    -  replicas: 4',
      '    +  replicas: 2',
      '  ClusterOverridePolicy mirror, rule 1:',
      '    -      - image: nginx:1.0',
      '    +      - image: eu.example.com/nginx:1.0',
    ],
  );
});

test('--diff shows clusters that get the same together', async () => {
  const { stdout } = await withChange('render configmap/settings --diff', { given });
  assert.equal(
    stdout,
    'ConfigMap default/settings in member1, member2\n  the same as the template\n',
  );
});

test('--output-dir writes a folder for each cluster', async () => {
  const { stdout, stderr, cwd } = await withChange('render --all --output-dir out', { given });
  assert.deepEqual([stdout, stderr], ['', 'Wrote 4 manifests to out.\n']);
  const folder = path.join(cwd, 'out', 'member2');
  const files = ['default_configmap_settings.yaml', 'default_deployment.apps_web.yaml'];
  assert.deepEqual(readdirSync(folder).sort(), files);
  assert.match(imageOf(load(readFileSync(path.join(folder, files[1]), 'utf8'))), /^eu\./);
});

test('--output-dir names the files that it did not write', async () => {
  const { stderr } = await withChange('render --all --output-dir .', { given });
  assert.match(stderr, /also holds change\.yaml and gone\.yaml/);
});

test('an override that fails in one cluster is an error, and the others are printed', async () => {
  const apply = [
    override('bad', [web], patch('remove', '/spec/none'), { clusterNames: ['member2'] }),
  ];
  const { code, stdout, stderr } = await withChange('render deploy/web', { given, apply });
  assert.equal(code, 1);
  assert.match(stdout, /Cluster: member1/);
  assert.match(stderr, /cannot be rendered for member2: OverridePolicy default\/bad, rule 1/);
});

test('a Work that nothing has woken is shown as it is, with a warning', async () => {
  const fleet = (await settled(given)).filter(({ kind }) => kind !== 'ClusterOverridePolicy');
  const { stdout, stderr } = await withChange('render deploy/web --cluster member2', { fleet });
  assert.match(stdout, /eu\.example\.com/);
  assert.match(stderr, /out of date on member2/);
});

for (const [line, message] of [
  ['render deploy/wbe', /no Deployment default\/wbe[^]*did you mean web/],
  ['render deploy/web --cluster member3', /does not go to member3/],
  ['render deploy/web --cluster mars', /mars/],
  ['render deploy/idle', /goes to no member: no policy matches it/],
  ['render deploy/web --diff -o json', /only one of/],
  ['render deploy/web --output-dir fleet.json', /cannot make the folder/],
]) {
  test(`${line} fails`, async () => {
    const { code, stdout, stderr } = await withChange(line, {
      given: [...given, workload('idle')],
    });
    assert.deepEqual([code, stdout], [1, '']);
    assert.match(stderr, message);
  });
}
