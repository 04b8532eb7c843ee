import assert from 'node:assert/strict';
import { once, setMaxListeners } from 'node:events';
import { test } from 'node:test';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { SYSTEM_CLOCK } from '../../../src/base/clock.ts';
import { MemberGate } from '../../../src/karmada/fleet/member-gate.ts';

function gateWithLimit(milliseconds) {
  const { signal } = new AbortController();
  setMaxListeners(0, signal);
  return new MemberGate(SYSTEM_CLOCK, signal, milliseconds);
}

const many = (count, read) => Promise.allSettled(Array.from({ length: count }, read));
const outcomes = (results) => [...new Set(results.map(({ status }) => status))];

test('only so many reads are under way at once, and all of them are made', async () => {
  const gate = gateWithLimit(60_000);
  let underWay = 0;
  let most = 0;
  const results = await many(1000, () =>
    gate.read('member1', async () => {
      most = Math.max(most, (underWay += 1));
      await nextTurn();
      underWay -= 1;
    }),
  );
  assert.deepEqual([most, outcomes(results)], [256, ['fulfilled']]);
});

test('a silent member is tried by one read at a time, until it answers', async () => {
  const gate = gateWithLimit(20);
  let requests = 0;
  const hang = async (signal) => {
    requests += 1;
    await once(signal, 'abort');
    throw signal.reason;
  };
  await assert.rejects(gate.read('member1', hang), /no answer .* within 20ms/);
  assert.deepEqual(outcomes(await many(100, () => gate.read('member1', hang))), ['rejected']);
  assert.equal(requests, 2);
  assert.equal(await gate.read('member2', async () => 'pods'), 'pods');

  const answered = await many(100, () => gate.read('member1', async () => 'pods'));
  assert.deepEqual(outcomes(answered), ['fulfilled']);
});
