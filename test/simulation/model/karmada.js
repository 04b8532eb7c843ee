// Karmada's controllers. Each does one pass when it is called, so they can run in any order.
// The scheduler places by the product's own model, and says nothing of whether that is right.
import { DEFAULT_MODEL } from '../../../src/scheduler/model.ts';
import { formatTimestamp } from '../../../src/kube/time.ts';
import { prepareMembers } from '../../../src/scheduler/members.ts';
import { predict } from '../../../src/scheduler/predict.ts';
import { cluster, condition, sharesOf } from '../../support/objects.js';
import { sizeOf } from './member.js';

const NOT_READY = { taints: [{ key: 'cluster.karmada.io/not-ready', effect: 'NoSchedule' }] };

const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

export const isSuspended = ({ dispatching, dispatchingOnClusters } = {}, member) =>
  dispatching === true || (dispatchingOnClusters?.clusterNames?.includes(member) ?? false);

/** A cluster's own share comes last, since it counts before any that is only required. */
const targetsOf = (spec) =>
  sharesOf([...(spec.requiredBy ?? []), spec].flatMap(({ clusters = [] }) => clusters));

export const isKeptOn = ({ spec }, member) =>
  member in targetsOf(spec) ||
  (spec.gracefulEvictionTasks ?? []).some(
    ({ fromCluster, purgeMode }) => fromCluster === member && purgeMode !== 'Directly',
  );

function withShare(template, replicas = 0) {
  if (!template.spec) return template;
  const size =
    template.kind === 'Job' ? { parallelism: replicas, completions: replicas } : { replicas };
  return { ...template, spec: { ...template.spec, ...size } };
}

export class Karmada {
  /** By binding and member: `{ manifest, isSuspended, isTerminating, error, report, onTheWay }`. */
  works = new Map();
  /** The schedulings that have read their binding, and not written yet. */
  inFlight = new Map();
  /** What each member's Cluster says, and since when it has been wrong. */
  readiness = new Map();

  /** By name, the spec for which the Works are up to date. */
  synced = new Map();

  constructor(world) {
    this.world = world;
    this.server = world.server;
    for (const { metadata } of this.server.all()) this.works.set(metadata.name, new Map());
    for (const name of world.members.keys()) this.readiness.set(name, { isReady: true, since: 0 });
    this.publishClusters();
  }

  worksOf({ metadata }) {
    return this.works.get(metadata.name);
  }

  publishClusters() {
    const clusters = Array.from(this.readiness, ([name, { isReady, since }]) => {
      const ready = condition('Ready', isReady ? 'True' : 'False');
      const each = cluster(name, { spec: isReady ? {} : NOT_READY });
      each.status.conditions = [{ ...ready, lastTransitionTime: formatTimestamp(since) }];
      const [apps] = each.status.apiEnablements;
      apps.resources.push({ kind: 'StatefulSet' });
      each.status.apiEnablements.push({ groupVersion: 'batch/v1', resources: [{ kind: 'Job' }] });
      return each;
    });
    const members = prepareMembers(clusters);
    this.clusterState = { members, ...DEFAULT_MODEL, failures: [] };
  }

  probeMembers() {
    const { members, now } = this.world;
    for (const [name, known] of this.readiness) {
      const { isAlive, lag } = members.get(name);
      known.wrongSince = known.isReady === isAlive ? undefined : (known.wrongSince ?? now);
      if (!(now - known.wrongSince >= lag)) continue;
      this.readiness.set(name, { isReady: isAlive, since: now });
      this.publishClusters();
    }
  }

  beginScheduling() {
    for (const read of this.server.all()) {
      const { metadata, spec, status } = read;
      const isNew = spec.placement && status.schedulerObservedGeneration !== metadata.generation;
      if (!isNew || this.inFlight.has(metadata.name)) continue;
      this.inFlight.set(metadata.name, { read, ...predict(read, this.clusterState) });
    }
  }

