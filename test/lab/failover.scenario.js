// What `failover run` evicts does not go back. These are the figures in docs/measurements.md.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Controller, plugin } from './support/plugin.js';
import * as Rows from './support/rows.js';
import * as situations from './support/situations.js';
import { EVICTION_TIMEOUT_SECONDS, Trial } from './support/trial.js';

const { ALL, BROKEN, SPARE } = Rows;

/** Long enough for Karmada to drop a task that nothing holds. */
const outlastEvictionTimeout = () => sleep(2 * EVICTION_TIMEOUT_SECONDS * 1000);

async function killController(trial, controller) {
  const rows = Rows.CONTROLLER_KILLED;
  await trial.arm(rows);
  // While the replacements are unready, no eviction can finish before the kill.
  trial.break(rows, SPARE);
  trial.break(rows);
  await trial.untilEvicted(rows);
  await controller.stop('SIGKILL');
  try {
    trial.fix(rows, SPARE);
    await trial.untilEach(rows, 'replaced', (workload) => trial.isReadyElsewhere(workload));
    await outlastEvictionTimeout();
    for (const workload of Rows.workloadsOf(rows)) {
      assert.ok(trial.witness.holds(BROKEN, workload), `${workload} was purged by no controller`);
    }
  } finally {
    controller.start();
  }
  await trial.untilSettled(rows);
  await trial.disarm(rows);
}

async function stopMember(trial) {
  const rows = Rows.MEMBER_STOPPED;
  const isUnhealthy = (workload) => trial.healthIn(BROKEN, workload) === 'Unhealthy';
  // The member reports the failure, and is stopped before anything may be evicted.
  trial.break(rows);
  await trial.untilEach(rows, 'reported unhealthy', isUnhealthy);
  await trial.lab.stop(BROKEN);
  try {
    await trial.arm(rows);
    await trial.untilEvicted(rows);
    await trial.untilEach(rows, 'replaced', (workload) => trial.isReadyElsewhere(workload));
    await outlastEvictionTimeout();
  } finally {
    await trial.lab.start(BROKEN);
  }
  await trial.untilSettled(rows);
  await trial.disarm(rows);
}

await test('failover run', async (suite) => {
  const trial = await Trial.begin(suite, ALL, '*,-applicationFailover');
  const controller = await Controller.install(trial.lab, 'failover', ['--max-evictions=100']);
  controller.start();
  suite.after(() => controller.stop());

  const noneGoesBack = (name, rows, situation) =>
    suite.test(`nothing goes back ${name}`, async (step) => {
      await situation(step);
      trial.report(step, rows);
      assert.deepEqual(trial.returnsOf(rows), []);
      assert.ok(controller.isRunning, 'the controller has exited');
    });

  await noneGoesBack('after the scheduler was stopped', Rows.SCHEDULER_STOPPED, () =>
    situations.stopScheduler(trial),
  );
  await noneGoesBack('with the scheduler running', Rows.SCHEDULER_RUNNING, () =>
    situations.leaveSchedulerRunning(trial),
  );
  await noneGoesBack('after the controller was killed midway', Rows.CONTROLLER_KILLED, () =>
    killController(trial, controller),
  );
  await noneGoesBack('after the member was stopped', Rows.MEMBER_STOPPED, () => stopMember(trial));
  await noneGoesBack('with the scheduler backlogged', Rows.BACKLOGGED, (step) =>
    situations.backlogScheduler(trial, step),
  );
  await noneGoesBack('when scaled up, and then rebalanced', ALL, async () => {
    await situations.scaleUp(trial, ALL);
    await plugin(trial.lab, 'rebalance deployments --all --yes --batch 100');
    await situations.rebalance(trial, ALL);
  });

  await suite.test('once released, a workload does go back', async () => {
    const rows = Rows.named('duplicated-gracefully');
    trial.fix(rows, BROKEN);
    await plugin(trial.lab, `failover release deployments -l row=${rows[0].name} --yes`);
    await trial.untilEach(rows, 'back', (workload) => trial.hasStarted(workload));
    assert.equal(trial.returnsOf(ALL).length, rows[0].workloads.length);
  });
});
