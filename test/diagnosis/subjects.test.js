// Which objects a status covers.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { crd } from '../support/crds.js';
import { onFleet } from '../support/fleet.js';
import {
  asYaml,
  clusterWide,
  configMap,
  job,
  object,
  override,
  patch,
  policy,
  workload,
} from '../support/plans.js';
import { BOTH, inNamespace, mixedFleet, running, WEB, WEB_POLICY } from '../support/running.js';

async function statusOf(flags, objects, manifests = []) {
  const files = { 'app.yaml': asYaml(manifests) };
  const { code, stdout, stderr } = await onFleet(`status -o json ${flags}`, objects, { files });
  const { items, idlePolicies } = JSON.parse(stdout);
  const names = items.map(({ workload: { name } }) => name).sort();
  return { code, stderr, names, idle: idlePolicies.map(({ policy: { name } }) => name).sort() };
}

const kiosk = (name) => object('shop.example.com/v1', 'Kiosk', name);
const definitionIn = (group) => crd(`${group}/v1`, 'Thing', 'Cluster');
const SETTINGS = configMap('settings', {});
const OWNED = { ownerReferences: [{ apiVersion: 'batch/v1', kind: 'CronJob', name: 'nightly' }] };

for (const [title, [added, listed]] of Object.entries({
  'the usual workload kinds': [
    [job('report'), workload('db', { kind: 'StatefulSet' })],
    ['db', 'report'],
  ],
  'no other kind': [[kiosk('north'), SETTINGS], []],
  'a kind that some policy selects': [
    [kiosk('north'), policy('kiosks', [kiosk('south')], BOTH)],
    ['north'],
  ],
  "none of Karmada's own CRDs": [
    [
      ...['work.karmada.io', 'multicluster.x-k8s.io', 'notkarmada.io'].map(definitionIn),
      clusterWide(policy('definitions', [definitionIn('example.com')], BOTH)),
    ],
    ['things.notkarmada.io'],
  ],
  'nothing that Kubernetes has made': [
    [
      configMap('kube-root-ca.crt', {}),
      policy('maps', [SETTINGS], BOTH),
      { ...job('run'), metadata: { name: 'run', ...OWNED } },
      inNamespace('kube-system', workload('dns')),
    ],
    [],
  ],
})) {
  test(`of what nothing propagates, it lists ${title}`, async () => {
    const scene = await running();
    scene.add(...added);
    assert.deepEqual((await statusOf('-A', scene.objects)).names, [...listed, 'web']);
  });
}

test('a dependency that is well is listed only for a cluster', async () => {
  const web = workload('web', { container: { envFrom: [{ configMapRef: { name: 'settings' } }] } });
  const { objects } = await running([
    web,
    SETTINGS,
    policy('web', [web], BOTH, { propagateDeps: true }),
  ]);
  assert.deepEqual((await statusOf('', objects)).names, ['web']);
  assert.deepEqual((await statusOf('--cluster member1', objects)).names, ['settings', 'web']);
  assert.match((await onFleet('status deploy/web', objects)).stdout, /✓ Needs: ConfigMap settings/);
});

test('a policy is idle if it selects nothing, and not if it merely loses', async () => {
  const scene = await running();
  const gone = workload('gone');
  scene.add(
    policy('loser', [WEB], BOTH),
    policy('typo', [gone], BOTH),
    override('tune', [gone], patch('remove', '/spec/paused')),
    override('for-all', [], patch('add', '/spec/paused', false)),
    clusterWide(policy('wide', [gone], BOTH)),
  );
  assert.deepEqual((await statusOf('', scene.objects)).idle, ['tune', 'typo']);
  assert.deepEqual((await statusOf('-A', scene.objects)).idle, ['tune', 'typo', 'wide']);
  assert.deepEqual((await statusOf('deploy/web', scene.objects)).idle, []);
});

const { objects: MIXED } = await mixedFleet();

for (const [title, { manifests, flags = '', names, idle = [] }] of Object.entries({
  'its templates': { manifests: [WEB, workload('lost')], names: ['lost', 'web'] },
  'what its policy holds': { manifests: [WEB_POLICY], names: ['web'] },
  'what its override selects': { manifests: [override('mirror', [WEB], {})], names: ['web'] },
  'each workload once': { manifests: [WEB, WEB_POLICY], names: ['web'] },
  'its own namespace': { manifests: [inNamespace('shop', workload('cart'))], names: ['cart'] },
  'the namespace of -n': { manifests: [workload('cart')], flags: '-n shop', names: ['cart'] },
  'its idle policy': { manifests: [policy('lots', [], BOTH)], names: [], idle: ['lots'] },
})) {
  test(`-f covers ${title}`, async () => {
    const found = await statusOf(`-f app.yaml ${flags}`, MIXED, manifests);
    assert.deepEqual([found.code, found.names, found.idle], [0, names, idle], found.stderr);
  });
}

test('-f fails for what has not been applied', async () => {
  const { code, names, stderr } = await statusOf('-f app.yaml', MIXED, [WEB, workload('new')]);
  assert.deepEqual([code, names], [1, ['web']]);
  assert.match(stderr, /there is no Deployment default\/new/);
});
