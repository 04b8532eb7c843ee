// The fields of a policy's placement that we read.
import type { InferOutput } from 'valibot';
import {
  fields,
  integer,
  labelSelector,
  listOf,
  optional,
  requirements,
  text,
  textList,
} from '../../kube/schema.ts';
import type { Taint } from './cluster.ts';

const AFFINITY = {
  labelSelector: optional(labelSelector),
  fieldSelector: optional(fields({ matchExpressions: optional(requirements) })),
  clusterNames: optional(textList),
  exclude: optional(textList),
};

export const affinity = fields(AFFINITY);

const affinityGroup = fields({
  affinityName: text,
  ...AFFINITY,
  overflowAffinities: optional(listOf(fields({ affinityName: optional(text), ...AFFINITY }))),
});

export const toleration = fields({
  key: optional(text),
  operator: optional(text),
  value: optional(text),
  effect: optional(text),
  tolerationSeconds: optional(integer),
});

const spreadConstraint = fields({
  spreadByField: optional(text),
  spreadByLabel: optional(text),
  minGroups: optional(integer),
  maxGroups: optional(integer),
});

const replicaScheduling = fields({
  replicaSchedulingType: optional(text),
  replicaDivisionPreference: optional(text),
  weightPreference: optional(
    fields({
      staticWeightList: optional(listOf(fields({ targetCluster: affinity, weight: integer }))),
      dynamicWeight: optional(text),
    }),
  ),
});

const workloadGroup = fields({ groupByLabelKey: optional(text) });

export const placementSchema = fields({
  clusterAffinity: optional(affinity),
  clusterAffinities: optional(listOf(affinityGroup)),
  clusterTolerations: optional(listOf(toleration)),
  spreadConstraints: optional(listOf(spreadConstraint)),
  replicaScheduling: optional(replicaScheduling),
  workloadAffinity: optional(
    fields({ affinity: optional(workloadGroup), antiAffinity: optional(workloadGroup) }),
  ),
});

export type Placement = InferOutput<typeof placementSchema>;
export type Affinity = InferOutput<typeof affinity>;
export type AffinityGroup = InferOutput<typeof affinityGroup>;
export type Toleration = InferOutput<typeof toleration>;

export type Strategy = 'duplicated' | 'static' | 'dynamic' | 'aggregated' | 'unsupported';

export function strategyOf({ replicaScheduling: rule }: Placement): Strategy {
  if (!rule || rule.replicaSchedulingType === 'Duplicated') return 'duplicated';
  if (rule.replicaSchedulingType !== 'Divided') return 'unsupported';
  if (rule.replicaDivisionPreference === 'Aggregated') return 'aggregated';
  if (rule.replicaDivisionPreference !== 'Weighted') return 'unsupported';
  return rule.weightPreference?.dynamicWeight ? 'dynamic' : 'static';
}

export function tolerates(
  { key, operator, value = '', effect }: Toleration,
  taint: Taint,
): boolean {
  if ((effect && effect !== taint.effect) || (key && key !== taint.key)) return false;
  if (operator === 'Exists') return true;
  return (!operator || operator === 'Equal') && value === (taint.value ?? '');
}
