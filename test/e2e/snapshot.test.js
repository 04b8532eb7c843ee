import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { sharedControlPlane } from '../support/control-plane.js';
import { crd } from '../support/crds.js';
import { binding, cluster, deployment } from '../support/objects.js';
import { answer, startProxy } from '../support/proxy.js';
import { run } from '../support/run.js';

const secret = {
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'keys', namespace: 'default' },
  stringData: { key: 'hush' },
};

const OBJECTS = [
  cluster('member1', { spec: { proxyHeader: { Authorization: 'hush' } } }),
  cluster('member2'),
  secret,
  binding('keys', { apiVersion: 'v1', kind: 'Secret', on: { member1: 0 } }),
  deployment('web', { labels: { tier: 'front' } }),
  binding('web', { on: { member1: 7 } }),
  binding('north', { apiVersion: 'shop.example.com/v1', kind: 'Kiosk' }),
];

const plane = sharedControlPlane({
  crds: [crd('shop.example.com/v1', 'Kiosk', 'Namespaced', { shortNames: ['ki'] })],
  prepare: () => Promise.all(OBJECTS.map((object) => plane.create(object))),
});

/** The verdict of `why` rests on templates too, which a plain snapshot lacks. */
const withoutVerdict = (output) => output.replace(/^[^]*\nPlacement\n/, '');

test('a snapshot is private, holds no secrets, and gives the answers that the server gives', async () => {
  const { code, cwd } = await plane.run('snapshot fleet.yaml.gz');
  const file = path.join(cwd, 'fleet.yaml.gz');
  assert.deepEqual([code, statSync(file).mode & 0o777], [0, 0o600]);
  const text = gunzipSync(readFileSync(file)).toString();
  assert.doesNotMatch(text, /hush|aHVzaA|managedFields|containers/);
  assert.equal((await plane.run('snapshot')).stdout, text);

  for (const line of [
    'rebalance --all -A --dry-run -o json',
    'why -l tier=front',
    'why ki/north',
  ]) {
    const live = await plane.run(line);
    assert.match(live.stdout, /member2/, `${line}: ${live.stderr}`);
    const saved = await run(`${line} --snapshot ${file}`);
    assert.equal(withoutVerdict(saved.stdout), withoutVerdict(live.stdout));
  }
});

test('a list that expires between pages is read again', async (t) => {
  const proxy = await startProxy(t, plane, (request, response) => {
    request.url = request.url.replace('limit=500', 'limit=1');
    return request.url.includes('continue=') && answer(response, 410, { reason: 'Expired' });
  });
  const { stdout } = await plane.run('why --all -A -o json', { cluster: proxy.cluster });
  assert.equal(stdout, (await plane.run('why --all -A -o json')).stdout);
  assert.equal(JSON.parse(stdout).items.length, 3);
});

test('a bulk preview makes lists, and no request for one object', async (t) => {
  const proxy = await startProxy(t, plane);
  await plane.run('rebalance --all -A --dry-run', { cluster: proxy.cluster });
  const paths = proxy.requests.map(
    ({ method, url }) => `${method} ${path.basename(url.split('?')[0])}`,
  );
  const expected = [
    'api',
    'apis',
    'clusteroverridepolicies',
    'clusterresourcebindings',
    'clusters',
    'deployments',
    'kiosks',
    'overridepolicies',
    'persistentvolumeclaims',
    'persistentvolumeclaims',
    'resourcebindings',
    'resourceinterpretercustomizations',
    'v1alpha2',
    'works',
  ];
  assert.deepEqual(
    paths.sort(),
    expected.map((name) => `GET ${name}`),
  );
});

test('an OpenAPI document that cannot be read gives a warning', async (t) => {
  const { cluster: proxied } = await startProxy(t, plane, ({ url }, response) => {
    return url.startsWith('/openapi') && answer(response, 403, { message: 'no' });
  });
  const { code, stderr } = await plane.run('snapshot', { cluster: proxied });
  assert.equal(code, 0);
  assert.match(stderr, /Karmada's version is unknown, so the newest is assumed: forbidden/);
});
