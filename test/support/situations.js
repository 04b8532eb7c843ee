// The pieces from which a test builds the situation that a move meets.
import { FROM_CLUSTER } from '../../src/karmada/fleet/snapshot/format.ts';
import { itemsOf } from './fleet.js';
import { binding, cluster, deployment, EVENLY, LONG_AGO, targets } from './objects.js';

const KINDS = {
  'apps/v1': ['Deployment', 'StatefulSet'],
  'batch/v1': ['Job', 'CronJob'],
  v1: ['ConfigMap', 'PersistentVolumeClaim'],
  'shop.example.com/v1': ['Kiosk'],
};

export function member(name, options = {}) {
  const apiEnablements = Object.entries(KINDS).map(([groupVersion, kinds]) => ({
    groupVersion,
    resources: kinds.map((kind) => ({ kind })),
  }));
  return cluster(name, { ...options, status: { apiEnablements, ...options.status } });
}

/** The members a, b and c. `{b: DEAD}` changes one. */
export const members = (options = {}) => ['a', 'b', 'c'].map((name) => member(name, options[name]));

export const DEAD = { ready: 'False' };
export const CORDONED = {
  spec: { taints: [{ key: 'cluster.karmada.io/unschedulable', effect: 'NoSchedule' }] },
};

export const among = (clusterNames, placement = EVENLY) => ({
  ...placement,
  clusterAffinity: { clusterNames },
});

// What a member reports.
export const ready = (readyReplicas) => ({
  applied: true,
  health: 'Healthy',
  status: { readyReplicas },
});
export const UNHEALTHY = { applied: true, health: 'Unhealthy', status: {} };
export const NAME_TAKEN = { applied: false, appliedMessage: 'the name is taken' };
export const ended = (type) => ({
  applied: true,
  health: 'Healthy',
  status: { conditions: [{ type, status: 'True' }] },
});

/** A binding whose every copy serves, but for those in `reports`. */
export function running(name, { on = { a: 6 }, reports, status, ...options } = {}) {
  const serving = Object.entries(on).map(([where, replicas]) => [where, ready(replicas)]);
  const aggregatedStatus = Object.entries({ ...Object.fromEntries(serving), ...reports }).map(
    ([clusterName, report]) => ({ clusterName, ...report }),
  );
  return binding(name, { on, ...options, status: { aggregatedStatus, ...status } });
}

export const JOB = { apiVersion: 'batch/v1', kind: 'Job' };
export const STATEFUL = { kind: 'StatefulSet' };
export const KIOSK = { apiVersion: 'shop.example.com/v1', kind: 'Kiosk' };
export const DIRECTLY = { failover: { application: { purgeMode: 'Directly' } } };

/** A template that has the member make a claim `data-NAME-N` for each replica. */
export function statefulSet(name, persistentVolumeClaimRetentionPolicy) {
  const { spec, ...rest } = deployment(name);
  const volumeClaimTemplates = [{ metadata: { name: 'data' } }];
  return {
    ...rest,
    kind: 'StatefulSet',
    spec: { ...spec, volumeClaimTemplates, persistentVolumeClaimRetentionPolicy },
  };
}

/** A Deployment's template that mounts a claim. */
export function mounting(name, claimName) {
  const template = deployment(name);
  template.spec.template.spec.volumes = [{ name: 'data', persistentVolumeClaim: { claimName } }];
  return template;
}

export function workOf({ metadata }, where, manifest = {}) {
  const key = 'resourcebinding.karmada.io/permanent-id';
  return {
    apiVersion: 'work.karmada.io/v1alpha1',
    kind: 'Work',
    metadata: {
      name: metadata.name,
      namespace: `karmada-es-${where}`,
      labels: { [key]: metadata.labels[key] },
    },
    spec: { workload: { manifests: [manifest] } },
  };
}

/** A claim as a member has it. */
export function claimIn(where, name, owner) {
  const annotations = { [FROM_CLUSTER]: where };
  return {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name, namespace: 'default', annotations, ownerReferences: owner && [owner] },
  };
}

export function annotated(object, annotations) {
  const { metadata } = object;
  const written = Object.entries(annotations).map(([key, value]) => [key, JSON.stringify(value)]);
  return {
    ...object,
    metadata: {
      ...metadata,
      annotations: { ...metadata.annotations, ...Object.fromEntries(written) },
    },
  };
}

export const PURGED = { replaced: true, purgeStartedAt: LONG_AGO, purged: true };

/** The binding with an eviction that began long ago, when its placement was `before`. */
export function evicted(subject, fromCluster, { before, ...progress } = PURGED) {
  const task = {
    fromCluster,
    producer: 'kubectl-karmada',
    reason: 'ManualEviction',
    purgeMode: progress.purged ? 'Directly' : (progress.purge ?? 'Gracefully'),
    suppressDeletion: true,
    replicas: before?.[fromCluster],
    creationTimestamp: LONG_AGO,
  };
  const gracefulEvictionTasks = [...(subject.spec.gracefulEvictionTasks ?? []), task];
  const record = { purge: 'Gracefully', before: before && targets(before), ...progress };
  return annotated(
    { ...subject, spec: { ...subject.spec, gracefulEvictionTasks } },
    { [`eviction.kubectl-karmada.io/${fromCluster}`]: record },
  );
}

/** A binding that we keep on a cluster, for the sake of the binding named `owner`. */
export function pinned(subject, where, owner, replicas = 0) {
  const { namespace, name } = subject.metadata;
  const own = { namespace, name, clusters: targets({ [where]: replicas }) };
  const requiredBy = [...(subject.spec.requiredBy ?? []), own];
  return annotated(
    { ...subject, spec: { ...subject.spec, requiredBy } },
    { [`pin.kubectl-karmada.io/${where}`]: { [owner]: LONG_AGO } },
  );
}

/** The binding in mid-surge, with all of the placement `before` held. */
export function surging(subject, before, record) {
  const held = Object.entries(before).reduce(
    (each, [where, replicas]) => pinned(each, where, subject.metadata.name, replicas),
    subject,
  );
  const surge = { stage: 'Moving', before: targets(before), ...record };
  return annotated(held, { 'kubectl-karmada.io/surge': surge });
}

/** The only item of a preview. The members are a, b and c, unless `objects` has its own. */
export async function previewOf(line, objects) {
  const [item] = await itemsOf(line, [...members(), ...objects]);
  return { ...item, said: item.warnings.join('\n') };
}
