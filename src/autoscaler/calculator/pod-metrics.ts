// The proposal of a Resource, ContainerResource or Pods metric.
import { Failure } from '../../base/errors.ts';
import {
  isTolerated,
  roundUp,
  sampledMembers,
  total,
  type CalculatorInput,
  type Proposal,
} from './calculator-input.ts';
import { milli, type Metric } from './metrics.ts';
import { requestOf, stateOf } from './pods.ts';
import type { Sample } from './autoscaler-input.ts';

/** Compares the pods' usage with one type of target. */
interface PodTarget {
  measure(usage: Map<string, bigint>): Pick<Proposal, 'ratio' | 'current'>;
  /** What a pod without a sample is taken to use, when scaling down. */
  assumed(pod: string): bigint;
}

function utilizationTarget(target: number, requests: Map<string, bigint>): PodTarget {
  return {
    measure(usage) {
      const known = [...usage].filter(([pod]) => requests.has(pod));
      const requested = total(known.map(([pod]) => requests.get(pod) ?? 0n));
      if (requested === 0n) throw new Failure('no sample belongs to a pod with a request');
      const used = total(known.map(([, value]) => value));
      const averageUtilization = Number((used * 100n) / requested);
      return {
        ratio: averageUtilization / target,
        current: { averageUtilization, averageValue: used / BigInt(known.length) },
      };
    },
    assumed: (pod) => ((requests.get(pod) ?? 0n) * BigInt(Math.max(target, 100))) / 100n,
  };
}

function averageValueTarget(target: bigint): PodTarget {
  return {
    measure(usage) {
      const averageValue = total(usage.values()) / BigInt(usage.size);
      return { ratio: Number(averageValue) / Number(target), current: { averageValue } };
    },
    assumed: () => target,
  };
}

export function proposePerPod(
  metric: Metric,
  index: number,
  calculatorInput: CalculatorInput,
): Proposal {
  const { fixes, readable, now } = calculatorInput;
  const keyOf = (member: string, pod = '') =>
    fixes.has('podCollision') ? `${member}/${pod}` : pod;
  const pods = readable.flatMap(({ name, pods: own }) =>
    own.map((pod) => ({ key: keyOf(name, pod.metadata.name), pod })),
  );
  if (pods.length === 0) throw new Failure('the workload has no pods');

  const samples = new Map<string, Sample>();
  for (const { name, metrics } of sampledMembers(calculatorInput)) {
    const { samples: own = [], invalidReason } = metrics[index] ?? {};
    if (invalidReason) throw new Failure(invalidReason);
    for (const sample of own) {
      const key = keyOf(name, sample.pod);
      // Of two pods with one name, Karmada sums a custom metric and keeps one's resource usage.
      const earlier = metric.type === 'Pods' ? (samples.get(key)?.value ?? 0n) : 0n;
      samples.set(key, { ...sample, value: sample.value + earlier });
    }
  }

  const states = pods.map(({ key, pod }) => ({
    key,
    state: stateOf(pod, samples.get(key), metric, now),
  }));
  const inState = (wanted: string) =>
    states.filter(({ state }) => state === wanted).map(({ key }) => key);
  const usage = new Map([...samples].map(([key, { value }]) => [key, value]));
  for (const key of [...inState('ignored'), ...inState('unready')]) usage.delete(key);

  const { averageValue, averageUtilization } = metric.target;
  const requests = () =>
    new Map(pods.map(({ key, pod }) => [key, requestOf(pod, metric, fixes.has('sidecars'))]));
  let podTarget: PodTarget;
  if (averageValue !== undefined) podTarget = averageValueTarget(milli(averageValue));
  else if (averageUtilization && metric.type !== 'Pods') {
    podTarget = utilizationTarget(averageUtilization, requests());
  } else throw new Failure('its target has neither averageValue nor averageUtilization');
  if (usage.size === 0) throw new Failure('no ready pod has a sample');

  return propose(
    podTarget,
    usage,
    { ready: inState('ready'), unready: inState('unready'), missing: inState('missing') },
    calculatorInput,
  );
}

type PodsByState = Record<'ready' | 'unready' | 'missing', string[]>;

function propose(
  podTarget: PodTarget,
  usage: Map<string, bigint>,
  podsByState: PodsByState,
  calculatorInput: CalculatorInput,
): Proposal {
  const { calibration, input } = calculatorInput;
  const first = podTarget.measure(usage);
  const unchanged = { ...first, replicas: input.current };
  const isRising = first.ratio > 1;
  if (podsByState.missing.length === 0 && !(isRising && podsByState.unready.length > 0)) {
    if (isTolerated(first.ratio, calculatorInput)) return unchanged;
    const pods = podsByState.ready.length;
    return {
      ...first,
      pods,
      replicas: roundUp((first.ratio * pods) / calibration, calculatorInput),
    };
  }

  // Missing and unready pods are given the usage that most resists the change.
  const adjusted = new Map(usage);
  if (isRising) {
    for (const pod of [...podsByState.missing, ...podsByState.unready]) adjusted.set(pod, 0n);
  } else if (first.ratio < 1) {
    for (const pod of podsByState.missing) adjusted.set(pod, podTarget.assumed(pod));
  }
  const adjustedRatio = podTarget.measure(adjusted).ratio;
  const replicas = roundUp((adjustedRatio * adjusted.size) / calibration, calculatorInput);
  const direction = adjustedRatio - 1;
  const changesDirection =
    direction * (first.ratio - 1) < 0 || direction * (replicas - input.current) < 0;
  if (changesDirection || isTolerated(adjustedRatio, calculatorInput)) {
    return { ...unchanged, adjustedRatio };
  }
  return { ...first, adjustedRatio, pods: adjusted.size, replicas };
}
