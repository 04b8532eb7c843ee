// A lab with rows of workloads in it, and the steps from which each situation is made.
import assert from 'node:assert/strict';
import { CLUSTERS, nodeOf } from '../../../scripts/lab/manifests.ts';
import { temporaryLab } from '../../../scripts/lab/temporary.ts';
import { eventually } from './eventually.js';
import { isObserved, POLICIES } from './objects.js';
import { BROKEN, LONG_TOLERATION, REPLICAS, workloadsOf } from './rows.js';
import { Witness } from './witness.js';

export const EVICTION_TIMEOUT_SECONDS = 5;
const SHORT_TOLERATION = 5;
const SMALL_MEMORY = '8Gi';

/**
 * Leaves the broken member with the most room, so that the scheduler would rather use it. Karmada
 * grades a Node by its scarcest resource, and no pod here asks for memory, so the grade stays put.
 */
async function shrinkOthers(lab, others) {
  const status = { allocatable: { memory: SMALL_MEMORY } };
  for (const member of others) {
    await lab.api(member).patch(`/api/v1/nodes/${nodeOf(member)}/status`, { status });
  }
  for (const member of others) {
    await eventually(async () => {
      const cluster = await lab.api().get(`${CLUSTERS}/${member}`);
      assert.equal(cluster.status.resourceSummary.allocatable.memory, SMALL_MEMORY);
    });
  }
}

export class Trial {
  static async begin(test, rows, controllers) {
    const lab = await temporaryLab({
      controllerManagerFlags: {
        controllers,
        'graceful-eviction-timeout': `${EVICTION_TIMEOUT_SECONDS}s`,
        // A stopped member stays Ready, so no taint can be what keeps a workload away from it.
        'cluster-failure-threshold': '1h',
        // At the default of 40, most of a run is spent waiting for this limit.
        'kube-api-qps': 200,
      },
    });
    const trial = new Trial(lab);
    test.after(() => {
      trial.witness.stop();
      return lab.down();
    });
    await shrinkOthers(lab, trial.others);
    await lab.api().create(...rows.flatMap(({ objects }) => objects));
    await trial.untilEach(rows, 'started', (workload) => trial.hasStarted(workload));
    return trial;
  }

  constructor(lab) {
    this.lab = lab;
    this.witness = new Witness(lab);
    this.others = lab.members.filter((member) => member !== BROKEN);
  }

  /** Waits until `holds` is true of every workload at once. */
  untilEach(rows, what, holds) {
    return eventually(() => {
      const waiting = workloadsOf(rows).filter((workload) => !holds(workload));
      assert.equal(waiting.length, 0, `not ${what}: ${waiting.join(', ')}`);
    });
  }

  healthIn(member, workload) {
    const reports = this.witness.binding(workload)?.status?.aggregatedStatus;
    return reports?.find(({ clusterName }) => clusterName === member)?.health;
  }

  hasStarted(workload) {
    const targets = this.witness.binding(workload)?.spec.clusters ?? [];
    const serves = ({ name, replicas }) =>
      this.witness.readyPods(name, workload).length === replicas &&
      this.healthIn(name, workload) === 'Healthy';
    return targets.some(({ name }) => name === BROKEN) && targets.every(serves);
  }

  isReadyElsewhere(workload, replicas = REPLICAS) {
    const pods = this.others.flatMap((member) => this.witness.readyPods(member, workload));
    return pods.length === replicas;
  }

  /** Waits until each workload runs only on other members, or has gone back. */
  untilSettled(rows, replicas) {
    const hasMoved = (workload) =>
      this.isReadyElsewhere(workload, replicas) && !this.witness.holds(BROKEN, workload);
    const isSettled = (workload) => this.witness.returns.has(workload) || hasMoved(workload);
    return this.untilEach(rows, 'moved', isSettled);
  }

  untilEvicted(rows) {
    return this.untilEach(rows, 'evicted', (workload) => this.witness.evicted.has(workload));
  }

  /** Cuts the rows' toleration. */
  arm(rows) {
    return this.#tolerate(rows, SHORT_TOLERATION);
  }

  /** Restores it, so that pods that a later step starts slowly cause no second failover. */
  disarm(rows) {
    return this.#tolerate(rows, LONG_TOLERATION);
  }

  break(rows, member = BROKEN) {
    for (const workload of workloadsOf(rows)) {
      if (member === BROKEN) this.witness.expectNoNewPods(workload);
      this.lab.break(member, `default/${workload}`);
    }
  }

  fix(rows, member) {
    for (const workload of workloadsOf(rows)) this.lab.fix(member, `default/${workload}`);
  }

  /** The workloads that have gone back so far, each with its evidence. */
  returnsOf(rows) {
    return workloadsOf(rows)
      .filter((workload) => this.witness.returns.has(workload))
      .map((workload) => `${workload}: ${this.witness.returns.get(workload)}`);
  }

  report(test, rows) {
    for (const row of rows) {
      const count = this.returnsOf([row]).length;
      test.diagnostic(`${row.name}: ${count} of ${row.workloads.length} went back`);
    }
  }

  async #tolerate(rows, tolerationSeconds) {
    const failover = { application: { decisionConditions: { tolerationSeconds } } };
    for (const { name } of rows) {
      await this.lab.api().patch(`${POLICIES}/${name}`, { spec: { failover } });
    }
    await this.untilEach(rows, 'given the new toleration', (workload) => {
      const binding = this.witness.binding(workload);
      const { decisionConditions } = binding.spec.failover.application;
      return decisionConditions.tolerationSeconds === tolerationSeconds && isObserved(binding);
    });
  }
}
