import assert from 'node:assert/strict';
import { test } from 'node:test';
import { WorkQueue } from '../../src/controller/queue.ts';
import { manualClock, withoutJitter } from '../support/clock.js';
import { deferred, track } from '../support/promises.js';

const BROKEN = new Error('broken');

/** A queue in which each reconciliation lasts until the test ends it. */
function setUp({ workers = 2 } = {}) {
  const clock = manualClock();
  const started = [];
  const errors = [];
  const running = new Map();
  const queue = new WorkQueue({ clock, workers, onError: (...failure) => errors.push(failure) });
  const reconcile = (key) => {
    started.push(key);
    running.set(key, deferred());
    return running.get(key).promise;
  };
  const after =
    (action) =>
    async (...args) => {
      action(...args);
      await clock.advance(0);
    };
  return {
    clock,
    queue,
    started,
    errors,
    start: after(() => queue.start(reconcile)),
    add: after((...keys) => keys.forEach((key) => queue.add(key))),
    finish: after((key, nextAt) => running.get(key).resolve(nextAt)),
    fail: after((key) => running.get(key).reject(BROKEN)),
  };
}

test('keys wait until the start, each only once', async () => {
  const { queue, started, start, add, finish } = setUp();
  await add('a', 'b', 'a');
  assert.deepEqual([queue.depth, started], [2, []]);
  await start();
  await finish('a');
  assert.deepEqual([queue.depth, started], [0, ['a', 'b']]);
});

test('adding a key runs nothing before it returns', async () => {
  const { queue, started, start } = setUp();
  await start();
  queue.add('a');
  assert.deepEqual(started, []);
});

test('a key that is added while it is worked on runs once more, afterwards, and blocks no other', async () => {
  const { started, start, add, finish } = setUp();
  await start();
  await add('a', 'a', 'a', 'b');
  assert.deepEqual(started, ['a', 'b']);
  await finish('a');
  assert.deepEqual(started, ['a', 'b', 'a']);
  await finish('a');
  assert.deepEqual(started, ['a', 'b', 'a']);
});

test('no more keys run than there are workers, and the rest follow in order', async () => {
  const { started, start, add, finish, fail } = setUp({ workers: 2 });
  await start();
  await add('a', 'b', 'c', 'd');
  assert.deepEqual(started, ['a', 'b']);
  await finish('b');
  assert.deepEqual(started, ['a', 'b', 'c']);
  await fail('a');
  assert.deepEqual(started, ['a', 'b', 'c', 'd']);
});

test('a failure is reported, and retried after a back-off that doubles from 50 ms to 30 s', async (t) => {
  withoutJitter(t);
  const { clock, started, errors, start, add, fail } = setUp();
  await start();
  await add('a');
  const pauses = [50, 100, 200, 400, 800, 1600, 3200, 6400, 12_800, 25_600, 30_000, 30_000];
  for (const pause of pauses) {
    await fail('a');
    assert.deepEqual(clock.pending(), [pause]);
    await clock.advance(pause);
  }
  assert.equal(started.length, pauses.length + 1);
  assert.deepEqual(errors, Array(pauses.length).fill(['a', BROKEN]));
});

test('each key has its own back-off, which a success resets', async (t) => {
  withoutJitter(t);
  const { clock, start, add, finish, fail } = setUp();
  await start();
  await add('a', 'b');
  await fail('a');
  await clock.advance(50);
  await fail('a');
  await fail('b');
  assert.deepEqual(clock.pending(), [50, 100]);
  await clock.advance(100);
  await finish('a');
  await add('a');
  await fail('a');
  assert.deepEqual(clock.pending(), [50]);
});

test('a key runs again at the time that it asks for, or at once if that has passed', async () => {
  const { clock, started, start, add, finish } = setUp();
  await start();
  await add('a');
  await finish('a', clock.now() + 1000);
  await clock.advance(999);
  assert.equal(started.length, 1);
  await clock.advance(1);
  assert.equal(started.length, 2);
  await finish('a', clock.now() - 1);
  assert.equal(started.length, 3);
});

test('a key that runs early forgets the time that it asked for', async () => {
  const { clock, started, start, add, finish } = setUp();
  await start();
  await add('a');
  await finish('a', clock.now() + 1000);
  await add('a');
  await finish('a');
  assert.deepEqual([started, clock.pending()], [['a', 'a'], []]);
});

test('stopping waits for running work, starts no more, reports no error and leaves no timer', async () => {
  const { clock, queue, started, errors, start, add, finish, fail } = setUp({ workers: 2 });
  await start();
  await add('a', 'b', 'c', 'd');
  await finish('a', clock.now() + 1000);
  const stop = track(queue.stop());
  await finish('b', clock.now() + 1000);
  assert.equal(stop.state, 'pending');
  await fail('c');
  assert.equal(stop.state, 'fulfilled');
  await add('e');
  assert.deepEqual([started, errors, clock.pending()], [['a', 'b', 'c'], [], []]);
});
