// Finished work is not run again. Each workload here would move from a to b.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { onFleet } from '../../support/fleet.js';
import { BY_ROOM, ONE_CORE_EACH } from '../../support/objects.js';
import {
  among,
  DEAD,
  ended,
  JOB,
  member,
  previewOf,
  running,
  workOf,
} from '../../support/situations.js';

const COMMANDS = ['rebalance', 'failover evict --cluster a'];
const job = (options) =>
  running('report', { ...JOB, on: { a: 1 }, placement: among(['b']), ...options });

for (const outcome of ['Complete', 'Failed']) {
  const objects = [job({ reports: { a: ended(outcome) } })];

  test(`a ${outcome} Job is skipped in bulk, even with --force`, async () => {
    for (const command of COMMANDS) {
      assert.equal((await previewOf(`${command} --all --force`, objects)).reason, 'Finished');
    }
  });

  test(`naming a ${outcome} Job needs --force`, async () => {
    for (const command of COMMANDS) {
      assert.equal((await previewOf(`${command} job/report`, objects)).reason, 'Finished');
      const { skipped, said } = await previewOf(`${command} job/report --force`, objects);
      assert.equal(skipped, undefined);
      assert.match(said, /run it again/);
    }
  });
}

test('a fleet rebalance names the finished Job that it leaves on a full cluster', async () => {
  const done = job({ placement: BY_ROOM, spec: ONE_CORE_EACH, reports: { a: ended('Complete') } });
  const { code, stdout } = await onFleet('rebalance --all', [
    member('a', { cores: 0 }),
    member('b'),
    done,
  ]);
  assert.equal(code, 0);
  assert.match(stdout, /^Skipped 1: it has run to its end.*\n {2}Job default\/report\n/);
});

test('what has ended stays ended when its member dies', async () => {
  const objects = [job({ reports: { a: ended('Complete') } }), member('a', DEAD)];
  assert.equal((await previewOf('failover evict --all --cluster a', objects)).reason, 'Finished');
});

test('another kind that runs to completion counts too', async () => {
  const type = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Workflow' };
  const apiEnablements = [{ groupVersion: type.apiVersion, resources: [{ kind: type.kind }] }];
  const reports = { a: { applied: true, health: 'Healthy', status: { phase: 'Succeeded' } } };
  const objects = [job({ ...type, reports }), member('b', { status: { apiEnablements } })];
  assert.equal((await previewOf('rebalance --all', objects)).reason, 'Finished');
});

test('a running Job moves, with a warning that it starts again', async () => {
  for (const command of COMMANDS) {
    const { skipped, said } = await previewOf(`${command} --all`, [job()]);
    assert.equal(skipped, undefined);
    assert.match(said, /starts again/);
  }
});

const DIVIDED = { on: { a: 2, b: 2 }, placement: among(['a', 'b']) };

test('a share that has ended is not made larger for the sake of one that runs', async () => {
  const objects = [job({ ...DIVIDED, reports: { b: ended('Complete') } })];
  assert.equal((await previewOf('failover evict --all --cluster a', objects)).reason, 'Finished');
});

for (const [situation, spec, reason] of [
  ['fixed completions', { parallelism: 2, completions: 4 }, 'ImmutableField'],
  ['an unknown manifest', undefined, 'ImmutableField'],
  ['no completions', { parallelism: 2 }, undefined],
  ['elastic indexes', { parallelism: 2, completions: 2, completionMode: 'Indexed' }, undefined],
]) {
  test(`a divided Job with ${situation} ${reason ? 'cannot' : 'can'} grow on b`, async () => {
    const objects = [job(DIVIDED), ...(spec ? [workOf(job(), 'b', { kind: 'Job', spec })] : [])];
    assert.equal(
      (await previewOf('failover evict job/report --cluster a', objects)).reason,
      reason,
    );
  });
}
