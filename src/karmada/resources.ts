import type { Resource } from '../kube/objects.ts';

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
