// Watches bindings, and what runs in the members, so that even a brief return is seen.
import assert from 'node:assert/strict';
import { hasCondition } from '../../../scripts/lab/api.ts';
import { Mirror } from '../../../scripts/lab/mirror.ts';
import { BINDINGS, DEPLOYMENTS, PODS } from './objects.js';
import { BROKEN } from './rows.js';

const appOf = (pod) => pod.metadata.labels.app;

export class Witness {
  /** The workloads that have had an eviction task for the broken member. */
  evicted = new Set();
  /** The workloads that went back, each with the first evidence. */
  returns = new Map();
  /** Those of them for which the broken member started a pod. */
  restarted = new Set();
  /** For each broken workload, the uids of the pods that it had on the broken member. */
  #oldPods = new Map();

  constructor(lab) {
    this.bindings = new Mirror(lab.api(), BINDINGS, (binding) => this.#seeBinding(binding));
    this.members = new Map(
      lab.members.map((name) => {
        const seePod = name === BROKEN ? (pod) => this.#seePod(pod) : undefined;
        const pods = new Mirror(lab.api(name), PODS, seePod);
        return [name, { pods, deployments: new Mirror(lab.api(name), DEPLOYMENTS) }];
      }),
    );
  }

  stop() {
    this.bindings.stop();
    for (const { pods, deployments } of this.members.values()) {
      pods.stop();
      deployments.stop();
    }
  }

  binding(workload) {
    return this.bindings.all().find(({ spec }) => spec.resource.name === workload);
  }

  pods(member, workload) {
    return this.#objectsIn(member, 'pods').filter((pod) => appOf(pod) === workload);
  }

  readyPods(member, workload) {
    return this.pods(member, workload).filter((pod) => hasCondition(pod, 'Ready'));
  }

  /** Whether the member has the Deployment, or any of its pods. */
  holds(member, workload) {
    const names = this.#objectsIn(member, 'deployments').map(({ metadata }) => metadata.name);
    return names.includes(workload) || this.pods(member, workload).length > 0;
  }

  /** From now on, a new pod of this workload on the broken member is a return. */
  expectNoNewPods(workload) {
    const uids = this.pods(BROKEN, workload).map(({ metadata }) => metadata.uid);
    this.#oldPods.set(workload, uids);
  }

  #objectsIn(member, kind) {
    const mirror = this.members.get(member)[kind];
    assert.ok(mirror.isCurrent, `the ${kind} of ${member} cannot be read`);
    return mirror.all();
  }

  #seeBinding({ spec }) {
    const workload = spec.resource.name;
    if (spec.gracefulEvictionTasks?.some(({ fromCluster }) => fromCluster === BROKEN)) {
      this.evicted.add(workload);
    }
    if (this.evicted.has(workload) && spec.clusters?.some(({ name }) => name === BROKEN)) {
      this.#noteReturn(workload, `its binding was given ${JSON.stringify(spec.clusters)}`);
    }
  }

  #seePod(pod) {
    const old = this.#oldPods.get(appOf(pod));
    if (old && !old.includes(pod.metadata.uid)) {
      this.restarted.add(appOf(pod));
      this.#noteReturn(appOf(pod), `${BROKEN} started the pod ${pod.metadata.name}`);
    }
  }

  #noteReturn(workload, evidence) {
    if (!this.returns.has(workload)) this.returns.set(workload, evidence);
  }
}
