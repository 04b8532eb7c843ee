// The resources of Kubernetes's core group that are read from members.
import type { Resource } from './objects.ts';

const CORE = { group: '', version: 'v1' };

export const NODES: Resource = { ...CORE, kind: 'Node', plural: 'nodes', namespaced: false };
export const PODS: Resource = { ...CORE, kind: 'Pod', plural: 'pods', namespaced: true };
