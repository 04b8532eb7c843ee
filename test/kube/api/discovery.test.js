import assert from 'node:assert/strict';
import { test } from 'node:test';
import { discover } from '../../../src/kube/api/discovery.ts';
import { Unreachable } from '../../../src/kube/api/errors.ts';
import { manualClock } from '../../support/clock.js';
import { errorReply, fakeApi, ok } from '../../support/fake-api.js';

const NODE = { kind: 'Node', plural: 'nodes', singular: 'node', shortNames: ['no'] };
const BOX = { kind: 'Box', plural: 'boxes', singular: 'box', shortNames: undefined };
const RESOURCES = [
  { group: '', version: 'v1', namespaced: false, ...NODE },
  { group: 'a.io', version: 'v2', namespaced: true, ...BOX },
  { group: 'a.io', version: 'v1', namespaced: true, ...BOX },
];

const aggregated = ({ kind, plural, singular, shortNames }, scope) => [
  { resource: plural, responseKind: { kind }, scope, singularResource: singular, shortNames },
];
const plain = ({ kind, plural, singular, shortNames }, namespaced) =>
  ok({
    resources: [
      { name: plural, kind, namespaced, singularName: singular, shortNames },
      { name: `${plural}/status`, kind, namespaced },
    ],
  });

const AGGREGATED = {
  'GET /api': ok({
    items: [{ versions: [{ version: 'v1', resources: aggregated(NODE, 'Cluster') }] }],
  }),
  'GET /apis': ok({
    items: [
      { metadata: { name: 'down.io' }, versions: [{ version: 'v1', freshness: 'Stale' }] },
      {
        metadata: { name: 'a.io' },
        versions: ['v2', 'v1'].map((version) => ({
          version,
          resources: aggregated(BOX, 'Namespaced'),
        })),
      },
    ],
  }),
};

const PLAIN = {
  'GET /api': ok({ versions: ['v1'] }),
  'GET /apis': ok({ groups: [{ name: 'a.io', versions: [{ version: 'v2' }, { version: 'v1' }] }] }),
  'GET /api/v1': plain(NODE, false),
  'GET /apis/a.io/v2': plain(BOX, true),
  'GET /apis/a.io/v1': plain(BOX, true),
};

const namesOf = (undiscovered) => undiscovered.map(({ group, version }) => `${group}/${version}`);

function serving(t, replies) {
  return fakeApi(t, manualClock(), (line) => {
    if (replies[line] instanceof Error) throw replies[line];
    return replies[line];
  });
}

test("aggregated discovery takes two requests, keeps the server's order, and notes a stale group", async (t) => {
  const { client, requests } = serving(t, AGGREGATED);
  const { resources, undiscovered } = await discover(client);
  assert.deepEqual([resources, namesOf(undiscovered)], [RESOURCES, ['down.io/v1']]);
  assert.equal(requests.length, 2);
  for (const { accept } of requests) {
    assert.match(accept, /as=APIGroupDiscoveryList,application\/json$/);
  }
});

test('plain discovery gives the same resources, without subresources', async (t) => {
  assert.deepEqual(await discover(serving(t, PLAIN).client), {
    resources: RESOURCES,
    undiscovered: [],
  });
});

for (const [name, reply, expected] of [
  ['is down', errorReply(503), ['a.io/v2']],
  ['does not answer', new Unreachable('silent'), ['a.io/v2']],
  ['has just gone', errorReply(404), []],
]) {
  test(`a group version that ${name} does not hide the others`, async (t) => {
    const { client } = serving(t, { ...PLAIN, 'GET /apis/a.io/v2': reply });
    const { resources, undiscovered } = await discover(client);
    assert.deepEqual([resources, namesOf(undiscovered)], [[RESOURCES[0], RESOURCES[2]], expected]);
  });
}

test('a refused list of groups is an error', async (t) => {
  const { client } = serving(t, { ...PLAIN, 'GET /apis': errorReply(403) });
  await assert.rejects(discover(client), /forbidden to discover the server's resources/);
});
