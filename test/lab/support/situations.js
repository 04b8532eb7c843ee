// The situations that both `failover run` and Karmada's own application failover are put through.
// Each ends when every workload has moved or gone back, and leaves the verdict to its caller.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Backlog, BACKLOG } from './backlog.js';
import { eventually } from './eventually.js';
import { DEPLOYMENTS, isObserved } from './objects.js';
import * as Rows from './rows.js';

const SCHEDULER_OUTAGE_MS = 28_000;
/** Twice what a second failover needs: the toleration, and then the short grace period. */
const SECOND_FAILOVER_MS = 16_000;
const SCALED_REPLICAS = 4;

export async function stopScheduler(trial) {
  const rows = Rows.SCHEDULER_STOPPED;
  await trial.arm(rows);
  await trial.lab.stop('scheduler');
  try {
    trial.break(rows);
    await trial.untilEvicted(rows);
    await sleep(SCHEDULER_OUTAGE_MS);
  } finally {
    await trial.lab.start('scheduler');
  }
  await trial.untilSettled(rows);
  await trial.disarm(rows);
}

export async function backlogScheduler(trial, test) {
  const rows = Rows.BACKLOGGED;
  const backlog = await Backlog.create(trial);
  await trial.arm(rows);
  await backlog.during(async () => {
    const assertBacklog = () => assert.ok(backlog.waiting > BACKLOG / 2, 'there is no backlog');
    await eventually(assertBacklog);
    trial.break(rows);
    await trial.untilEvicted(rows);
    assertBacklog();
    test.diagnostic(`${backlog.waiting} other bindings were waiting at the last eviction`);
  });
  await trial.untilSettled(rows);
  await trial.disarm(rows);
}

export async function leaveSchedulerRunning(trial) {
  const rows = Rows.SCHEDULER_RUNNING;
  const { witness } = trial;
  await trial.arm(rows);
  trial.break([Rows.BOTH_BROKEN], Rows.SPARE);
  trial.break(rows);
  await trial.untilEvicted(rows);
  await trial.untilEach(
    [Rows.BOTH_BROKEN],
    'unhealthy on the spare member',
    (workload) =>
      trial.healthIn(Rows.SPARE, workload) === 'Unhealthy' || witness.returns.has(workload),
  );
  await sleep(SECOND_FAILOVER_MS);
  await trial.disarm(rows);
  trial.fix([Rows.BOTH_BROKEN], Rows.SPARE);
  await trial.untilSettled(rows);
}

export async function scaleUp(trial, rows) {
  for (const workload of Rows.workloadsOf(rows)) {
    const changes = { spec: { replicas: SCALED_REPLICAS } };
    await trial.lab.api().patch(`${DEPLOYMENTS}/${workload}`, changes);
  }
  await trial.untilEach(rows, 'scheduled at its new size', (workload) => {
    const binding = trial.witness.binding(workload);
    return binding.spec.replicas === SCALED_REPLICAS && isObserved(binding);
  });
  await trial.untilSettled(rows, SCALED_REPLICAS);
}

/** A WorkloadRebalancer triggers every workload, while the plugin skips those that would stay. */
export async function rebalance(trial, rows) {
  const workloads = Rows.workloadsOf(rows).map((name) => ({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    namespace: 'default',
    name,
  }));
  // Karmada ignores a trigger that falls in the same second as the last scheduling.
  await sleep(1000);
  const since = Math.floor(Date.now() / 1000) * 1000;
  await trial.lab.api().create({
    apiVersion: 'apps.karmada.io/v1alpha1',
    kind: 'WorkloadRebalancer',
    metadata: { name: 'all' },
    spec: { workloads },
  });
  await trial.untilEach(rows, 'scheduled afresh', (workload) => {
    const binding = trial.witness.binding(workload);
    const times = [binding.spec.rescheduleTriggeredAt, binding.status.lastScheduledTime];
    return isObserved(binding) && times.every((time) => Date.parse(time) >= since);
  });
  await trial.untilSettled(rows, SCALED_REPLICAS);
}
