import assert from 'node:assert/strict';
import { test } from 'node:test';
import { onSlowTerminal } from '../support/progress.js';
import { ROOT, run, start } from '../support/run.js';

const FLEET = '-n shop -o json --snapshot examples/autoscaler.yaml';
const EXPLAIN = `fhpa explain --now 2026-01-31T12:00:00Z ${FLEET}`;
const SIMULATE = `fhpa simulate storefront --load examples/load.csv ${FLEET}`;

for (const [line, caption] of [
  [EXPLAIN, 'Reading metrics'],
  [EXPLAIN, 'Explaining decisions'],
  [SIMULATE, 'Replaying the load'],
]) {
  test(`a terminal is shown "${caption}", and a pipe is not`, async () => {
    const shown = await run(line, { cwd: ROOT, ...onSlowTerminal() });
    const piped = await run(line, { cwd: ROOT, ...onSlowTerminal(), terminal: undefined });
    assert.match(shown.stderr, new RegExp(`${caption}: 100%`));
    assert.deepEqual([piped.code, piped.stdout, piped.stderr], [0, shown.stdout, '']);
  });
}

test('Ctrl-C stops a simulation within one long gap between rows', async () => {
  const files = { 'load.csv': 'seconds,cpu,memory\n0,1,1Gi\n31000000,1,1Gi\n' };
  const running = start(
    `fhpa simulate storefront -n shop --load load.csv --snapshot ${ROOT}examples/autoscaler.yaml`,
    { files, ...onSlowTerminal() },
  );
  await running.sees(/Replaying the load: 50%/);
  running.interrupt();
  const { code, stdout } = await running.done;
  assert.deepEqual([code, stdout], [130, '']);
});
