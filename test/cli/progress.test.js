import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Clock } from '../../src/base/clock.ts';
import { manualClock } from '../support/clock.js';
import { ROOT, start } from '../support/run.js';

const ERASE = '\r\x1b[K';
const FLEET = '--snapshot examples/fleet.yaml';
const PREVIEW = `rebalance --all -A -o json ${FLEET}`;

/** Every look at it finds that time has passed, as on a slow machine. */
function hurryingClock() {
  const still = manualClock();
  let elapsed = 0;
  return new Clock({
    now: () => still.now(),
    monotonic: () => (elapsed += 120),
    setTimer: (milliseconds, fire) => still.setTimer(milliseconds, fire),
  });
}

const slowly = (line, options) =>
  start(line, { cwd: ROOT, terminal: { columns: 80 }, clock: hurryingClock(), ...options });

/** What was drawn and then erased, and what was left. */
async function stderrOf(running) {
  const { code, stdout } = await running.done;
  const pieces = running.context.stderr.text.split(ERASE);
  const drawn = pieces.filter((piece) => /^[⠀-⣿] [^\n]*$/.test(piece));
  const left = pieces.filter((piece, at) => at === pieces.length - 1 || !drawn.includes(piece));
  return { code, stdout, drawn, left: left.join('') };
}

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
