// A decision, and all that led to it, as plain facts. This is also the item that scripts get.
import { formatDuration } from '../kube/duration.ts';
import { listed } from '../base/text.ts';
import { calculatorInputFor, total, type Proposal } from './calculator/calculator-input.ts';
import { decide, type Decision } from './calculator/decide.ts';
import { ALL_DEFECTS, DEFECTS, FIXES, type Algorithm, type Defect } from './calculator/defects.ts';
import { NO_HISTORY, recordedAlgorithm, savedHistory } from './calculator/history.ts';
import { rulesFor } from './calculator/limits.ts';
import { describeAmount, describeMetric, isPerPod, type Metric } from './calculator/metrics.ts';
import { isGone, isServing, stateOf } from './calculator/pods.ts';
import type { MemberInput, AutoscalerInput } from './calculator/autoscaler-input.ts';
import type { CollectedInput } from './inputs/collect.ts';

// A cluster this far over the target is worth a word, even when the average is fine.
const HOT = 1.25;

function describeCurrent(metric: Metric, { current }: Proposal): string {
  if (current.averageUtilization !== undefined) return `${current.averageUtilization}%`;
  return describeAmount(metric.name, current.value ?? current.averageValue ?? 0n);
}

function describeTarget({ target }: Metric): string {
  if (target.type === 'Value' && target.value !== undefined) return target.value;
  return target.averageValue === undefined
    ? `${target.averageUtilization}%`
    : `${target.averageValue} a pod`;
}

/** What the metrics would say if this member were the only one. */
function metricResultsIn(member: MemberInput, input: AutoscalerInput, now: number) {
  const autoscaler = {
    ...input.autoscaler,
    spec: { ...input.autoscaler.spec, minReplicas: 0, maxReplicas: Infinity },
  };
  const alone = { ...input, autoscaler, members: [member], obstacle: undefined };
  return decide(alone, FIXES.corrected, NO_HISTORY, now).metricResults;
}

function clusterFacts(member: MemberInput, input: AutoscalerInput, now: number) {
  const index = input.metrics.findIndex(isPerPod);
  const metric = input.metrics[index];
  const samples = new Map(member.metrics[index]?.samples.map((sample) => [sample.pod, sample]));
  const states = member.pods
    .filter((pod) => !isGone(pod))
    .map((pod) => {
      if (metric) return stateOf(pod, samples.get(pod.metadata.name), metric, now);
      return isServing(pod) ? 'ready' : 'unready';
    });
  const pods = (state: string) => states.filter((each) => each === state).length;
  const metricResults = metricResultsIn(member, input, now);
  const usage = input.metrics.map((each, position) => {
    const proposal = isPerPod(each) ? metricResults[position]?.proposal : undefined;
    const values = member.metrics[position]?.samples.map(({ value }) => value) ?? [];
    const raw =
      values.length > 0 && !isPerPod(each) ? describeAmount(each.name, total(values)) : undefined;
    return {
      metric: describeMetric(each),
      current: proposal ? describeCurrent(each, proposal) : raw,
      ratio: proposal?.ratio,
    };
  });
  const unread = input.metrics.flatMap((each, position) => {
    const outage = member.metrics[position]?.outage;
    return outage ? `for ${describeMetric(each)}, ${outage}` : [];
  });
  const leftOut = member.outage ?? unread[0];
  const counts = { ready: pods('ready'), unready: pods('unready'), unsampled: pods('missing') };
  return { name: member.name, replicas: member.assigned ?? 0, ...counts, usage, leftOut };
}

function defectsAtWork(desiredWith: (fixes: Set<Defect>) => number): string[] {
  const [broken, sound] = [desiredWith(new Set()), desiredWith(new Set(ALL_DEFECTS))];
  if (broken === sound) return [];
  const isGuilty = (defect: Defect) =>
    desiredWith(new Set([defect])) !== broken ||
    desiredWith(new Set(ALL_DEFECTS.filter((each) => each !== defect))) !== sound;
  const causes = ALL_DEFECTS.filter(isGuilty).map((defect) => DEFECTS[defect]);
  return [
    `Karmada's algorithm gives ${broken}, and the corrected one ${sound}: ${listed(causes) || 'several defects combine'}`,
  ];
}

