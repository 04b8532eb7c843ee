// The control for failover.scenario.js: in the same situations, and by the same judge, what
// Karmada's own application failover evicts does go back.
import { test } from 'node:test';
import * as Rows from './support/rows.js';
import * as situations from './support/situations.js';
import { Trial } from './support/trial.js';

const ALL = [...Rows.SCHEDULER_STOPPED, ...Rows.SCHEDULER_RUNNING, ...Rows.BACKLOGGED];

await test("Karmada's own application failover", async (suite) => {
  const trial = await Trial.begin(suite, ALL, '*');

  /** The other rows are only reported, because timing or ties decide them. */
  async function assertAllGoBack(step, rows, names) {
    const certain = Rows.named(...names);
    await trial.untilEach(certain, 'back', (workload) => trial.witness.returns.has(workload));
    trial.report(step, rows);
  }

  await suite.test('goes back after the scheduler was stopped', async (step) => {
    await situations.stopScheduler(trial);
    const names = ['stopped-aggregated', 'stopped-affinity-groups'];
    await assertAllGoBack(step, Rows.SCHEDULER_STOPPED, names);
  });

  await suite.test('goes back with the scheduler running', async (step) => {
    await situations.leaveSchedulerRunning(trial);
    const names = ['both-broken', 'duplicated-gracefully', 'duplicated-directly'];
    await assertAllGoBack(step, Rows.SCHEDULER_RUNNING, names);
  });

  await suite.test('goes back by the time it has been scaled up and rebalanced', async (step) => {
    await situations.backlogScheduler(trial, step);
    trial.report(step, Rows.BACKLOGGED);
    await situations.scaleUp(trial, ALL);
    await situations.rebalance(trial, ALL);
    const weighted = Rows.named('running-long-grace', 'running-directly');
    await trial.untilEach(weighted, 'running there again', (workload) =>
      trial.witness.restarted.has(workload),
    );
    trial.report(step, ALL);
  });
});
