import assert from 'node:assert/strict';
import { getEventListeners } from 'node:events';
import { test } from 'node:test';
import { backoff, SYSTEM_CLOCK } from '../../src/base/clock.ts';
import { manualClock } from '../support/clock.js';
import { NEVER, track } from '../support/promises.js';

const STOPPED = new Error('stopped');
const TOO_SLOW = new Error('too slow');
const DAY = 86_400_000;

const limit = (milliseconds, signal = NEVER) => ({
  milliseconds,
  signal,
  exceeded: () => TOO_SLOW,
});

function assertNothingLeft(clock, signal) {
  assert.deepEqual(clock.pending(), []);
  assert.deepEqual(getEventListeners(signal, 'abort'), []);
}

test('sleep ends when its time is up, and leaves no listener', async () => {
  const clock = manualClock();
  const sleep = track(clock.sleep(100, NEVER));
  await clock.advance(99);
  assert.equal(sleep.state, 'pending');
  await clock.advance(1);
  assert.equal(sleep.state, 'fulfilled');
  assertNothingLeft(clock, NEVER);
});

test("an aborted sleep throws the signal's reason, and leaves no timer", async () => {
  const clock = manualClock();
  const stop = new AbortController();
  const sleep = clock.sleep(100, stop.signal);
  stop.abort(STOPPED);
  await assert.rejects(sleep, STOPPED);
  assertNothingLeft(clock, stop.signal);
});

test('nothing starts under a signal that has already aborted', async (t) => {
  const clock = manualClock();
  const signal = AbortSignal.abort(STOPPED);
  const work = t.mock.fn();
  await assert.rejects(clock.sleep(100, signal), STOPPED);
  await assert.rejects(clock.withTimeLimit(limit(100, signal), work), STOPPED);
  assert.equal(work.mock.callCount(), 0);
  assertNothingLeft(clock, signal);
});

test('work that ends within its limit gives its own result or error, and leaves no timer', async () => {
  const clock = manualClock();
  assert.equal(await clock.withTimeLimit(limit(100), async () => 'done'), 'done');
  await assert.rejects(
    clock.withTimeLimit(limit(100), () => Promise.reject(STOPPED)),
    STOPPED,
  );
  assertNothingLeft(clock, NEVER);
});

test("work that outlasts its limit is aborted with the limit's error", async () => {
  const clock = manualClock();
  const work = track(clock.withTimeLimit(limit(100), (signal) => clock.sleep(DAY, signal)));
  await clock.advance(99);
  assert.equal(work.state, 'pending');
  await clock.advance(1);
  assert.equal(work.error, TOO_SLOW);
});

for (const milliseconds of [0, 100]) {
  test(`work with a limit of ${milliseconds} is aborted with the outer signal's reason`, async () => {
    const clock = manualClock();
    const stop = new AbortController();
    const work = clock.withTimeLimit(limit(milliseconds, stop.signal), (signal) =>
      clock.sleep(DAY, signal),
    );
    stop.abort(STOPPED);
    await assert.rejects(work, STOPPED);
    assertNothingLeft(clock, stop.signal);
  });
}

test('a limit of zero is no limit', async () => {
  const clock = manualClock();
  const work = track(clock.withTimeLimit(limit(0), (signal) => clock.sleep(DAY, signal)));
  await clock.advance(DAY);
  assert.equal(work.state, 'fulfilled');
});

test("the system clock keeps timers that are longer than Node's longest", (t) => {
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const fired = [];
  const passDays = (days) => {
    for (let day = 0; day < days; day += 1) t.mock.timers.tick(DAY);
  };
  SYSTEM_CLOCK.setTimer(30 * DAY, () => fired.push('30 days'));
  SYSTEM_CLOCK.setTimer(Infinity, () => fired.push('never'));
  const cancel = SYSTEM_CLOCK.setTimer(30 * DAY, () => fired.push('cancelled'));
  passDays(29);
  assert.deepEqual(fired, []);
  cancel();
  passDays(2);
  assert.deepEqual(fired, ['30 days']);
});

test('a back-off doubles up to its longest, and jitter takes off at most half', (t) => {
  const pauses = () => [0, 1, 2, 3, 2000].map((failures) => backoff(failures, 100, 500));
  const random = t.mock.method(Math, 'random', () => 1);
  assert.deepEqual(pauses(), [100, 200, 400, 500, 500]);
  random.mock.mockImplementation(() => 0);
  assert.deepEqual(pauses(), [50, 100, 200, 250, 250]);
});
