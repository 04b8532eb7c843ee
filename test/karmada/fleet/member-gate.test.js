import assert from 'node:assert/strict';
import { once, setMaxListeners } from 'node:events';
import { test } from 'node:test';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { MemberGate } from '../../../src/karmada/fleet/member-gate.ts';
import { manualClock } from '../../support/clock.js';

const LIMIT = 5000;

function openGate() {
  const { signal: lasting } = new AbortController();
  setMaxListeners(0, lasting);
  const clock = manualClock();
  const gate = new MemberGate(clock);
  const read = (name, send, signal = lasting) =>
    gate.read(name, { milliseconds: LIMIT, signal }, send);
  return { clock, read };
}

async function hang(signal) {
  await once(signal, 'abort');
  throw signal.reason;
}

const many = (count, read) => Promise.allSettled(Array.from({ length: count }, read));
const outcomes = (results) => [
  ...new Set(results.map(({ value, reason }) => value ?? reason.reason)),
];

async function silence({ clock, read }, name) {
  const late = assert.rejects(read(name, hang), /no answer .* within 5s/);
  await clock.advance(LIMIT);
  await late;
}

test('only so many requests are under way at once, and all of them are made', async () => {
  const { read } = openGate();
  let underWay = 0;
  let most = 0;
  const results = await many(1000, () =>
    read('member1', async () => {
      most = Math.max(most, (underWay += 1));
      await nextTurn();
      underWay -= 1;
      return 'pods';
    }),
  );
  assert.deepEqual([most, outcomes(results)], [256, ['pods']]);
});

test('a silent member is probed by one request at a time, until it answers', async () => {
  const { clock, read } = openGate();
  await silence({ clock, read }, 'member1');

  let requests = 0;
  const counted = (signal) => {
    requests += 1;
    return hang(signal);
  };
  const refused = many(100, () => read('member1', counted));
  assert.equal(await read('member2', async () => 'pods'), 'pods');
  await clock.advance(500);
  assert.deepEqual([outcomes(await refused), requests], [['Timeout'], 1]);

  await clock.advance(LIMIT);
  assert.deepEqual(outcomes(await many(100, () => read('member1', async () => 'pods'))), ['pods']);
});

test('a probe that its caller gives up is not taken for an answer', async () => {
  const { clock, read } = openGate();
  await silence({ clock, read }, 'member1');

  const caller = new AbortController();
  const abandoned = assert.rejects(read('member1', hang, caller.signal));
  await nextTurn();
  caller.abort(new Error('closed'));
  await abandoned;

  const next = many(1, () => read('member1', hang));
  await clock.advance(500);
  assert.deepEqual(outcomes(await next), ['Timeout']);
});
