import assert from 'node:assert/strict';
import { test } from 'node:test';
import { manualClock } from '../support/clock.js';
import { hurryingClock, stderrOf } from '../support/meter.js';
import { ROOT, start } from '../support/run.js';

const FLEET = '--snapshot examples/fleet.yaml';
const PREVIEW = `rebalance --all -A -o json ${FLEET}`;

const slowly = (line, options) =>
  start(line, { cwd: ROOT, terminal: { columns: 80 }, clock: hurryingClock(), ...options });

for (const [line, caption] of [
  [PREVIEW, 'Predicting placements'],
  [`status -A -o json ${FLEET}`, 'Diagnosing workloads'],
  [`failover simulate --region eu-west -o json ${FLEET}`, 'Simulating the failure'],
  [
    'plan -f examples/plan/mistake.yaml --snapshot examples/plan/fleet.yaml -o json',
    'Looking for dangers',
  ],
]) {
  test(`${line} shows how far it is, and leaves what a pipe would get`, async () => {
    const { code, stdout, drawn, left } = await stderrOf(slowly(line));
    const piped = await slowly(line, { terminal: undefined }).done;
    assert.match(drawn.join('\n'), new RegExp(`^. ${caption}: 100%$`, 'm'));
    assert.deepEqual([code, stdout, left], [piped.code, piped.stdout, piped.stderr]);
    assert.ok(!piped.stderr.includes(caption));
  });
}

test('work that is over in a moment shows nothing', async () => {
  const { drawn } = await stderrOf(slowly(PREVIEW, { clock: manualClock() }));
  assert.deepEqual(drawn, []);
});

test('a terminal that cannot draw is shown nothing', async () => {
  const { drawn } = await stderrOf(slowly(PREVIEW, { env: { TERM: 'dumb' } }));
  assert.deepEqual(drawn, []);
});

test('the line never wraps, and keeps its figure', async () => {
  const { drawn } = await stderrOf(slowly(PREVIEW, { terminal: { columns: 20 } }));
  assert.ok(drawn.every((text) => text.length < 20));
  assert.match(drawn.join('\n'), /^. Predictin: 100%$/m);
});

test('Ctrl-C stops a computation, and the line is erased', async () => {
  const running = slowly(PREVIEW);
  const { stderr } = running.context;
  const write = stderr.write.bind(stderr);
  stderr.write = (text) => {
    // As a signal does, it arrives only when the event loop gets a turn.
    if (text.includes('Predicting')) setImmediate(running.interrupt);
    return write(text);
  };
  const { code, stdout, drawn, left } = await stderrOf(running);
  assert.deepEqual([code, stdout, left], [130, '', 'interrupted\n']);
  assert.doesNotMatch(drawn.join('\n'), /Predicting placements: 100%|Checking the moves/);
});
