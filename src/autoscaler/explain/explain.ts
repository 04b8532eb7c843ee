// A decision together with what led to it, for people to read.
import { refusalWarnings } from '../admission.ts';
import type { AutoscalerInput } from '../calculator/autoscaler-input.ts';
import { decide, type ScaleDecision } from '../calculator/decide.ts';
import { FIXES, type Algorithm, type Fixes } from '../calculator/defects.ts';
import {
  algorithmFor,
  algorithmWarnings,
  historyWarnings,
  NO_HISTORY,
  savedHistory,
} from '../calculator/history.ts';
import { oldPodsIn } from '../calculator/overlap.ts';
import type { CollectedInput } from '../inputs/collect.ts';
import { clusterUsage, type ClusterUsage } from './cluster-usage.ts';
import * as remarks from './remarks.ts';
import * as scheduling from './scheduling.ts';

export interface Explanation {
  input: AutoscalerInput;
  algorithm: Algorithm;
  decision: ScaleDecision;
  /** The desired replicas over all clusters. Each cluster of a Duplicated workload has them all. */
  fleetReplicas: number;
  clusters: ClusterUsage[];
  warnings: string[];
  notes: string[];
}

export function explain(
  { input, binding, clusterState, warnings }: CollectedInput,
  chosen: Algorithm | undefined,
  now: number,
): Explanation {
  const algorithm = algorithmFor(input.autoscaler, chosen);
  const history = savedHistory(input.autoscaler, now);
  const decideWith = (fixes: Fixes) => decide(input, fixes, history ?? NO_HISTORY, now);
  const decision = decideWith(FIXES[algorithm]);
  const bound = input.members.filter(({ assigned }) => assigned !== undefined);
  const withCopies = input.members.filter(
    (each) => bound.includes(each) || each.oldCopy === 'kept' || oldPodsIn(each) > 0,
  );
  const clusters = withCopies.map((member) => clusterUsage(member, input, now));
  const copies = input.isDuplicated && bound.length > 0 ? bound.length : undefined;
  return {
    input,
    algorithm,
    decision,
    fleetReplicas: decision.desired * (copies ?? 1),
    clusters,
    warnings: [
      ...refusalWarnings(input.autoscaler),
      ...(binding ? scheduling.notScheduled(binding) : []),
      ...(binding && clusterState
        ? scheduling.notSchedulable(binding, decision.desired, clusterState)
        : []),
      ...scheduling.podsWithoutNode(input),
      ...remarks.algorithmsDisagree((fixes) => decideWith(fixes).desired),
      ...(algorithm === 'karmada' ? remarks.podNamesCollide(input, now) : []),
      ...remarks.externalMetricsIgnored(input),
      ...remarks.hotClusters(clusters, decision),
      ...warnings,
      ...historyWarnings(input.autoscaler),
      ...algorithmWarnings(input.autoscaler),
    ],
    notes: [
      ...(copies ? remarks.duplicatedTotals(input, decision, copies) : []),
      ...remarks.metricsFailOnlyForKarmada(input, decision),
      ...remarks.warmingPods(clusters),
      ...remarks.oldPods(clusters, algorithm),
      ...(history ? [] : remarks.historyUnknown(input, decision)),
    ],
  };
}
