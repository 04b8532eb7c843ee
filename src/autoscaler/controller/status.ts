// The status that the controller writes to a FederatedHPA.
import type { Condition } from '../../kube/objects.ts';
import { formatTimestamp } from '../../kube/time.ts';
import { condition } from '../calculator/conditions.ts';
import type { ScaleDecision, MetricResult } from '../calculator/decide.ts';
import { formatMilli, sourceField } from '../calculator/metrics.ts';
import type { AutoscalerInput } from '../calculator/autoscaler-input.ts';
import { unreadMembers } from '../calculator/unread-members.ts';
import type { Autoscaler } from '../schemas.ts';

function metricStatus({ metric, proposal }: MetricResult): object[] {
  if (!proposal) return [];
  const { averageUtilization, averageValue, value } = proposal.current;
  const format = (amount: bigint | undefined) =>
    amount === undefined ? undefined : formatMilli(amount);
  const current = { averageUtilization, averageValue: format(averageValue), value: format(value) };
  const field = sourceField(metric.type);
  return [{ type: metric.type, [field]: { ...metric.spec[field], target: undefined, current } }];
}

function membersCondition(input: AutoscalerInput, now: number): Condition {
  const unread = unreadMembers(input, now).map(({ name, problem }) => `${name}: ${problem}`);
  return unread.length > 0
    ? condition('MembersReadable', false, 'MemberUnreadable', unread.join('; '))
    : condition(
        'MembersReadable',
        true,
        'AllMembersRead',
        'every member that holds replicas was read',
      );
}

/** A condition keeps its time until its status changes, and stays if nothing replaces it. */
export function mergeConditions(
  { status }: Autoscaler,
  updates: Condition[],
  now: number,
): Condition[] {
  const merged = new Map((status?.conditions ?? []).map((each) => [each.type, each]));
  for (const update of updates) {
    const before = merged.get(update.type);
    const since = before?.status === update.status ? before.lastTransitionTime : undefined;
    merged.set(update.type, { ...update, lastTransitionTime: since ?? formatTimestamp(now) });
  }
  return [...merged.values()];
}

/** `outcome` says how the write to the scale went, if there was one. */
export function statusAfter(
  input: AutoscalerInput,
  decision: ScaleDecision,
  outcome: Condition | undefined,
  now: number,
) {
  const { autoscaler, current } = input;
  const updates = [
    ...decision.conditions,
    membersCondition(input, now),
    ...(outcome ? [outcome] : []),
  ];
  return {
    observedGeneration: autoscaler.metadata.generation,
    currentReplicas: current,
    desiredReplicas: decision.desired,
    lastScaleTime:
      outcome?.status === 'True' ? formatTimestamp(now) : autoscaler.status?.lastScaleTime,
    currentMetrics: decision.metricResults.flatMap(metricStatus),
    conditions: mergeConditions(autoscaler, updates, now),
  };
}
