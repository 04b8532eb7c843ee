// The fields of a binding that we read.
import { unknown, type InferOutput } from 'valibot';
import { isObject } from '../../base/json.ts';
import {
  boolean,
  conditions,
  fields,
  fieldsAndMore,
  integer,
  isReplicaCount,
  listOf,
  mapOf,
  optional,
  quantity,
  replicaCount,
  requirements,
  sharedIfEqual,
  text,
  timestamp,
  typeAndMetadata,
  uncopiedIf,
} from '../../kube/schema.ts';
import { placementSchema, toleration } from './placement.ts';

/** A name, and then perhaps a count, as Karmada writes it. */
function isPlainTarget(target: unknown): boolean {
  if (!isObject(target)) return false;
  const { name, replicas = 0 } = target;
  const keys = Object.keys(target);
  const hasPlainKeys =
    keys[0] === 'name' && (keys.length === 1 || (keys.length === 2 && keys[1] === 'replicas'));
  return hasPlainKeys && typeof name === 'string' && isReplicaCount(replicas);
}

export const targets = uncopiedIf(
  (value) => Array.isArray(value) && value.every(isPlainTarget),
  listOf(fieldsAndMore({ name: text, replicas: optional(replicaCount) })),
);

export const evictionTask = fieldsAndMore({
  fromCluster: text,
  producer: optional(text),
  reason: optional(text),
  message: optional(text),
  purgeMode: optional(text),
  replicas: optional(integer),
  gracePeriodSeconds: optional(integer),
  suppressDeletion: optional(boolean),
  creationTimestamp: optional(timestamp),
  preservedLabelState: optional(mapOf(text)),
  clustersBeforeFailover: optional(listOf(text)),
});

const statePreservation = optional(
  fields({ rules: listOf(fields({ aliasLabelName: text, jsonPath: text })) }),
);

const applicationFailover = fields({
  decisionConditions: optional(fields({ tolerationSeconds: optional(integer) })),
  purgeMode: optional(text),
  gracePeriodSeconds: optional(integer),
  statePreservation,
});

/** What a binding copies from its policy, under the same names. */
export const POLICY_SETTINGS = {
  placement: optional(placementSchema),
  schedulerName: optional(text),
  propagateDeps: optional(boolean),
  conflictResolution: optional(text),
  preserveResourcesOnDeletion: optional(boolean),
  failover: optional(
    fields({
      application: optional(applicationFailover),
      cluster: optional(fields({ purgeMode: optional(text), statePreservation })),
    }),
  ),
};

export const DISPATCH_SUSPENSION = {
  dispatching: optional(boolean),
  dispatchingOnClusters: optional(fields({ clusterNames: optional(listOf(text)) })),
};

const memberStatus = fields({
  clusterName: text,
  applied: optional(boolean),
  appliedMessage: optional(text),
  health: optional(text),
  status: optional(unknown()),
});

const nodeSelectorTerm = fields({
  matchExpressions: optional(requirements),
  matchFields: optional(requirements),
});

const nodeClaim = fields({
  nodeSelector: optional(mapOf(text)),
  hardNodeAffinity: optional(fields({ nodeSelectorTerms: optional(listOf(nodeSelectorTerm)) })),
  tolerations: optional(listOf(toleration)),
});

const replicaRequirements = fields({
  resourceRequest: optional(mapOf(quantity)),
  nodeClaim: optional(nodeClaim),
});

const spec = fields({
  resource: fields({
    apiVersion: text,
    kind: text,
    namespace: optional(text),
    name: text,
    uid: optional(text),
    resourceVersion: optional(text),
  }),
  replicas: optional(replicaCount),
  replicaRequirements: optional(sharedIfEqual(replicaRequirements)),
  components: optional(listOf(fields({}))),
  clusters: optional(targets),
  gracefulEvictionTasks: optional(listOf(evictionTask)),
  requiredBy: optional(
    listOf(fieldsAndMore({ namespace: optional(text), name: text, clusters: optional(targets) })),
  ),
  ...POLICY_SETTINGS,
  // In place of the policy's own schema for it.
  placement: optional(sharedIfEqual(placementSchema)),
  rescheduleTriggeredAt: optional(timestamp),
  suspension: optional(fieldsAndMore({ scheduling: optional(boolean), ...DISPATCH_SUSPENSION })),
});

const status = fields({
  schedulerObservedGeneration: optional(integer),
  schedulerObservingAffinityName: optional(text),
  lastScheduledTime: optional(timestamp),
  conditions: optional(conditions),
  aggregatedStatus: optional(listOf(memberStatus)),
});

export const bindingSchema = fields({ ...typeAndMetadata, spec, status: optional(status) });

/** A ResourceBinding or a ClusterResourceBinding. */
export type Binding = InferOutput<typeof bindingSchema>;
export type EvictionTask = InferOutput<typeof evictionTask>;
export type ReplicaRequirements = InferOutput<typeof replicaRequirements>;
export type NodeClaim = InferOutput<typeof nodeClaim>;
export type NodeSelectorTerm = InferOutput<typeof nodeSelectorTerm>;
