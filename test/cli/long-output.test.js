// Long reports are made and written in pieces, which must not show.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { binding, cluster, EVENLY } from '../support/objects.js';
import { run, start } from '../support/run.js';

const PREVIEW = 'rebalance --all -A --snapshot fleet.json';
const nameAt = (index) => `app${String(index).padStart(3, '0')}`;

function filesWith(size) {
  const bindings = Array.from({ length: size }, (_, index) =>
    binding(nameAt(index), { on: { a: 2 }, placement: EVENLY }),
  );
  const items = [cluster('a'), cluster('b'), ...bindings];
  return { 'fleet.json': { apiVersion: 'v1', kind: 'List', items } };
}

for (const size of [0, 25, 26, 50, 510]) {
  test(`the JSON of ${size} items is what one piece would be`, async () => {
    const { stdout } = await run(`${PREVIEW} -o json`, { files: filesWith(size) });
    const parsed = JSON.parse(stdout);
    assert.equal(stdout, `${JSON.stringify(parsed, null, 2)}\n`);
    assert.deepEqual(
      parsed.items.map(({ workload }) => workload.name),
      Array.from({ length: size }, (_, index) => nameAt(index)),
    );
  });
}

test('a long text has each workload once, and its total', async () => {
  const { stdout } = await run(PREVIEW, { files: filesWith(300) });
  assert.deepEqual(
    stdout.match(/app\d+/g),
    Array.from({ length: 300 }, (_, index) => nameAt(index)),
  );
  assert.match(stdout, /^In all: 300 workloads, 300 replicas/m);
});

test('Ctrl-C stops a long text', async () => {
  const running = start(PREVIEW, { files: filesWith(300) });
  const { stdout } = running.context;
  const write = stdout.write.bind(stdout);
  stdout.write = (text) => {
    setImmediate(running.interrupt);
    return write(text);
  };
  const result = await running.done;
  assert.deepEqual([result.code, result.stderr], [130, 'interrupted\n']);
  assert.match(result.stdout, /app000/);
  assert.doesNotMatch(result.stdout, /In all/);
});
