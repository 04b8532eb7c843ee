// The trace, in words for someone who is new to Karmada.
import { isBuiltInFailover } from '../../karmada/api/binding.ts';
import { OUR_NAME } from '../../karmada/api/resources.ts';
import type { EvictionTask } from '../../karmada/api/binding-schema.ts';
import { describeTaint } from '../../karmada/api/cluster.ts';
import { describeRequirement } from '../../kube/labels.ts';
import type { Mismatch } from '../../karmada/api/affinity.ts';
import type { ScheduleReason, SkipReason } from '../reasons.ts';
import type { Exclusion } from '../filter/filters.ts';

function describeMismatch(mismatch: Mismatch): string {
  switch (mismatch.by) {
    case 'clusterNames':
      return "is not among the policy's clusterNames";
    case 'exclude':
      return "is in the policy's exclude list";
    case 'labelSelector':
      return `does not have the label ${describeRequirement(mismatch.requirement)}`;
    case 'fieldSelector':
      return `does not have ${describeRequirement(mismatch.requirement)}`;
    case 'invalidSelector':
      return `cannot match the policy's selector, which is invalid: ${mismatch.problem}`;
  }
}

function describeTask({ producer, reason, suppressDeletion }: EvictionTask): string {
  if (suppressDeletion && (producer === OUR_NAME || isBuiltInFailover(producer))) {
    return `is quarantined (${reason}) until \`failover release\` lifts that`;
  }
  return `has an eviction task (${reason}, from ${producer})`;
}

/** Follows a cluster's name. */
export function describeExclusion(exclusion: Exclusion): string {
  switch (exclusion.kind) {
    case 'deleting':
      return 'is being deleted';
    case 'affinity':
      return describeMismatch(exclusion.mismatch);
    case 'eviction':
      return describeTask(exclusion.task);
    case 'taint':
      return `is still tainted ${describeTaint(exclusion.taint)}, which the policy does not tolerate`;
    case 'api':
      return `does not serve ${exclusion.api}`;
    case 'topology':
      return `has no ${exclusion.field}, by which the policy spreads`;
  }
}

/** Why the scheduler stays away. */
export const SKIP_REASONS: Record<SkipReason, string> = {
  deleting: 'it is being deleted',
  dependency: 'it is only a dependency of another workload',
  unclaimed: 'it is not propagated by any policy',
  suspended: 'its scheduling is suspended',
};

/** Why the scheduler acts. */
export const SCHEDULE_REASONS: Record<ScheduleReason, string> = {
  trigger: 'a rebalance has been triggered',
  policy: "the policy's placement has not been applied yet",
  replicas: "the clusters' shares do not add up to its replicas",
  always: 'its replicas are not Divided, and Karmada schedules those again on every change',
  deletingCluster: 'one of its clusters is being deleted',
};
