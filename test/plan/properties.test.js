import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { BY_ROOM, DUPLICATED, EVENLY, PACKED, sharesOf } from '../support/objects.js';
import {
  configMap,
  itemNamed,
  on,
  override,
  patch,
  planOf,
  policy,
  secret,
  withChange,
  workload,
} from '../support/plans.js';
import { SEEDED } from '../support/properties.js';

const CLUSTERS = ['member1', 'member2', 'member3'];
const ENV_FROM = [{ configMapRef: { name: 'settings' } }, { secretRef: { name: 'keys' } }];

const choices = fc.record({
  replicas: fc.nat(7),
  image: fc.constantFrom('nginx', 'nginx:1.0'),
  cpu: fc.constantFrom('100m', 0.5, '1000m'),
  envFrom: fc.subarray(ENV_FROM),
  clusters: fc.subarray(CLUSTERS, { minLength: 1 }),
  division: fc.constantFrom(DUPLICATED, EVENLY, BY_ROOM, PACKED),
  propagateDeps: fc.boolean(),
  paused: fc.subarray(CLUSTERS),
});

function manifestsFor({ envFrom, clusters, division, propagateDeps, paused, ...size }) {
  const web = workload('web', { ...size, container: { envFrom } });
  return [
    web,
    configMap('settings', { a: '1' }),
    secret('keys', { a: '1' }),
    policy('main', [web], { ...division, ...on(...clusters) }, { propagateDeps }),
    override('pause', [web], patch('add', '/spec/paused', true), { clusterNames: paused }),
  ];
}

const repositories = choices.map(manifestsFor);
const holds = (...property) => fc.assert(fc.asyncProperty(...property), { ...SEEDED, numRuns: 40 });

test("planning a fleet's own manifests again changes nothing", () =>
  holds(repositories, async (given) => {
    const { stdout, stderr } = await withChange('plan', { given, apply: given });
    assert.deepEqual([stdout, stderr], ['No changes.\n', '']);
  }));

test('deleting everything leaves nothing in any member', () =>
  holds(repositories, async (given) => {
    const { items } = await planOf({ given, remove: given, flags: '--all' });
    assert.deepEqual(
      items.flatMap(({ manifests }) => Object.keys(manifests)),
      [],
    );
  }));

test("members' manifests have their shares, and what they need follows them", () =>
  holds(repositories, choices, async (given, next) => {
    const plan = await planOf({ given, apply: manifestsFor(next), flags: '--all' });
    const { after, manifests } = itemNamed(plan, 'web');
    const sent = Object.entries(manifests).map(([name, { spec }]) => [name, spec.replicas]);
    assert.deepEqual(Object.fromEntries(sent), sharesOf(after));
    const follows = next.propagateDeps && next.envFrom.some(({ secretRef }) => secretRef);
    assert.deepEqual(
      Object.keys(itemNamed(plan, 'keys').manifests),
      follows ? Object.keys(manifests) : [],
    );
  }));
