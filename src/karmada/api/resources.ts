// Karmada's API resources, and the names under which this plugin writes.
import type { Resource } from '../../kube/objects.ts';

const WORK = { group: 'work.karmada.io', version: 'v1alpha2' };

export const RESOURCE_BINDINGS: Resource = {
  ...WORK,
  kind: 'ResourceBinding',
  plural: 'resourcebindings',
  namespaced: true,
};

export const CLUSTER_RESOURCE_BINDINGS: Resource = {
  ...WORK,
  kind: 'ClusterResourceBinding',
  plural: 'clusterresourcebindings',
  namespaced: false,
};

export const CUSTOMIZATIONS: Resource = {
  group: 'config.karmada.io',
  version: 'v1alpha1',
  kind: 'ResourceInterpreterCustomization',
  plural: 'resourceinterpretercustomizations',
  namespaced: false,
};

export const CLUSTERS: Resource = {
  group: 'cluster.karmada.io',
  version: 'v1alpha1',
  kind: 'Cluster',
  plural: 'clusters',
  namespaced: false,
};

const POLICY = { group: 'policy.karmada.io', version: 'v1alpha1' };

export const POLICIES: Resource = {
  ...POLICY,
  kind: 'PropagationPolicy',
  plural: 'propagationpolicies',
  namespaced: true,
};

export const CLUSTER_POLICIES: Resource = {
  ...POLICY,
  kind: 'ClusterPropagationPolicy',
  plural: 'clusterpropagationpolicies',
  namespaced: false,
};

export const OVERRIDE_POLICIES: Resource = {
  ...POLICY,
  kind: 'OverridePolicy',
  plural: 'overridepolicies',
  namespaced: true,
};

export const CLUSTER_OVERRIDE_POLICIES: Resource = {
  ...POLICY,
  kind: 'ClusterOverridePolicy',
  plural: 'clusteroverridepolicies',
  namespaced: false,
};

export const INTERPRETER_WEBHOOKS: Resource = {
  ...CUSTOMIZATIONS,
  kind: 'ResourceInterpreterWebhookConfiguration',
  plural: 'resourceinterpreterwebhookconfigurations',
};

export const DEFINITIONS: Resource = {
  group: 'apiextensions.k8s.io',
  version: 'v1',
  kind: 'CustomResourceDefinition',
  plural: 'customresourcedefinitions',
  namespaced: false,
};

export const REBALANCERS: Resource = {
  group: 'apps.karmada.io',
  version: 'v1alpha1',
  kind: 'WorkloadRebalancer',
  plural: 'workloadrebalancers',
  namespaced: false,
};

/** The prefix of the annotations and labels that this plugin writes. */
export const OUR_PREFIX = 'kubectl-karmada.io';

export const WORKS: Resource = {
  group: WORK.group,
  version: 'v1alpha1',
  kind: 'Work',
  plural: 'works',
  namespaced: true,
};

/** How this plugin signs eviction tasks and Events. */
export const OUR_NAME = 'kubectl-karmada';

export const AUTOSCALERS: Resource = {
  group: 'autoscaling.karmada.io',
  version: 'v1alpha1',
  kind: 'FederatedHPA',
  plural: 'federatedhpas',
  namespaced: true,
};

export const VOLUME_CLAIMS: Resource = {
  group: '',
  version: 'v1',
  kind: 'PersistentVolumeClaim',
  plural: 'persistentvolumeclaims',
  namespaced: true,
};
