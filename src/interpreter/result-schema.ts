import type { GoTypes } from './decode.ts';

/** Karmada's types that a script returns or receives. */
export const RESULT_SCHEMA: GoTypes = {
  ReplicaRequirements: {
    nodeClaim: 'NodeClaim',
    resourceRequest: '{}quantity',
    namespace: 'string',
    priorityClassName: 'string',
  },
  Component: { name: 'string!', replicas: 'int32!', replicaRequirements: 'ComponentRequirements' },
  ComponentRequirements: {
    nodeClaim: 'NodeClaim',
    resourceRequest: '{}quantity',
    priorityClassName: 'string',
  },
  NodeClaim: {
    hardNodeAffinity: 'NodeSelector',
    nodeSelector: '{}string',
    tolerations: '[]Toleration',
  },
  NodeSelector: { nodeSelectorTerms: '[]NodeSelectorTerm!' },
  NodeSelectorTerm: { matchExpressions: '[]Requirement', matchFields: '[]Requirement' },
  Requirement: { key: 'string!', operator: 'string!', values: '[]string' },
  Toleration: {
    key: 'string',
    operator: 'string',
    value: 'string',
    effect: 'string',
    tolerationSeconds: '*int64',
  },
  Dependency: {
    apiVersion: 'string!',
    kind: 'string!',
    namespace: 'string',
    name: 'string',
    labelSelector: 'LabelSelector',
  },
  LabelSelector: { matchLabels: '{}string', matchExpressions: '[]Requirement' },
  StatusItem: {
    clusterName: 'string!',
    status: 'any',
    applied: 'bool',
    appliedMessage: 'string',
    health: 'string',
  },
};
