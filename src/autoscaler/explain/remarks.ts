// The warnings and notes of an explanation. Each function gives none when it does not apply.
import { sumOf } from '../../base/collections.ts';
import { count, listed } from '../../base/text.ts';
import { formatDuration } from '../../kube/duration.ts';
import { findCondition } from '../../kube/objects.ts';
import type { AutoscalerInput } from '../calculator/autoscaler-input.ts';
import { calculatorInputFor } from '../calculator/calculator-input.ts';
import type { ScaleDecision } from '../calculator/decide.ts';
import {
  ALL_DEFECTS,
  DEFECTS,
  FIXES,
  type Algorithm,
  type Defect,
  type Fixes,
} from '../calculator/defects.ts';
import { recordedAlgorithm } from '../calculator/history.ts';
import { rulesFor } from '../calculator/limits.ts';
import { describeMetric } from '../calculator/metrics.ts';
import type { ClusterUsage } from './cluster-usage.ts';

// A cluster is hot when it is this far over both the target and the fleet's average.
const HOT = 1.25;

/** Blames each defect whose fix changes the result, applied alone or left out alone. */
export function algorithmsDisagree(desiredWith: (fixes: Fixes) => number): string[] {
  const karmada = desiredWith(FIXES.karmada);
  const corrected = desiredWith(FIXES.corrected);
  if (karmada === corrected) return [];
  const changesResult = (defect: Defect) =>
    desiredWith(new Set([defect])) !== karmada ||
    desiredWith(new Set(ALL_DEFECTS.filter((each) => each !== defect))) !== corrected;
  const defects = ALL_DEFECTS.filter(changesResult).map((defect) => DEFECTS[defect]);
  const cause = listed(defects) || 'several defects combine';
  return [`Karmada's algorithm gives ${karmada}, and the corrected one ${corrected}: ${cause}`];
}

export function podNamesCollide(input: AutoscalerInput, now: number): string[] {
  const { readable } = calculatorInputFor(input, FIXES.corrected, now);
  const names = readable.flatMap(({ pods }) => pods.map((pod) => pod.metadata.name));
  if (new Set(names).size === names.length) return [];
  return [
    "pods in different clusters share names, so Karmada's number varies from one sync to the next",
  ];
}

export function externalMetricsIgnored({ autoscaler, metrics }: AutoscalerInput): string[] {
  if (recordedAlgorithm(autoscaler) || !metrics.some(({ type }) => type === 'External')) return [];
  return [
    "only `fhpa run` reads External metrics, and it has not managed this; Karmada's autoscaler ignores them",
  ];
}

export function hotClusters(clusters: ClusterUsage[], { metricResults }: ScaleDecision): string[] {
  return clusters.flatMap(({ name, usage }) =>
    usage.flatMap(({ metric, current, ratio = 0 }, index) => {
      const average = metricResults[index]?.proposal?.ratio ?? Infinity;
      const isHot = ratio >= HOT && ratio >= average * HOT;
      if (!isHot) return [];
      const load = `its ${describeMetric(metric)} is ${current}, ${ratio.toFixed(1)} times the target`;
      return `${name} is hot: ${load}, and the average hides that`;
    }),
  );
}

export function duplicatedTotals(
  { autoscaler }: AutoscalerInput,
  { desired }: ScaleDecision,
  copies: number,
): string[] {
  const now = `${desired} in each of ${copies} is ${desired * copies} in all`;
  const most = autoscaler.spec.maxReplicas * copies;
  return [`It is Duplicated, so min and max apply to each cluster: ${now}, and at most ${most}.`];
}

export function metricsFailOnlyForKarmada(
  { autoscaler }: AutoscalerInput,
  { metricResults }: ScaleDecision,
): string[] {
  const { status, reason } = findCondition(autoscaler.status?.conditions, 'ScalingActive') ?? {};
  const isReadHere = metricResults.some(
    ({ metric, proposal }) => proposal && reason === `FailedGet${metric.type}Metric`,
  );
  if (status !== 'False' || !isReadHere || recordedAlgorithm(autoscaler)) return [];
  return [
    "These metrics come from the members. Karmada's autoscaler needs karmada-metrics-adapter for them.",
  ];
}

export function warmingPods(clusters: ClusterUsage[]): string[] {
  if (sumOf(clusters, ({ pods }) => pods.warming) === 0) return [];
  return ['A warming pod is Ready and takes load, but its CPU sample began too early to be used.'];
}

export function oldPods(clusters: ClusterUsage[], algorithm: Algorithm): string[] {
  const kept = clusters
    .filter((each) => each.oldPods > 0)
    .map((each) => `${count(each.oldPods, 'old pod')} in ${each.name}`);
  if (kept.length === 0) return [];
  const effect = FIXES[algorithm].has('overlap')
    ? 'The count allows for the load there.'
    : "Karmada's algorithm does not allow for the load there.";
  return [`An eviction or a surge has left ${listed(kept)}. ${effect}`];
}

export function historyUnknown(
  { autoscaler, current }: AutoscalerInput,
  { winner }: ScaleDecision,
): string[] {
  const proposal = winner?.proposal?.replicas;
  if (proposal === undefined || proposal === current) return [];
  const { window } = rulesFor(autoscaler.spec, proposal > current ? 'scaleUp' : 'scaleDown');
  if (window === 0) return [];
  return [
    `The last ${formatDuration(window)} of proposals are unknown here, and the stabilization window may hold this back.`,
  ];
}
