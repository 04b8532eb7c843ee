// What a release has stored must open in every later one. Add files here, and change none.
// fleet-1 is a snapshot of a real control plane, with the tasks and annotations of both controllers.
// fleet-2 adds an open surge, an open restore, a copy that is Held for its data, and reduced Works.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { manualClock } from '../support/clock.js';
import { run } from '../support/run.js';

async function itemsOf(line, source = '-n shop --snapshot fleet-1.yaml.gz', clock) {
  const command = `${line} -o json ${source}`;
  const { code, stdout, stderr } = await run(command, { cwd: import.meta.dirname, clock });
  // A note says what a file lacks. A warning would mean that some of it was not understood.
  assert.deepEqual([code, stderr.replace(/^Note: the snapshot lacks .*\n/, '')], [0, '']);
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

const FLEET_2 = '--snapshot fleet-2.yaml.gz';

test('open surges and restores, with their holds, are understood', async () => {
  const items = await itemsOf('failover status deploy surging restoring', FLEET_2);
  const old = [{ name: 'member2', replicas: 2 }];
  assert.deepEqual(
    items.map(({ surge: { stage, before, held, restores } }) => [stage, before, held, restores]),
    [
      ['Moving', old, old, undefined],
      ['Moving', old, old, 'member1'],
    ],
  );
});

test("a copy that is Held for its data, and a StatefulSet's old claims, are understood", async () => {
  const [held, left] = await itemsOf('failover status statefulset held left', FLEET_2);
  assert.deepEqual([held.quarantines[0].phase, held.quarantines[0].heldForData], ['Held', true]);
  assert.deepEqual(left.leftClaims, [
    { cluster: 'member1', name: 'PersistentVolumeClaim default/data-left-*' },
  ]);
});

test('a restore reads the recorded placement and group, and the saved Works', async () => {
  const line =
    'failover restore statefulset/held statefulset/left deploy/retried --cluster member1';
  const items = await itemsOf(line, FLEET_2);
  assert.deepEqual(
    items.map(({ after, reason, warnings }) => [
      after[0].name,
      reason,
      warnings.some((each) => /afresh/.test(each)),
    ]),
    [
      ['member1', 'DeletesData', false],
      ['member1', undefined, false],
      ['member1', undefined, false],
    ],
  );
});

test("a snapshot's release, estimators, Nodes and unread member are understood", async () => {
  const source = '-n shop --snapshot fleet-4.yaml.gz';
  const [{ clusters }] = await itemsOf('why deploy/web', source);
  assert.deepEqual(
    clusters.map(({ room }) => room),
    [2, 0, 5],
  );
  const [{ exact, warnings }] = await itemsOf('rebalance deploy/web', source);
  assert.equal(exact, false);
  assert.match(warnings.at(-1), /the nodes of member3 are not known: .*connection refused/);

  const { stdout } = await run(`why deploy/web ${source}`, { cwd: import.meta.dirname });
  assert.match(stdout, /member2 .*unschedulable/);
  const version = await run('version --snapshot fleet-4.yaml.gz', { cwd: import.meta.dirname });
  assert.match(version.stdout, /^control plane: v1\.18, /m);
});

test("a grace period in an eviction's annotation is understood", async () => {
  const halfAnHourOn = manualClock(Date.parse('2026-12-31T09:00:44Z'));
  const source = '-n shop --snapshot fleet-5.yaml.gz';
  const [{ quarantines }] = await itemsOf('failover status deploy/web', source, halfAnHourOn);
  assert.equal(quarantines[0].graceLeftSeconds, 5400);
});

for (const [situation, line, expected] of [
  ['two manifests', 'rebalance sts/db -n twoworks-x', /deleted from member2/],
  ['a held copy', 'failover release sts/db --force -n held-x', /deleted from member2/],
  ['no preserving', 'failover evict sts/db --cluster member1 -n preserve-x', /is Held until/],
  ['no volumes', 'failover evict deploy/web --cluster member1 -n regress-x', /^$/],
]) {
  test(`a reduced Work with ${situation} is understood`, async () => {
    const [{ warnings }] = await itemsOf(line, '--snapshot fleet-7.yaml.gz');
    assert.match(warnings.join('\n'), expected);
  });
}