  /** It holds no lock, so it overwrites whatever was written since it read. */
  finishScheduling() {
    for (const { read, after, failure, scheduleReason, passes } of this.inFlight.values()) {
      const observed = { schedulerObservedGeneration: read.metadata.generation };
      const group = passes.at(-1)?.decisive.request.group?.affinityName;
      const isNewGroup = group !== read.status.schedulerObservingAffinityName;
      const success = {
        ...observed,
        lastScheduledTime: formatTimestamp(this.world.now),
        schedulerObservingAffinityName: isNewGroup ? group : undefined,
        conditions: [condition('Scheduled', 'True')],
      };
      const outcome = failure
        ? { conditions: [condition('Scheduled', 'False', failure.reason)] }
        : success;
      const [old, now] = [sharesOf(read.spec.clusters), sharesOf(after)];
      const isMoved = Object.keys({ ...old, ...now }).some((name) => old[name] !== now[name]);
      const spec = isMoved ? { clusters: after } : {};
      this.server.patch(read, { spec, status: scheduleReason ? outcome : observed });
    }
    this.inFlight.clear();
  }

  /** A task that is not held goes once its grace period is over. */
  expireTasks() {
    const isKept = ({ suppressDeletion, creationTimestamp, gracePeriodSeconds }) =>
      suppressDeletion ||
      this.world.now < Date.parse(creationTimestamp) + gracePeriodSeconds * 1000;
    for (const binding of this.server.all()) {
      const tasks = binding.spec.gracefulEvictionTasks ?? [];
      if (tasks.every(isKept)) continue;
      this.server.patch(binding, { spec: { gracefulEvictionTasks: tasks.filter(isKept) } });
    }
  }

  syncDependencies() {
    for (const each of this.server.all().filter(({ spec }) => !spec.placement)) {
      const requiredBy = each.spec.requiredBy.map((entry) => {
        const owner = this.server.get({ metadata: entry });
        return owner === each ? entry : { ...entry, clusters: owner.spec.clusters ?? [] };
      });
      if (!isSame(requiredBy, each.spec.requiredBy)) {
        this.server.patch(each, { spec: { requiredBy } });
      }
    }
  }

  syncWorks() {
    for (const binding of this.server.all()) {
      const { spec, metadata } = binding;
      if (this.synced.get(metadata.name) === spec) continue;
      const works = this.worksOf(binding);
      for (const [member, work] of works) work.isTerminating ||= !isKeptOn(binding, member);
      const isFrozen = spec.gracefulEvictionTasks?.some(
        ({ purgeMode, fromCluster }) => purgeMode === 'Directly' && works.has(fromCluster),
      );
      if (isFrozen) continue;
      for (const [member, replicas] of Object.entries(targetsOf(spec))) {
        const work = works.get(member) ?? { isTerminating: false, onTheWay: [] };
        if (work.isTerminating) continue;
        const template = this.world.templates.get(spec.resource.name);
        if (!work.manifest || (template.spec && sizeOf(work.manifest) !== replicas)) {
          work.manifest = withShare(template, replicas);
        }
        work.isSuspended = isSuspended(spec.suspension, member);
        works.set(member, work);
      }
      const isDone = ![...works.values()].some(({ isTerminating }) => isTerminating);
      this.synced.set(metadata.name, isDone ? spec : undefined);
    }
  }

  dispatch() {
    for (const works of this.works.values()) {
      for (const [name, work] of works) {
        const member = this.world.members.get(name);
        if (!member.isAlive || !this.readiness.get(name).isReady) continue;
        if (work.isTerminating) {
          member.delete(work.manifest);
          works.delete(name);
        } else if (!work.isSuspended && (work.sent !== work.manifest || work.error)) {
          work.error = member.apply(work.manifest, this.world.now);
          if (work.sent !== work.manifest) work.sentAt = this.world.now;
          work.sent = work.manifest;
        }
      }
    }
  }

  /** A report takes the member's lag to arrive. A dead member's last one stays. */
  collectStatus() {
    const { members, now } = this.world;
    for (const binding of this.server.all().filter(({ spec }) => spec.placement)) {
      const works = [...this.worksOf(binding)].filter(([, work]) => !work.isTerminating);
      const aggregatedStatus = works.map(([clusterName, work]) => {
        const member = members.get(clusterName);
        if (member.isAlive && work.sent) {
          const report = member.statusOf(binding.spec.resource.name);
          if (!work.error) work.onTheWay.push({ at: now + member.lag, report });
        }
        while (work.onTheWay[0]?.at <= now) work.report = work.onTheWay.shift().report;
        const state =
          work.sent && !work.error
            ? { applied: true, ...work.report }
            : { appliedMessage: work.error };
        return { clusterName, health: 'Unknown', ...state };
      });
      if (!isSame(aggregatedStatus, binding.status.aggregatedStatus)) {
        this.server.patch(binding, { status: { aggregatedStatus } });
      }
    }
  }
}
