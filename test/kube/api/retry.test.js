import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ApiError, Unreachable } from '../../../src/kube/api/errors.ts';
import { retryOnConflict } from '../../../src/kube/api/retry.ts';
import { manualClock, withoutJitter } from '../../support/clock.js';
import { NEVER, track } from '../../support/promises.js';

const status = (code) => new ApiError(code, `HTTP ${code}`);

/** Retries work that throws each error in turn and then succeeds, and notes when it was tried. */
function retrying(errors, signal = NEVER) {
  const clock = manualClock();
  const attempts = [];
  const work = async () => {
    const error = errors[attempts.length];
    attempts.push(clock.monotonic());
    if (error) throw error;
    return 'done';
  };
  return { clock, attempts, outcome: track(retryOnConflict(work, clock, signal)) };
}

for (const error of [status(409), status(429), status(500), new Unreachable('no answer')]) {
  test(`${error.message} is retried`, async () => {
    const { clock, attempts, outcome } = retrying([error]);
    await clock.advance(60_000);
    assert.deepEqual([outcome.value, attempts.length], ['done', 2]);
  });
}

for (const error of [status(403), status(404), status(422), new TypeError('a bug')]) {
  test(`${error.message} is thrown at once`, async () => {
    const { clock, attempts, outcome } = retrying([error]);
    await clock.advance(0);
    assert.deepEqual([outcome.error, attempts], [error, [0]]);
  });
}

test('the pause doubles from 100 ms, and the fifth error is thrown', async (t) => {
  withoutJitter(t);
  const errors = Array.from({ length: 6 }, () => status(409));
  const { clock, attempts, outcome } = retrying(errors);
  await clock.advance(1500);
  assert.deepEqual(attempts, [0, 100, 300, 700, 1500]);
  assert.equal(outcome.error, errors[4]);
});

test('an interruption ends the pause, and nothing more is tried', async () => {
  const stop = new AbortController();
  const { clock, attempts, outcome } = retrying([status(409)], stop.signal);
  await clock.advance(0);
  stop.abort(new Error('stopped'));
  await clock.advance(60_000);
  assert.deepEqual([outcome.error, attempts], [stop.signal.reason, [0]]);
});
