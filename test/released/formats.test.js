// What a release has stored must open in every later one. Add files here, and change none.
// fleet-1 is a snapshot of a real control plane, with the tasks and annotations of both controllers.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run } from '../support/run.js';

async function itemsOf(line) {
  const command = `${line} -n shop -o json --snapshot fleet-1.yaml.gz`;
  const { code, stdout, stderr } = await run(command, { cwd: import.meta.dirname });
  assert.deepEqual([code, stderr], [0, '']);
  return JSON.parse(stdout).items;
}

test('evictions, timers and kept claims of format 1 are understood', async () => {
  const [api, cart, db] = await itemsOf('failover status deploy api cart db');
  assert.deepEqual(
    [api, db].map(({ quarantines: [{ cluster, phase, purgeMode }] }) => [
      cluster,
      phase,
      purgeMode,
    ]),
    [
      ['member1', 'Held', 'Never'],
      ['member1', 'Quarantined', 'Gracefully'],
    ],
  );
  assert.equal(cart.clusters[1].timer.paused, false);
  assert.deepEqual(db.keptClaims, [
    { cluster: 'member1', name: 'PersistentVolumeClaim shop/data' },
  ]);
});

test("an autoscaler's algorithm, history and samples of format 1 are understood", async () => {
  const [web] = await itemsOf('fhpa explain web --now 2026-12-25T20:33:00Z');
  assert.deepEqual(
    [web.algorithm, web.metrics[0].proposal, web.desiredReplicas],
    ['corrected', 2, 4],
  );
});

test("workloads' labels of format 1 are understood", async () => {
  const names = (await itemsOf('why -l tier=front')).map(({ workload }) => workload.name);
  assert.deepEqual(names, ['web']);
});
