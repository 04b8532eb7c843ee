// Through `main`, on a server without aggregated discovery that never answers some paths.
import assert from 'node:assert/strict';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { manualClock } from '../../support/clock.js';
import { track } from '../../support/promises.js';
import { answer, listen } from '../../support/proxy.js';
import { eventually, start } from '../../support/run.js';

const WORK = '/apis/work.karmada.io/v1alpha2';
const SLOW = '/apis/slow.io/v1';
const group = (name, version) => ({ name, versions: [{ version }] });
const ANSWERS = {
  '/api': { versions: [] },
  '/apis': { groups: [group('slow.io', 'v1'), group('work.karmada.io', 'v1alpha2')] },
  [SLOW]: {},
  [WORK]: { resources: [{ name: 'resourcebindings', kind: 'ResourceBinding', namespaced: true }] },
};

/** Starts a command, and returns once the silent request is all that it waits for. */
async function stalledOn(t, silentPath, line) {
  const clock = manualClock();
  let silent;
  const server = createServer(({ url }, response) => {
    if (url === silentPath) silent = response;
    else answer(response, 200, ANSWERS[url] ?? { items: [] });
  });
  const command = start(`${line} --server http://127.0.0.1:${await listen(t, server)}`, { clock });
  t.after(command.interrupt);
  await eventually(() => silent && clock.pending().length === 1);
  return { clock, command, silent };
}

test('a silent group is given up on after 32 s, and the others are used', async (t) => {
  const { clock, command, silent } = await stalledOn(t, SLOW, 'why --all');
  const ending = track(command.done);
  await clock.advance(31_999);
  assert.equal(ending.state, 'pending');
  await clock.advance(1);
  const { code, stderr } = await command.done;
  assert.equal(code, 0, stderr);
  await eventually(() => silent.destroyed);
});

for (const [name, path, line, milliseconds, message] of [
  ['the list of groups', '/apis', 'why --all', 32_000, /error: .*no answer within 32s/],
  ["Karmada's own group", WORK, 'why --all', 32_000, /error: cannot discover work\.karmada\.io/],
  ['the group of a named type', SLOW, 'why snail/a', 32_000, /cannot discover slow\.io\/v1/],
  ['a group, with --request-timeout', WORK, 'why --all --request-timeout 50s', 50_000, /50s/],
]) {
  test(`silence from ${name} is named`, async (t) => {
    const { clock, command } = await stalledOn(t, path, line);
    assert.deepEqual(clock.pending(), [milliseconds]);
    await clock.advance(milliseconds);
    const { code, stderr } = await command.done;
    assert.match(stderr, message);
    assert.equal(code, 1);
  });
}

test('Ctrl-C ends the wait', async (t) => {
  const { command } = await stalledOn(t, SLOW, 'why --all');
  command.interrupt();
  assert.equal((await command.done).code, 130);
});
