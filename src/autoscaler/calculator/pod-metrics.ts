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

/** Turns usage by pod into a ratio, and says what an pod with missing metrics counts as on the way down. */
interface Gauge {
  measure(usage: Map<string, bigint>): Pick<Proposal, 'ratio' | 'current'>;
  assumed(pod: string): bigint;
}

function utilizationGauge(target: number, requests: Map<string, bigint>): Gauge {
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

function averageGauge(target: bigint): Gauge {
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
  const { fixes, visible, now } = calculatorInput;
  const keyOf = (member: string, pod = '') =>
    fixes.has('podCollision') ? `${member}/${pod}` : pod;
  const pods = visible.flatMap(({ name, pods: own }) =>
    own.map((pod) => ({ key: keyOf(name, pod.metadata.name), pod })),
  );
  if (pods.length === 0) throw new Failure('the workload has no pods');

  const samples = new Map<string, Sample>();
  for (const { name, metrics } of sampledMembers(calculatorInput)) {
    const { samples: own = [], flaw } = metrics[index] ?? {};
    if (flaw) throw new Failure(flaw);
    for (const sample of own) {
      const key = keyOf(name, sample.pod);
      // Of two pods with one name, Karmada sums a custom metric and keeps either's resource usage.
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
  let gauge: Gauge;
  if (averageValue !== undefined) gauge = averageGauge(milli(averageValue));
  else if (averageUtilization && metric.type !== 'Pods') {
    gauge = utilizationGauge(averageUtilization, requests());
  } else throw new Failure('its target has neither averageValue nor averageUtilization');
  if (usage.size === 0) throw new Failure('no ready pod has a sample');

  return propose(
    gauge,
    usage,
    { ready: inState('ready'), unready: inState('unready'), missing: inState('missing') },
    calculatorInput,
  );
}

type PodsByState = Record<'ready' | 'unready' | 'missing', string[]>;

function propose(
  gauge: Gauge,
  usage: Map<string, bigint>,
  podsByState: PodsByState,
  calculatorInput: CalculatorInput,
): Proposal {
  const { calibration, input } = calculatorInput;
  const first = gauge.measure(usage);
  const holding = { ...first, replicas: input.current };
  const isRising = first.ratio > 1;
  if (podsByState.missing.length === 0 && !(isRising && podsByState.unready.length > 0)) {
    if (isTolerated(first.ratio, calculatorInput)) return holding;
    const pods = podsByState.ready.length;
    return {
      ...first,
      pods,
      replicas: roundUp((first.ratio * pods) / calibration, calculatorInput),
    };
  }

  // Pods that say nothing are taken to argue against the change.
  const cautious = new Map(usage);
  if (isRising) {
    for (const pod of [...podsByState.missing, ...podsByState.unready]) cautious.set(pod, 0n);
  }
  if (first.ratio < 1) for (const pod of podsByState.missing) cautious.set(pod, gauge.assumed(pod));
  const adjustedRatio = gauge.measure(cautious).ratio;
  const replicas = roundUp((adjustedRatio * cautious.size) / calibration, calculatorInput);
  const direction = adjustedRatio - 1;
  const turnsRound =
    direction * (first.ratio - 1) < 0 || direction * (replicas - input.current) < 0;
  if (turnsRound || isTolerated(adjustedRatio, calculatorInput)) {
    return { ...holding, adjustedRatio };
  }
  return { ...first, adjustedRatio, pods: cautious.size, replicas };
}
