import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Canary } from '../../../src/autoscaler/controller/canary.ts';
import { StandingBack } from '../../../src/autoscaler/controller/standing-back.ts';
import { manualClock } from '../../support/clock.js';
import { errorReply, fakeApi, ok } from '../../support/fake-api.js';

const SECOND = 1000;
const LEASE = { namespace: 'karmada-system', name: 'kubectl-karmada-fhpa' };

/** `server.answersAfter` is how long Karmada's autoscaler takes to reach a new canary. */
function setUp(t, { placements = [], answersAfter = Infinity, leftBehindFor } = {}) {
  const clock = manualClock();
  const server = { answersAfter, created: 0, createdAt: undefined, isDown: false };
  if (leftBehindFor) server.createdAt = clock.now() - leftBehindFor;

  const stored = () => {
    const creationTimestamp = new Date(server.createdAt).toISOString();
    const isAnswered = clock.now() - server.createdAt >= server.answersAfter;
    const status = isAnswered ? { conditions: [{ type: 'AbleToScale' }] } : undefined;
    const { deletionTimestamp } = server;
    const metadata = { uid: `${server.created}`, creationTimestamp, deletionTimestamp };
    return ok({ metadata, status });
  };
  const { client } = fakeApi(t, clock, (_line, { method }) => {
    if (server.isDown) return errorReply(400, 'it is down');
    if (method === 'POST') {
      server.created += 1;
      server.createdAt = clock.now();
    }
    if (server.createdAt === undefined) return errorReply(404);
    const reply = stored();
    if (method === 'DELETE') server.createdAt = undefined;
    return reply;
  });

  const lines = [];
  const log = (_level, message) => lines.push(message);
  const standingBack = new StandingBack({
    canary: new Canary(client, LEASE, (message) => log('warning', message)),
    tryMembers: async () => placements,
    clock,
    log,
    signal: new AbortController().signal,
  });

  /** Gives the seconds that the check took, and whether the controller then stands back. */
  async function check() {
    const started = clock.monotonic();
    let ended;
    const checking = standingBack.check().finally(() => (ended = clock.monotonic()));
    while (ended === undefined) await clock.advance(SECOND);
    await checking;
    return [(ended - started) / SECOND, standingBack.isActive];
  }
  return { check, clock, lines, server };
}

const placed = (autoscalers, ...states) => Array.from({ length: autoscalers }, () => states);

for (const [situation, placements, seconds] of [
  ['members that answer', placed(10, 'Answers'), 5],
  ['a silent member', placed(1, 'Answers', 'Silent'), 69],
  ['two silent members of one FederatedHPA', placed(1, 'Silent', 'Silent'), 133],
  ['a silent member of three', placed(3, 'Silent'), 133],
  ['a silent member of a thousand', placed(1000, 'Silent'), 300],
  ['a member of ten that is not Ready', placed(10, 'Answers', 'NotReady'), 37],
]) {
  test(`with ${situation}, ${seconds} s of silence mean that it is off`, async (t) => {
    const { check, lines } = setUp(t, { placements });
    assert.deepEqual(await check(), [seconds, false]);
    assert.equal(lines.at(-1), "Karmada's own autoscaler is off");
  });
}

test('an autoscaler that two members hold up is not called off', async (t) => {
  const { check, lines, server } = setUp(t, {
    placements: placed(2, 'Silent'),
    answersAfter: 64 * SECOND,
  });
  assert.deepEqual(await check(), [64, true]);
  assert.match(lines[0], /to answer: it may wait on 3 requests to unreachable members$/);
  assert.equal(server.createdAt, undefined);
});

test('once it has been seen on, it has the time for a restart', async (t) => {
  const { check, server } = setUp(t, { answersAfter: SECOND });
  assert.deepEqual(await check(), [1, true]);
  server.answersAfter = 61 * SECOND;
  assert.deepEqual(await check(), [61, true]);
  server.answersAfter = Infinity;
  assert.deepEqual(await check(), [75, false]);
});

test('a silent canary stays, so an answer counts however late it is', async (t) => {
  const { check, clock, server } = setUp(t, { answersAfter: 600 * SECOND });
  assert.deepEqual(await check(), [5, false]);
  assert.deepEqual(await check(), [0, false]);
  await clock.advance(600 * SECOND);
  assert.deepEqual(await check(), [0, true]);
  assert.equal(server.created, 1);
});

test('a canary that someone deletes is made again, and scaling goes on', async (t) => {
  const { check, server } = setUp(t);
  await check();
  server.createdAt = undefined;
  assert.deepEqual(await check(), [0, false]);
  assert.equal(server.created, 2);
});

test("a new leader counts the silence of a killed leader's canary", async (t) => {
  const { check } = setUp(t, { placements: placed(3, 'Silent'), leftBehindFor: 124 * SECOND });
  assert.deepEqual(await check(), [10, false]);
});

test('the status of a canary that a finalizer keeps is no answer', async (t) => {
  const { check, lines, server } = setUp(t, { answersAfter: 0, leftBehindFor: SECOND });
  server.deletionTimestamp = '2026-01-01T00:00:00Z';
  assert.deepEqual(await check(), [0, true]);
  assert.match(lines.at(-1), /cannot tell .* a finalizer keeps the canary/);
});

test('a check that fails leaves the last result in force', async (t) => {
  const { check, lines, server } = setUp(t);
  server.isDown = true;
  assert.deepEqual(await check(), [0, true]);
  assert.match(lines.at(-1), /^standing back, but cannot tell .* it is down/);

  server.isDown = false;
  await check();
  server.isDown = true;
  assert.deepEqual(await check(), [0, false]);
  assert.match(lines.at(-1), /^going on, but cannot tell/);
});

test('each result is logged once, until it changes', async (t) => {
  const { check, lines, server } = setUp(t);
  for (const change of [
    { answersAfter: 0 },
    { isDown: true },
    { isDown: false },
    { answersAfter: Infinity },
  ]) {
    Object.assign(server, change);
    await check();
    await check();
  }
  assert.deepEqual(
    lines.map((line) => /is on;|cannot tell|is off/.exec(line)?.[0]),
    ['is on;', 'cannot tell', 'is on;', 'is off'],
  );
});
