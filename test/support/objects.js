export const LONG_AGO = '2024-01-01T00:00:00Z';

export function condition(type, status, reason = 'Success', message = '') {
  return { type, status, reason, message, lastTransitionTime: LONG_AGO };
}

/** `{member1: 3}` as a binding's clusters. */
export function targets(shares) {
  return Object.entries(shares).map(([name, replicas]) =>
    replicas ? { name, replicas } : { name },
  );
}

export function sharesOf(clusters = []) {
  return Object.fromEntries(clusters.map(({ name, replicas = 0 }) => [name, replicas]));
}

export const EVENLY = {
  replicaScheduling: { replicaSchedulingType: 'Divided', replicaDivisionPreference: 'Weighted' },
};

/** The binding of a Deployment that the scheduler has placed and observed. */
export function binding(name, options = {}) {
  const { namespace = 'default', on = { member1: 6 }, placement = EVENLY } = options;
  const { apiVersion = 'apps/v1', kind = 'Deployment', spec, status, metadata } = options;
  const scope = namespace ? { namespace } : {};
  return {
    apiVersion: 'work.karmada.io/v1alpha2',
    kind: namespace ? 'ResourceBinding' : 'ClusterResourceBinding',
    metadata: {
      name: `${name}-${kind}`.toLowerCase().replaceAll(':', '.'),
      ...scope,
      generation: 1,
      labels: {
        'propagationpolicy.karmada.io/permanent-id': 'policy',
        'resourcebinding.karmada.io/permanent-id': `${namespace}.${name}.${kind}`.replace(
          /^\.|:/g,
          '',
        ),
      },
      annotations: { 'policy.karmada.io/applied-placement': JSON.stringify(placement) },
      ...metadata,
    },
    spec: {
      resource: { apiVersion, kind, name, ...scope, uid: `uid-of-${name}` },
      replicas: Object.values(on).reduce((sum, replicas) => sum + replicas, 0),
      clusters: targets(on),
      placement,
      ...spec,
    },
    status: {
      schedulerObservedGeneration: 1,
      lastScheduledTime: LONG_AGO,
      conditions: [condition('Scheduled', 'True')],
      ...status,
    },
  };
}

export function deployment(name, { namespace = 'default', replicas = 6, labels } = {}) {
  const containers = [{ name, image: 'nginx', resources: { requests: { cpu: '100m' } } }];
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, namespace, labels },
    spec: {
      replicas,
      selector: { matchLabels: { app: name } },
      template: { metadata: { labels: { app: name } }, spec: { containers } },
    },
  };
}

export const divided = (replicaDivisionPreference, weightPreference) => ({
  replicaScheduling: {
    replicaSchedulingType: 'Divided',
    replicaDivisionPreference,
    weightPreference,
  },
});
export const BY_ROOM = divided('Weighted', { dynamicWeight: 'AvailableReplicas' });
export const PACKED = divided('Aggregated');
export const DUPLICATED = {};

export function weighted(weights) {
  const rule = ([name, weight]) => ({ targetCluster: { clusterNames: [name] }, weight });
  return divided('Weighted', { staticWeightList: Object.entries(weights).map(rule) });
}

export const TAINTED = { taints: [{ key: 'maintenance', effect: 'NoSchedule' }] };
export const ONE_CORE_EACH = { replicaRequirements: { resourceRequest: { cpu: '1' } } };

const SERVED = {
  'apps/v1': 'Deployment',
  v1: 'ConfigMap PersistentVolumeClaim',
  'shop.example.com/v1': 'Kiosk',
  'rbac.authorization.k8s.io/v1': 'ClusterRole',
  'apiextensions.k8s.io/v1': 'CustomResourceDefinition',
};

/** A Ready cluster with `cores` free. */
export function cluster(
  name,
  { cores = 100, spec = {}, labels, ready = 'True', status, metadata } = {},
) {
  const apiEnablements = Object.entries(SERVED).map(([groupVersion, kinds]) => ({
    groupVersion,
    resources: kinds.split(' ').map((kind) => ({ kind })),
  }));
  return {
    apiVersion: 'cluster.karmada.io/v1alpha1',
    kind: 'Cluster',
    metadata: { name, labels, ...metadata },
    spec,
    status: {
      conditions: [condition('Ready', ready)],
      apiEnablements,
      resourceSummary: { allocatable: { cpu: String(cores), pods: '1k' } },
      ...status,
    },
  };
}

export function healthy(shares, health = 'Healthy') {
  const item = ([clusterName, replicas]) => {
    return { clusterName, health, status: { readyReplicas: health === 'Healthy' ? replicas : 0 } };
  };
  return { aggregatedStatus: Object.entries(shares).map(item) };
}

/** The binding of something that follows a workload to its clusters. */
export function dependency(kind, name, owner) {
  const { namespace, name: ownerName } = owner.metadata;
  const requiredBy = [{ namespace, name: ownerName, clusters: owner.spec.clusters }];
  const spec = { placement: undefined, requiredBy };
  return binding(name, {
    namespace,
    apiVersion: 'v1',
    kind,
    on: {},
    spec,
    metadata: { labels: {} },
  });
}

/** The spec of a binding whose policy has application failover. */
export function armed(application = {}) {
  return {
    propagateDeps: true,
    failover: { application: { decisionConditions: { tolerationSeconds: 1 }, ...application } },
  };
}
