// A policy as Karmada stores it: with the defaults of its schema and its webhook, and no empty fields.
import { isObject, type Json } from '../../base/json.ts';
import type { Placement } from '../../karmada/api/placement.ts';
import type { OverridePolicy, Policy } from '../../karmada/api/policy.ts';

type Failover = NonNullable<Policy['spec']['failover']>;

/** For these, zero or false is a choice. A `value` is the user's own data. */
const KEPT_AS_WRITTEN = new Set([
  'dispatching',
  'gracePeriodSeconds',
  'path',
  'preserveResourcesOnDeletion',
  'subPath',
  'tolerationSeconds',
  'weight',
]);

/** Karmada stores these even when they are empty, except in a toleration. */
const REQUIRED = new Set([
  'affinityName',
  'aliasLabelName',
  'apiVersion',
  'component',
  'containerName',
  'fieldPath',
  'jsonPath',
  'key',
  'kind',
  'operator',
  'priorityClassName',
  'priorityClassSource',
]);

function isEmpty(key: string, value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return isObject(value) ? key === 'matchLabels' && Object.keys(value).length === 0 : !value;
}

function withoutEmptyFields<T>(value: T, parent = ''): T {
  if (Array.isArray(value)) {
    return value.map((each: unknown) => withoutEmptyFields(each, parent)) as T;
  }
  if (!isObject(value)) return value;
  const isPatch = 'path' in value || 'subPath' in value;
  const entries = Object.entries(value).flatMap(([key, field]): [string, Json][] => {
    if (field === undefined) return [];
    if (KEPT_AS_WRITTEN.has(key) || (key === 'value' && isPatch)) return [[key, field]];
    if (REQUIRED.has(key) && parent !== 'clusterTolerations') return [[key, field]];
    if (isEmpty(key, field)) return [];
    return [
      [key, key === 'matchLabels' || key === 'value' ? field : withoutEmptyFields(field, key)],
    ];
  });
  return Object.fromEntries(entries) as T;
}

function selectorsOf({ metadata: { namespace }, spec }: Policy | OverridePolicy) {
  return spec.resourceSelectors?.map((each) => ({
    ...each,
    namespace: each.namespace || namespace,
  }));
}

export function defaultedPlacement(written: Placement = {}): Placement {
  const placement = withoutEmptyFields(written);
  for (const constraint of placement.spreadConstraints ?? []) {
    if (!constraint.spreadByLabel) constraint.spreadByField ??= 'cluster';
    constraint.minGroups ??= 1;
  }
  const { replicaScheduling: scheduling } = placement;
  if (scheduling) scheduling.replicaSchedulingType ??= 'Divided';
  if (scheduling?.replicaSchedulingType === 'Divided') {
    scheduling.replicaDivisionPreference ??= 'Weighted';
  }
  return placement;
}

export const isGraceful = (purgeMode?: string) =>
  purgeMode === 'Gracefully' || purgeMode === 'Graciously';

function defaultedFailover({ application, cluster }: Failover): Failover {
  const { decisionConditions, purgeMode = 'Gracefully', gracePeriodSeconds } = application ?? {};
  return {
    application: application && {
      ...application,
      decisionConditions: decisionConditions && {
        tolerationSeconds: decisionConditions.tolerationSeconds ?? 300,
      },
      purgeMode,
      gracePeriodSeconds: gracePeriodSeconds ?? (isGraceful(purgeMode) ? 600 : undefined),
    },
    cluster: cluster && { ...cluster, purgeMode: cluster.purgeMode ?? 'Gracefully' },
  };
}

export function defaultedPolicy(policy: Policy): Policy {
  const { placement, failover, propagateDeps, resourceSelectors = [] } = policy.spec;
  const importsService = resourceSelectors.some(({ kind }) => kind === 'ServiceImport');
  const spec = {
    conflictResolution: 'Abort',
    preemption: 'Never',
    schedulerName: 'default-scheduler',
    ...withoutEmptyFields({
      ...policy.spec,
      resourceSelectors: selectorsOf(policy),
      placement: defaultedPlacement(placement),
      failover: failover && defaultedFailover(failover),
      propagateDeps: propagateDeps || importsService,
    }),
  };
  return { ...policy, spec };
}

export function defaultedOverridePolicy(policy: OverridePolicy): OverridePolicy {
  const { overriders = {} } = policy.spec;
  const spec = { ...policy.spec, overriders, resourceSelectors: selectorsOf(policy) };
  return { ...policy, spec: withoutEmptyFields(spec) };
}
