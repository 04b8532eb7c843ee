// A control plane in memory, whose actors can be run in any order.
import assert from 'node:assert/strict';
import { DEFAULT_MODEL } from '../../src/scheduler/model.ts';
import { formatTimestamp } from '../../src/kube/time.ts';
import { prepareMembers } from '../../src/scheduler/members.ts';
import { predict } from '../../src/scheduler/predict.ts';
import { followOwners, keptOn } from './karmada.js';
import { cluster, condition, dependency, healthy, LONG_AGO, sharesOf, TAINTED } from './objects.js';

export const MEMBERS = ['a', 'b', 'c'];

const membersWith = (tainted) =>
  prepareMembers(
    MEMBERS.map((name) => cluster(name, { spec: tainted.includes(name) ? TAINTED : {} })),
  );
const CLUSTER_STATES = [[], ['c'], ['b', 'c']].map((tainted) => ({
  members: membersWith(tainted),
  ...DEFAULT_MODEL,
  failures: [],
}));

function merged(target, patch) {
  const entries = Object.entries({ ...target, ...JSON.parse(JSON.stringify(patch ?? {})) });
  return Object.fromEntries(entries.filter(([, value]) => value !== null));
}

export class FailoverFleet {
  now = Date.parse(LONG_AGO) + 60_000;
  clusterState = CLUSTER_STATES[0];
  broken = new Set();
  unreachable = new Set();
  /** The workload's Works, by member. */
  works = new Map();
  inFlight = undefined;

  constructor(workload) {
    const all = [
      workload,
      dependency('ConfigMap', 'settings', workload),
      dependency('PersistentVolumeClaim', 'data', workload),
    ];
    this.objects = all.map((each) => ({
      ...each,
      metadata: { ...each.metadata, resourceVersion: 1 },
    }));
    this.syncWorks();
  }

  get binding() {
    return this.objects[0];
  }

  get tasks() {
    return this.binding.spec.gracefulEvictionTasks ?? [];
  }

  observe() {
    const [binding, ...dependencies] = this.objects;
    const works = Array.from(this.works, ([member, { isTerminating }]) => [
      member,
      { metadata: { deletionTimestamp: isTerminating ? LONG_AGO : undefined } },
    ]);
    const { now, clusterState } = this;
    return { binding, dependencies, works: new Map(works), now, clusterState };
  }

  /** False on a conflict. Objects are replaced and never changed, so observations stay as they were. */
  patch(target, { metadata = {}, spec, status }) {
    const index = this.objects.findIndex((each) => each.metadata.name === target.metadata.name);
    const current = this.objects[index];
    if (current.metadata.resourceVersion !== target.metadata.resourceVersion) return false;
    const next = {
      ...current,
      spec: merged(current.spec, spec),
      status: merged(current.status, status),
    };
    next.metadata = {
      ...current.metadata,
      annotations: merged(current.metadata.annotations, metadata.annotations),
      generation:
        current.metadata.generation +
        Number(JSON.stringify(next.spec) !== JSON.stringify(current.spec)),
    };
    if (JSON.stringify(next) === JSON.stringify(current)) return true;
    next.metadata.resourceVersion += 1;
    this.objects = this.objects.with(index, next);
    return true;
  }

  taint(choice) {
    this.clusterState = CLUSTER_STATES[choice];
  }

  /** The scheduler reads, and writes some time later, without a lock. */
  beginScheduling() {
    const { binding } = this;
    if (
      this.inFlight ||
      binding.status.schedulerObservedGeneration === binding.metadata.generation
    ) {
      return;
    }
    this.inFlight = { read: binding, ...predict(binding, this.clusterState) };
  }

  finishScheduling() {
    if (!this.inFlight) return;
    const { read, after, failure } = this.inFlight;
    this.inFlight = undefined;
    if (JSON.stringify(sharesOf(after)) !== JSON.stringify(sharesOf(read.spec.clusters))) {
      this.patch(this.binding, { spec: { clusters: after } });
    }
    const success = {
      schedulerObservedGeneration: read.metadata.generation,
      lastScheduledTime: formatTimestamp(this.now),
      conditions: [condition('Scheduled', 'True')],
    };
    const failed = { conditions: [condition('Scheduled', 'False', failure?.reason)] };
    this.patch(this.binding, { status: failure ? failed : success });
  }

  /** Karmada's own controller drops any task that is not held, once its grace period is over. */
  expireTasks() {
    const isKept = ({ suppressDeletion, creationTimestamp, gracePeriodSeconds }) =>
      suppressDeletion || this.now < Date.parse(creationTimestamp) + gracePeriodSeconds * 1000;
    if (this.tasks.length > 0) {
      this.patch(this.binding, { spec: { gracefulEvictionTasks: this.tasks.filter(isKept) } });
    }
  }

  syncWorks() {
    for (const [member, work] of this.works) {
      if (!keptOn(this.binding).includes(member)) {
        this.works.set(member, { ...work, isTerminating: true });
      }
    }
    if (
      this.tasks.some((task) => task.purgeMode === 'Directly' && this.works.has(task.fromCluster))
    ) {
      return;
    }
    for (const { name } of this.binding.spec.clusters) {
      if (!this.works.has(name)) this.works.set(name, { isTerminating: false });
    }
  }

  finishDeletions() {
    for (const [member, { isTerminating }] of this.works) {
      if (isTerminating && !this.unreachable.has(member)) this.works.delete(member);
    }
  }

  syncDependencies() {
    for (const each of this.objects.slice(1)) {
      this.patch(each, { spec: { requiredBy: followOwners(each, this.objects) } });
    }
  }

  reportHealth() {
    const shares = Object.entries(sharesOf(this.binding.spec.clusters)).filter(([name]) =>
      this.works.has(name),
    );
    const aggregatedStatus = shares.flatMap(
      ([name, replicas]) =>
        healthy({ [name]: replicas }, this.broken.has(name) ? 'Unhealthy' : 'Healthy')
          .aggregatedStatus,
    );
    assert.ok(this.patch(this.binding, { status: { aggregatedStatus } }));
  }
}
