import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Meter } from '../../src/base/meter.ts';
import { manualClock } from '../support/clock.js';

function watched() {
  const clock = manualClock();
  const screen = { text: '' };
  const meter = new Meter(clock, new AbortController().signal, {
    show: ({ caption, done }) => (screen.text = `${caption} ${done}`),
    erase: () => (screen.text = ''),
  });
  return { clock, screen, meter };
}

test('a task that only waits appears after a moment, and leaves no timer behind', async () => {
  const { clock, screen, meter } = watched();
  const task = meter.start('Reading');
  task.count(3);
  await clock.advance(400);
  assert.equal(screen.text, '');
  await clock.advance(100);
  assert.equal(screen.text, 'Reading 3');
  task.end();
  assert.deepEqual([screen.text, clock.pending()], ['', []]);
});

test('short tasks in a row add up, and a pause starts the moment afresh', async () => {
  const { clock, screen, meter } = watched();
  const lasting = (caption) =>
    meter.during(caption, undefined, () => clock.advance(300).then(() => screen.text));
  assert.equal(await lasting('First'), '');
  assert.equal(await lasting('Second'), 'Second 0');
  await clock.advance(500);
  assert.equal(await lasting('Third'), '');
});

test('of tasks side by side, the newest that is still open shows', async () => {
  const { clock, screen, meter } = watched();
  const [first, second] = [meter.start('First'), meter.start('Second')];
  await clock.advance(500);
  assert.equal(screen.text, 'Second 0');
  second.end();
  assert.equal(screen.text, 'First 0');
  first.end();
});
