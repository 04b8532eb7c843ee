// The proposal of a Resource, ContainerResource or Pods metric.
import { Failure } from '../../base/errors.ts';
import {
  proposalFor,
  sampledMembers,
  loadAfterOverlap,
  total,
  type CalculatorInput,
  type Proposal,
  type UsageRatio,
} from './calculator-input.ts';
import { milli, type Metric } from './metrics.ts';
import { isCounted } from './overlap.ts';
import { isCpu, requestOf, stateOf, type PodState } from './pods.ts';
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
  const { fixes, readable, serving, staying, now } = calculatorInput;
  const keyOf = (member: string, pod = '') =>
    fixes.has('podCollision') ? `${member}/${pod}` : pod;
  const pods = serving.flatMap((member) =>
    member.pods.map((pod) => ({ key: keyOf(member.name, pod.metadata.name), pod, member })),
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

  const states = pods.map(({ key, pod, member }) => ({
    key,
    state: isCounted(pod, member) ? stateOf(pod, samples.get(key), metric, now) : 'ignored',
  }));
  const inState = (...wanted: PodState[]) =>
    states.filter(({ state }) => wanted.includes(state)).map(({ key }) => key);
  const usage = new Map([...samples].map(([key, { value }]) => [key, value]));
  for (const key of inState('ignored', 'unready', 'warming')) usage.delete(key);

  const { averageValue, averageUtilization } = metric.target;
  const requests = () =>
    new Map(pods.map(({ key, pod }) => [key, requestOf(pod, metric, fixes.has('sidecars'))]));
  let podTarget: PodTarget;
  if (averageValue !== undefined) podTarget = averageValueTarget(milli(averageValue));
  else if (averageUtilization && metric.type !== 'Pods') {
    podTarget = utilizationTarget(averageUtilization, requests());
  } else throw new Failure('its target has neither averageValue nor averageUtilization');
  if (usage.size === 0) {
    const isEarly = inState('warming').length > 0;
    throw new Failure(
      isEarly ? 'no pod has been Ready for a whole sample' : 'no ready pod has a sample',
    );
  }

  const groups = {
    ready: inState('ready'),
    unready: inState('unready'),
    missing: inState('missing'),
  };
  // A warming pod takes load that its sample may not show, like one that has no sample.
  groups[fixes.has('warming') ? 'missing' : 'unready'].push(...inState('warming'));
  const scheduled =
    staying === undefined || isCpu(metric)
      ? undefined
      : new Set(pods.flatMap(({ key, member }) => (readable.includes(member) ? key : [])));
  return propose({ podTarget, usage, scheduled, ...groups }, calculatorInput);
}

interface Measurements extends Record<'ready' | 'unready' | 'missing', string[]> {
  podTarget: PodTarget;
  usage: Map<string, bigint>;
  /** The pods of the members that keep a share, unless they take on the usage of old pods. */
  scheduled?: Set<string>;
}

function usageRatioOf(
  pods: Set<string>,
  usage: Map<string, bigint>,
  podTarget: PodTarget,
): UsageRatio {
  const own = new Map([...usage].filter(([pod]) => pods.has(pod)));
  return { ratio: own.size > 0 ? podTarget.measure(own).ratio : 0, pods: own.size };
}

function propose(
  { podTarget, usage, scheduled, ready, unready, missing }: Measurements,
  calculatorInput: CalculatorInput,
): Proposal {
  const { current } = calculatorInput.input;
  const loadOf = (reading: UsageRatio, usages: Map<string, bigint>) =>
    loadAfterOverlap(
      reading,
      calculatorInput,
      scheduled && usageRatioOf(scheduled, usages, podTarget),
    );
  const first = podTarget.measure(usage);
  const load = loadOf({ ratio: first.ratio, pods: ready.length }, usage);
  const isRising = load.ratio > 1;
  if (missing.length === 0 && !(isRising && unready.length > 0)) {
    return { ...first, ...proposalFor(load, calculatorInput) };
  }

  // Missing and unready pods are given the usage that most resists the change.
  const adjusted = new Map(usage);
  if (isRising) {
    for (const pod of [...missing, ...unready]) adjusted.set(pod, 0n);
  } else if (load.ratio < 1) {
    for (const pod of missing) adjusted.set(pod, podTarget.assumed(pod));
  }
  const adjustedRatio = podTarget.measure(adjusted).ratio;
  const adjustedLoad = loadOf({ ratio: adjustedRatio, pods: adjusted.size }, adjusted);
  const proposal = { ...first, adjustedRatio, ...proposalFor(adjustedLoad, calculatorInput) };
  const direction = adjustedLoad.ratio - 1;
  const changesDirection =
    direction * (load.ratio - 1) < 0 || direction * (proposal.replicas - current) < 0;
  return changesDirection ? { ...proposal, pods: undefined, replicas: current } : proposal;
}
