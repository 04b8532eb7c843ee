import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sharedControlPlane } from '../support/control-plane.js';
import { hurryingClock, stderrOf } from '../support/meter.js';
import { binding, cluster } from '../support/objects.js';

const OBJECTS = [cluster('member1'), cluster('member2'), binding('web', { on: { member1: 7 } })];

const plane = sharedControlPlane({
  prepare: () => Promise.all(OBJECTS.map((object) => plane.create(object))),
});

test('a read from the server names what it reads, and leaves what a pipe would get', async () => {
  const line = 'rebalance --all -A --dry-run -o json';
  // Each step is longer than the wait before a line shows, so the first list to arrive shows too.
  const running = plane.start(line, { terminal: { columns: 80 }, clock: hurryingClock(600) });
  const { code, stdout, drawn, left } = await stderrOf(running);
  const piped = await plane.run(line);
  assert.match(drawn.join('\n'), /^. Reading resourcebindings/m);
  assert.deepEqual([code, stdout, left], [0, piped.stdout, piped.stderr]);
  assert.doesNotMatch(piped.stderr, /Reading/);
});