function hotClusters(
  clusters: ReturnType<typeof clusterFacts>[],
  { metricResults }: Decision,
): string[] {
  return clusters.flatMap(({ name, usage }) =>
    usage.flatMap(({ metric, current, ratio = 0 }, index) => {
      const average = metricResults[index]?.proposal?.ratio ?? Infinity;
      const isHidden = ratio >= HOT && ratio >= average * HOT;
      return isHidden
        ? [
            `${name} is hot: its ${metric} is ${current}, ${ratio.toFixed(1)} times the target, and the average hides that`,
          ]
        : [];
    }),
  );
}

function unknownHistory({ autoscaler, current }: AutoscalerInput, { winner }: Decision): string[] {
  const proposal = winner?.proposal?.replicas;
  if (proposal === undefined || proposal === current) return [];
  const { window } = rulesFor(autoscaler.spec, proposal > current ? 'scaleUp' : 'scaleDown');
  if (window === 0) return [];
  return [
    `The last ${formatDuration(window)} of proposals are unknown here, and the stabilization window may hold this back.`,
  ];
}

export function explain(
  { input, rivals }: CollectedInput,
  chosen: Algorithm | undefined,
  now: number,
) {
  const { autoscaler, current, isDuplicated } = input;
  const { metadata, spec } = autoscaler;
  const algorithm = chosen ?? recordedAlgorithm(autoscaler) ?? 'karmada';
  const history = savedHistory(autoscaler, now);
  const decision = decide(input, FIXES[algorithm], history ?? NO_HISTORY, now);
  const bound = input.members.filter(({ assigned }) => assigned !== undefined);
  const clusters = bound.map((member) => clusterFacts(member, input, now));
  const copies = isDuplicated && bound.length > 0 ? bound.length : undefined;
  const names = calculatorInputFor(input, FIXES.corrected, now).visible.flatMap(({ pods }) =>
    pods.map((pod) => pod.metadata.name),
  );
  const isChancy = algorithm === 'karmada' && new Set(names).size < names.length;
  return {
    namespace: metadata.namespace,
    name: metadata.name,
    target: `${spec.scaleTargetRef.kind} ${spec.scaleTargetRef.name}`,
    algorithm,
    currentReplicas: current,
    desiredReplicas: decision.desired,
    fleetReplicas: decision.desired * (copies ?? 1),
    conditions: decision.conditions,
    calibration: decision.calibration,
    clusters,
    metrics: decision.metricResults.map((metricResult) => {
      const { metric, proposal, problem } = metricResult;
      const { ratio, adjustedRatio, pods, replicas } = proposal ?? {};
      const measured = {
        current: proposal && describeCurrent(metric, proposal),
        target: describeTarget(metric),
      };
      return {
        name: describeMetric(metric),
        ...measured,
        ratio,
        adjustedRatio,
        pods,
        proposal: replicas,
        wins: metricResult === decision.winner,
        problem,
      };
    }),
    limits: decision.limits,
    warnings: [
      ...defectsAtWork((fixes) => decide(input, fixes, history ?? NO_HISTORY, now).desired),
      ...(isChancy
        ? [
            "pods in different clusters share names, so Karmada's number varies from one look to the next",
          ]
        : []),
      ...(!recordedAlgorithm(autoscaler) && input.metrics.some(({ type }) => type === 'External')
        ? [
            "only `fhpa run` reads External metrics, and it has not managed this; Karmada's autoscaler ignores them",
          ]
        : []),
      ...hotClusters(clusters, decision),
      ...rivals,
    ],
    notes: [
      ...(copies
        ? [
            `It is Duplicated, so min and max apply to each cluster: ${decision.desired} in each of ${copies} is ${decision.desired * copies} in all, and at most ${spec.maxReplicas * copies}.`,
          ]
        : []),
      ...(history ? [] : unknownHistory(input, decision)),
    ],
  };
}

export type Explanation = ReturnType<typeof explain>;
