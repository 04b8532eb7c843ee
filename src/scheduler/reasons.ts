// Karmada's decision to schedule: whether it takes a binding up at all, and for what reason.
import { Failure } from '../base/errors.ts';
import { isObject, parseJson, type JsonObject } from '../base/json.ts';
import { remembered } from '../base/memo.ts';
import type { Binding, Target } from '../karmada/api/binding.ts';
import { placementSchema, strategyOf, type Placement } from '../karmada/api/placement.ts';
import type { Release } from '../karmada/api/releases.ts';
import { totalReplicas } from '../karmada/api/targets.ts';
import { validate } from '../kube/schema.ts';
import { isClaimed } from '../propagation/claim.ts';
import type { Members } from './members.ts';
import { countsAsWorkload } from './request.ts';

export type SkipReason = 'deleting' | 'dependency' | 'unclaimed' | 'suspended';

export type ScheduleReason = 'trigger' | 'policy' | 'replicas' | 'always' | 'deletingCluster';

export const APPLIED_PLACEMENT = 'policy.karmada.io/applied-placement';

/** What keeps the scheduler away from a binding, if anything does. */
export function skipReasonOf(binding: Binding): SkipReason | undefined {
  const { metadata, spec } = binding;
  if (metadata.deletionTimestamp) return 'deleting';
  if (!isClaimed(binding)) return spec.requiredBy?.length ? 'dependency' : 'unclaimed';
  return spec.suspension?.scheduling ? 'suspended' : undefined;
}

export function isTriggered({ spec, status }: Binding): boolean {
  return Date.parse(spec.rescheduleTriggeredAt ?? '') > Date.parse(status?.lastScheduledTime ?? '');
}

/** Go does not tell an absent field from an empty string or a zero. */
const isSet = (map: JsonObject, key: string) =>
  Object.hasOwn(map, key) && (Boolean(map[key]) || key === 'tolerationSeconds');

function isSame(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => isSame(item, b[index]));
  }
  if (!isObject(a) || !isObject(b)) return Object.is(a, b);
  return (
    Object.keys(a).every((key) => !isSet(a, key) || (isSet(b, key) && isSame(a[key], b[key]))) &&
    Object.keys(b).every((key) => !isSet(b, key) || isSet(a, key))
  );
}

const asJson = remembered((placement: Placement) => JSON.stringify(placement));

/** Of several affinity groups, only a change to the one in use counts. */
export function hasPolicyChanged({ metadata, status }: Binding, placement: Placement): boolean {
  const annotation = metadata.annotations?.[APPLIED_PLACEMENT];
  if (!annotation) return true;
  // Karmada mostly writes the fields in the order in which we read them.
  if (annotation === asJson(placement)) return false;
  const applied = validate(placementSchema, parseJson(annotation));
  if (applied instanceof Failure || isSame(applied, placement)) return false;

  const inUse = (each: Placement) =>
    each.clusterAffinities?.find(
      ({ affinityName }) => affinityName === status?.schedulerObservingAffinityName,
    );
  const relevant = (each: Placement) => ({
    ...each,
    clusterAffinities: inUse(each),
    workloadAffinity: undefined,
  });
  return !inUse(placement) || !isSame(relevant(applied), relevant(placement));
}

/** The reasons that lie in the present targets, and so can outlast a pass. */
export function standingReason(
  binding: Binding,
  placement: Placement,
  targets: Target[],
  members: Members,
  release: Release,
): ScheduleReason | undefined {
  const isDivided = placement.replicaScheduling?.replicaSchedulingType === 'Divided';
  if (isDivided && totalReplicas(targets) !== (binding.spec.replicas ?? 0)) return 'replicas';
  if (targets.some(({ name }) => members.get(name)?.isDeleting)) return 'deletingCluster';
  const isCopied = !countsAsWorkload(binding, release) || strategyOf(placement) === 'duplicated';
  return isCopied ? 'always' : undefined;
}
