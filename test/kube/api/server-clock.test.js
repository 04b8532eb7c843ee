import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ServerClock } from '../../../src/kube/api/server-clock.ts';
import { manualClock } from '../../support/clock.js';

const NOON = Date.parse('2030-01-01T12:00:00Z');
const header = (seconds) => new Date(NOON + seconds * 1000).toUTCString();

function setUp() {
  const clock = manualClock();
  return { clock, server: new ServerClock(clock) };
}

test('it gives the local time until a Date header can be read', () => {
  const { clock, server } = setUp();
  server.observe(undefined);
  server.observe('soon');
  assert.equal(server.now(), clock.now());
});

test("it runs on from the last header, whatever the system's time is set to", async () => {
  const { clock, server } = setUp();
  await clock.advance(5000);
  server.observe(header(0));
  await clock.advance(1500);
  clock.shiftSystemTime(-3_600_000);
  assert.equal(server.now(), NOON + 1500);
});

test('a header that is ahead moves it forward', () => {
  const { server } = setUp();
  server.observe(header(0));
  server.observe(header(1));
  assert.equal(server.now(), NOON + 1000);
});

test('only a header that is more than 3 s behind moves it back', async () => {
  const { clock, server } = setUp();
  server.observe(header(0));
  await clock.advance(3000);
  server.observe(header(0));
  assert.equal(server.now(), NOON + 3000);
  await clock.advance(1);
  server.observe(header(0));
  assert.equal(server.now(), NOON);
});
