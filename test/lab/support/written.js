// Manifests as a user writes them, with no namespace.
const POLICY_API = 'policy.karmada.io/v1alpha1';

/** Once a member has filled in its default class, it refuses Karmada's updates of the claim. */
const STORAGE = {
  storageClassName: 'lab',
  accessModes: ['ReadWriteOnce'],
  resources: { requests: { storage: '1Gi' } },
};

export const manifest = (apiVersion, kind, name, fields) => ({
  apiVersion,
  kind,
  metadata: { name },
  ...fields,
});

export const labelled = (object, labels) => ({
  ...object,
  metadata: { ...object.metadata, labels },
});

function replicated(app, replicas, { image = 'registry.example/shop/app:1', pod, ...fields }) {
  const container = { name: 'app', image, resources: { requests: { cpu: '5m' } }, ...fields };
  const template = { metadata: { labels: { app } }, spec: { containers: [container], ...pod } };
  return { replicas, selector: { matchLabels: { app } }, template };
}

/** `container` adds to the only container, and its `pod` to the pod's spec. */
export const deployment = (name, replicas, container = {}) =>
  manifest('apps/v1', 'Deployment', name, { spec: replicated(name, replicas, container) });

export function statefulSet(name, replicas, retention, container = {}) {
  const spec = {
    ...replicated(name, replicas, container),
    podManagementPolicy: 'Parallel',
    volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: STORAGE }],
    persistentVolumeClaimRetentionPolicy: retention,
  };
  return manifest('apps/v1', 'StatefulSet', name, { spec });
}

export const configMap = (name, data) => manifest('v1', 'ConfigMap', name, { data });
export const secret = (name, stringData) => manifest('v1', 'Secret', name, { stringData });
export const claim = (name) => manifest('v1', 'PersistentVolumeClaim', name, { spec: STORAGE });

export const service = (name, port) =>
  manifest('v1', 'Service', name, { spec: { selector: { app: name }, ports: [{ port }] } });

export const mounting = (claimName) => ({
  pod: { volumes: [{ name: 'data', persistentVolumeClaim: { claimName } }] },
});

export const byName = ({ apiVersion, kind, metadata }) => ({
  apiVersion,
  kind,
  name: metadata.name,
});

export const DEPLOYMENTS = { apiVersion: 'apps/v1', kind: 'Deployment' };

export const duplicated = (clusterNames) => ({ clusterAffinity: { clusterNames } });

/** The weights are 1, 2 and 4, which never tie, so no share hangs on a new object's UID. */
export function weighted(clusterNames) {
  const staticWeightList = clusterNames.map((name, index) => ({
    targetCluster: { clusterNames: [name] },
    weight: 2 ** index,
  }));
  const replicaScheduling = {
    replicaSchedulingType: 'Divided',
    weightPreference: { staticWeightList },
  };
  return { ...duplicated(clusterNames), replicaScheduling };
}

export const policy = (name, selectors, placement, spec) =>
  manifest(POLICY_API, 'PropagationPolicy', name, {
    spec: { resourceSelectors: [selectors].flat(), placement, ...spec },
  });

export const rule = (clusterNames, overriders) => ({ targetCluster: { clusterNames }, overriders });

export const override = (name, selector, ...overrideRules) =>
  manifest(POLICY_API, 'OverridePolicy', name, {
    spec: { resourceSelectors: [selector], overrideRules },
  });

/** The cluster-scoped kind of either policy, kept to one namespace. */
export function clusterWide(namespace, { kind, metadata, spec }) {
  const resourceSelectors = spec.resourceSelectors.map((selector) => ({ ...selector, namespace }));
  return manifest(POLICY_API, `Cluster${kind}`, `${namespace}-${metadata.name}`, {
    spec: { ...spec, resourceSelectors },
  });
}
