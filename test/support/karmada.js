import { setTimeout as sleep } from 'node:timers/promises';
import { parseKarmadaVersion } from '../../src/karmada/api/version.ts';
import { DEFAULT_MODEL } from '../../src/scheduler/model.ts';
import { formatTimestamp } from '../../src/kube/time.ts';
import { prepareMembers } from '../../src/scheduler/members.ts';
import { predict } from '../../src/scheduler/predict.ts';
import { condition, healthy, sharesOf } from './objects.js';
import { eventually } from './run.js';

const WORK = 'work.karmada.io/v1alpha2';

const BINDING_ID = 'resourcebinding.karmada.io/permanent-id';

/** The clusters on which Karmada leaves a binding's Works. */
export function keptOn({ spec }) {
  const tasks = (spec.gracefulEvictionTasks ?? []).filter(
    ({ purgeMode }) => purgeMode !== 'Directly',
  );
  const targets = [spec, ...(spec.requiredBy ?? [])].flatMap(({ clusters = [] }) => clusters);
  return [
    ...new Set([
      ...targets.map(({ name }) => name),
      ...tasks.map(({ fromCluster }) => fromCluster),
    ]),
  ];
}

/** The replicas on each cluster, with old copies that a task or a hold keeps. */
function runningOn(binding) {
  const { clusters, gracefulEvictionTasks = [], requiredBy = [] } = binding.spec;
  const old = gracefulEvictionTasks
    .filter(({ fromCluster }) => keptOn(binding).includes(fromCluster))
    .map(({ fromCluster: name, replicas }) => ({ name, replicas }));
  const held = requiredBy.find(({ name }) => name === binding.metadata.name)?.clusters;
  return { ...sharesOf(old), ...sharesOf(held), ...sharesOf(clusters) };
}

/** A dependency's `requiredBy`, with each owner's entry brought up to date. */
export function followOwners(dependency, bindings) {
  return dependency.spec.requiredBy.map((entry) => {
    const owner = bindings.find(({ metadata }) => metadata.name === entry.name);
    return owner && owner !== dependency
      ? { ...entry, clusters: owner.spec.clusters ?? [] }
      : entry;
  });
}

/**
 * Plays Karmada's controllers for one namespace, so that the API tests have a counterpart. It
 * places by the product's own model, and so says nothing about whether that model is right.
 */
