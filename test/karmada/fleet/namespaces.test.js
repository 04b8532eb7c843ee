import assert from 'node:assert/strict';
import { test } from 'node:test';
import { autoscaler, pods, workload } from '../../support/autoscalers.js';
import { itemsOf, onFleet } from '../../support/fleet.js';
import { binding, cluster, deployment } from '../../support/objects.js';

/** The objects with every `namespace` field set to `value`, which leaves it out if undefined. */
function inNamespace(value, objects) {
  return JSON.parse(JSON.stringify(objects, (key, old) => (key === 'namespace' ? value : old)));
}

const POLICY = {
  apiVersion: 'policy.karmada.io/v1alpha1',
  kind: 'PropagationPolicy',
  metadata: { name: 'web', namespace: 'default' },
  spec: {
    resourceSelectors: [{ apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }],
    placement: {},
  },
};
const FLEET = [autoscaler(), POLICY, ...workload({ member1: 4 }), ...pods('member1', 4, '100m')];
const files = { 'load.csv': 'seconds,cpu\n0,400m\n' };

for (const command of [
  'fhpa explain web',
  'fhpa explain -A',
  'fhpa simulate web --load load.csv',
  'why deployment web',
  'status -A',
  'rebalance deployment web --dry-run',
  'render deployment web',
]) {
  test(`${command} puts what has no namespace in that of -n, or else in default`, async () => {
    for (const [flag, namespace] of [
      ['', 'default'],
      ['-n shop', 'shop'],
    ]) {
      const printed = async (value) => {
        const line = `${command} ${flag}`;
        const { code, stdout, stderr } = await onFleet(line, inNamespace(value, FLEET), { files });
        return { code, stdout, stderr };
      };
      const expected = await printed(namespace);
      assert.equal(expected.code, 0, expected.stderr);
      for (const none of [undefined, null, '']) assert.deepEqual(await printed(none), expected);
    }
  });
}

test('an object keeps its own namespace', async () => {
  const items = await itemsOf('fhpa explain -A -n shop', [
    autoscaler(),
    deployment('web'),
    cluster('member1'),
  ]);
  assert.deepEqual(
    items.map(({ namespace }) => namespace),
    ['default'],
  );
});

const KIOSK = { apiVersion: 'shop.example.com/v1', kind: 'Kiosk' };
const DEFINITION = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'kiosks.shop.example.com' },
  spec: { group: 'shop.example.com', scope: 'Cluster', names: { kind: 'Kiosk', plural: 'kiosks' } },
};

for (const [sign, evidence] of Object.entries({
  'a CRD later in the file': DEFINITION,
  'its binding': binding('main', { ...KIOSK, namespace: '' }),
})) {
  test(`what ${sign} shows to be cluster-scoped gets no namespace, and loses a stray one`, async () => {
    for (const namespace of [undefined, 'shop']) {
      const objects = [
        { ...KIOSK, metadata: { name: 'main', namespace } },
        evidence,
        cluster('member1'),
      ];
      const [item] = await itemsOf('status kiosk main', objects);
      assert.deepEqual(item.workload, { ...KIOSK, name: 'main' });
    }
  });
}

for (const [apiVersion, kind] of [
  ['storage.k8s.io/v1', 'VolumeAttributesClass'],
  ['flowcontrol.apiserver.k8s.io/v1', 'FlowSchema'],
  ['resource.k8s.io/v1', 'DeviceClass'],
]) {
  test(`a ${kind} gets no namespace, though no server says that it takes none`, async () => {
    const objects = [{ apiVersion, kind, metadata: { name: 'main' } }, cluster('member1')];
    const [item] = await itemsOf(`status ${kind} main -n shop`, objects);
    assert.deepEqual(item.workload, { apiVersion, kind, name: 'main' });
  });
}
