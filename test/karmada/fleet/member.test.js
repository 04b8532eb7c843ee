// The error bodies are in the forms that Karmada's proxy and a kube-apiserver send.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { Meter } from '../../../src/base/meter.ts';
import { LiveMember } from '../../../src/karmada/fleet/live-member.ts';
import { MemberGate } from '../../../src/karmada/fleet/member-gate.ts';
import { writeFailure } from '../../../src/karmada/fleet/snapshot/format.ts';
import { SnapshotFleet } from '../../../src/karmada/fleet/snapshot/snapshot-fleet.ts';
import { Unreachable } from '../../../src/kube/api/errors.ts';
import { pods } from '../../support/autoscalers.js';
import { manualClock } from '../../support/clock.js';
import { directoryWith } from '../../support/run.js';

const PODS = { group: '', version: 'v1', kind: 'Pod', plural: 'pods', namespaced: true };
const WEB = { namespace: 'default', name: 'web' };
const CLUSTER = { group: 'cluster.karmada.io', kind: 'clusters', name: 'member1' };
const { signal } = new AbortController();

const reply = (status, body) => ({ status, text: JSON.stringify(body) });
const refusal = (code, reason, details) =>
  reply(code, { kind: 'Status', code, reason, details, message: 'any words' });
const page = (name, next) =>
  reply(200, { metadata: { continue: next }, items: [{ metadata: { name } }] });
const names = (objects) => objects.map(({ metadata }) => metadata.name);

function memberThat(send, clock = manualClock()) {
  const transport = { clock, send: async (request) => send(request) };
  return new LiveMember('member1', transport, new MemberGate(clock));
}

const FAILURES = [
  ['proxy', 'ProxyForbidden', refusal(403, 'Forbidden', CLUSTER)],
  ['proxy', 'ClusterNotFound', refusal(404, 'NotFound', CLUSTER)],
  [
    'proxy',
    'ImpersonatorSecretNotFound',
    refusal(404, 'NotFound', { kind: 'secrets', name: 'token' }),
  ],
  ['member', 'ImpersonationForbidden', refusal(403, 'Forbidden', { kind: 'users', name: 'jo' })],
  ['member', 'Forbidden', refusal(403, 'Forbidden', { kind: 'pods' })],
  ['member', 'NotServed', refusal(404, 'NotFound', {})],
  ['member', 'NotServed', { status: 404, text: '404 page not found' }],
  ['unknown', 'Unauthorized', refusal(401, 'Unauthorized')],
  ['unknown', 'Unknown', { status: 403, text: 'denied by a gateway' }],
  ['unknown', 'Unknown', refusal(500)],
];

for (const [hop, reason, answer] of FAILURES) {
  test(`an HTTP ${answer.status} is traced to ${reason}, whatever its message`, async () => {
    const member = memberThat(() => answer);
    await assert.rejects(member.list(PODS, { signal }), { hop, reason });
    await assert.rejects(member.find(PODS, WEB, { signal }), { hop, reason });
    await assert.rejects(member.itemsAt(PODS, { path: 'rps', signal }), { hop, reason });
  });
}

test('a control plane that cannot be reached is not blamed on the member', async () => {
  const member = memberThat(() => Promise.reject(new Unreachable('refused')));
  await assert.rejects(member.list(PODS, { signal }), { hop: 'controlPlane' });
});

test('a missing object or metric is no failure', async () => {
  const noObject = memberThat(() => refusal(404, 'NotFound', { kind: 'pods', name: 'web' }));
  assert.equal(await noObject.find(PODS, WEB, { signal }), undefined);
  const noMetric = memberThat(() => refusal(404, 'NotFound'));
  assert.deepEqual(await noMetric.itemsAt(PODS, { path: 'rps', signal }), []);
});

test('the time limit is for each page, not for the list', async () => {
  const clock = manualClock();
  const member = memberThat(async ({ query, signal: limited }) => {
    await clock.sleep(4000, limited);
    const number = Number(query.continue ?? 1);
    return page(`pod-${number}`, number < 10 ? String(number + 1) : undefined);
  }, clock);
  const listing = member.list(PODS, { signal });
  await clock.advance(40_000);
  assert.equal((await listing).length, 10);
});

test('a page that never comes fails the list', async () => {
  const clock = manualClock();
  const member = memberThat(async ({ query, signal: limited }) => {
    if (!query.continue) return page('first', 'more');
    await once(limited, 'abort');
    throw limited.reason;
  }, clock);
  const failing = assert.rejects(member.list(PODS, { signal }), { reason: 'Timeout' });
  await clock.advance(5000);
  await failing;
});

test('a list that expires has time to be read again whole', async () => {
  const clock = manualClock();
  const member = memberThat(async ({ query, signal: limited }) => {
    if (query.limit) return query.continue ? refusal(410, 'Expired') : page('first', 'more');
    await clock.sleep(60_000, limited);
    return page('all');
  }, clock);
  const listing = member.list(PODS, { signal });
  await clock.advance(60_000);
  assert.deepEqual(names(await listing), ['all']);
});

test("a snapshot gives each member's own objects, and repeats the failures that it saved", async () => {
  const forbidden = await memberThat(() => refusal(403, 'Forbidden', { kind: 'pods' }))
    .list(PODS, { signal })
    .catch((error) => error);
  const items = [
    ...pods('member1', 2, '0'),
    ...pods('member2', 1, '0'),
    writeFailure(forbidden, PODS, { member: 'member2', namespace: 'shop' }),
  ];
  const cwd = directoryWith({ 'fleet.json': { apiVersion: 'v1', kind: 'List', items } });
  const clock = manualClock();
  const host = { cwd, clock, signal, warn: assert.fail, meter: new Meter(clock, signal) };
  const fleet = await new SnapshotFleet('default', host).load(['fleet.json']);
  const [first, second] = [fleet.member('member1'), fleet.member('member2')];

  assert.deepEqual(names(await first.list(PODS, {})), ['member1-0', 'member1-1']);
  const labels = [{ key: 'app', operator: 'NotIn', values: ['web'] }];
  assert.deepEqual(await first.list(PODS, { labels }), []);
  const key = { namespace: 'default', name: 'member2-0' };
  assert.equal(await first.find(PODS, key), undefined);
  assert.equal((await second.find(PODS, key)).metadata.name, key.name);
  for (const namespace of ['shop', undefined]) {
    const { reason, hop, message } = forbidden;
    await assert.rejects(second.list(PODS, { namespace }), { reason, hop, message });
  }
});