export async function playKarmada(test, plane, namespace, settings) {
  const karmada = {
    version: 'v1.19',
    schedules: true,
    scheduled: [],
    unhealthy: new Set(),
    ...settings,
  };
  const listClusters = () => plane.list('cluster.karmada.io/v1alpha1', 'Cluster');
  const listBindings = () => plane.list(WORK, 'ResourceBinding', namespace);

  async function schedule(binding, clusters) {
    const clusterState = {
      members: prepareMembers(clusters),
      ...DEFAULT_MODEL,
      karmadaVersion: parseKarmadaVersion(karmada.version),
      failures: [],
    };
    const { after, failure, scheduleReason, skipReason, passes } = predict(binding, clusterState);
    if (skipReason) return;
    const { resourceVersion } = binding.metadata;
    const spec = { clusters: karmada.override ?? after };
    const { metadata } = await plane.patch(binding, { metadata: { resourceVersion }, spec });
    if (failure) {
      await plane.setStatus(binding, {
        conditions: [condition('Scheduled', 'False', failure.reason)],
      });
      return;
    }
    if (scheduleReason === 'trigger') karmada.scheduled.push(binding.spec.resource.name);
    await plane.setStatus(binding, {
      schedulerObservedGeneration: metadata.generation,
      schedulerObservingAffinityName: passes.at(-1)?.decisive.request.group?.affinityName,
      lastScheduledTime: formatTimestamp(Date.now()),
      conditions: [condition('Scheduled', 'True')],
    });
  }

  /** `unhealthy` holds workloads' names, or `name@member`. */
  function reportHealth(binding) {
    const { name } = binding.spec.resource;
    const aggregatedStatus = Object.entries(runningOn(binding)).flatMap(([member, replicas]) => {
      const isSick = karmada.unhealthy.has(name) || karmada.unhealthy.has(`${name}@${member}`);
      return healthy({ [member]: replicas }, isSick ? 'Unhealthy' : 'Healthy').aggregatedStatus;
    });
    return plane.setStatus(binding, { aggregatedStatus });
  }

  function reportUsage(cluster, bindings) {
    const pods = bindings.reduce(
      (sum, { spec }) => sum + (sharesOf(spec.clusters)[cluster.metadata.name] ?? 0),
      0,
    );
    return plane.setStatus(cluster, {
      resourceSummary: { allocated: { pods: String(pods), cpu: String(pods) } },
    });
  }

  async function forwardRebalancers(bindings) {
    for (const rebalancer of await plane.list('apps.karmada.io/v1alpha1', 'WorkloadRebalancer')) {
      const [workload] = rebalancer.spec.workloads;
      const binding = bindings.find(({ spec }) => spec.resource.name === workload.name);
      if (!binding || workload.namespace !== namespace) continue;
      await plane.patch(binding, {
        spec: { rescheduleTriggeredAt: rebalancer.metadata.creationTimestamp },
      });
    }
  }

  async function syncDependencies(bindings) {
    for (const dependency of bindings.filter(({ spec }) => spec.requiredBy)) {
      const requiredBy = followOwners(dependency, bindings);
      const { resourceVersion } = dependency.metadata;
      await plane.patch(dependency, { metadata: { resourceVersion }, spec: { requiredBy } });
    }
  }

  async function syncWorks(bindings) {
    const works = await plane.list('work.karmada.io/v1alpha1', 'Work');
    for (const binding of bindings) {
      const labels = { [BINDING_ID]: binding.metadata.labels?.[BINDING_ID] };
      const own = works.filter(
        ({ metadata }) =>
          labels?.[BINDING_ID] && metadata.labels?.[BINDING_ID] === labels?.[BINDING_ID],
      );
      const memberOf = ({ metadata }) => metadata.namespace.replace('karmada-es-', '');
      for (const work of own) {
        if (!keptOn(binding).includes(memberOf(work))) await plane.delete(work);
      }
      for (const { name } of labels?.[BINDING_ID] ? (binding.spec.clusters ?? []) : []) {
        if (own.map(memberOf).includes(name)) continue;
        const metadata = { namespace: `karmada-es-${name}`, generateName: 'work-', labels };
        await plane.create({
          apiVersion: 'work.karmada.io/v1alpha1',
          kind: 'Work',
          metadata,
          spec: {},
        });
      }
    }
  }

  async function tick() {
    const [clusters, bindings] = await Promise.all([listClusters(), listBindings()]);
    for (const binding of bindings) {
      const isNew = binding.status?.schedulerObservedGeneration !== binding.metadata.generation;
      if (isNew && karmada.schedules) await schedule(binding, clusters);
      await reportHealth(await plane.get(binding));
    }
    await Promise.all(clusters.map((cluster) => reportUsage(cluster, bindings)));
    await forwardRebalancers(bindings);
    await syncDependencies(bindings);
    if (karmada.syncsWorks) await syncWorks(bindings);
  }

  const tickUnlessOutraced = () =>
    tick().then(
      () => true,
      (error) => {
        if (error.status !== 409 && error.status !== 404) throw error;
      },
    );

  // A workload whose health is first reported after a preview has a worse plan than was agreed.
  await eventually(tickUnlessOutraced);
  let isRunning = true;
  async function loop() {
    while (isRunning) {
      await tickUnlessOutraced();
      await sleep(60);
    }
  }
  const looping = loop();
  test.after(() => {
    isRunning = false;
    return looping;
  });
  return karmada;
}
