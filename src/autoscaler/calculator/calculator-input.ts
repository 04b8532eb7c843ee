// What every metric's proposal is worked out from.
import { sumOf } from '../../base/collections.ts';
import { approximateQuantity } from '../../kube/quantity.ts';
import type { Fixes } from './defects.ts';
import type { MemberInput, AutoscalerInput } from './autoscaler-input.ts';
import { oldPodsIn } from './overlap.ts';

const DEFAULT_TOLERANCE = 0.1;

export interface CalculatorInput {
  input: AutoscalerInput;
  fixes: Fixes;
  now: number;
  /** The bound members whose pods were read. */
  readable: MemberInput[];
  /** Those, and the members whose old copies count. */
  serving: MemberInput[];
  /** Set while old pods count: how many pods the readable members are to be left with. */
  staying?: number;
  /** The readable members' replicas for each replica of the template. */
  calibration: number;
}

export interface Proposal {
  replicas: number;
  /** Usage over target, and the same once missing and unready pods are allowed for. */
  ratio: number;
  adjustedRatio?: number;
  /** The last of those, once old pods have handed their load to the ones that stay. */
  settledRatio?: number;
  /** The pods that the ratio is multiplied by. Absent when it proposes the current count. */
  pods?: number;
  current: { averageUtilization?: number; averageValue?: bigint; value?: bigint };
}

export const assignedTo = (members: MemberInput[]) =>
  sumOf(members, ({ assigned = 0 }) => assigned);

export function calculatorInputFor(
  input: AutoscalerInput,
  fixes: Fixes,
  now: number,
): CalculatorInput {
  const { members, namesakeClusters, current, isDuplicated } = input;
  const isInUsedBinding = (name: string) =>
    fixes.has('namesake') || (namesakeClusters?.includes(name) ?? true);
  const readable = members.filter(
    ({ name, assigned, readError }) =>
      assigned !== undefined && !readError && isInUsedBinding(name),
  );
  const scheduled = isDuplicated
    ? Math.max(...members.map(({ assigned = 0 }) => assigned))
    : assignedTo(members);
  // Karmada asks each member for its replicas, and so learns of those that a surge holds there.
  const replicas = assignedTo(readable) + (fixes.has('overlap') ? 0 : sumOf(readable, oldPodsIn));
  const calibration = replicas / (fixes.has('compounding') ? scheduled : current);
  const overlapping = fixes.has('overlap') ? members.filter((each) => oldPodsIn(each) > 0) : [];
  const serving = [...new Set([...readable, ...overlapping])];
  const staying = overlapping.length > 0 ? current * calibration : undefined;
  return { input, fixes, now, readable, serving, staying, calibration };
}

/** A ratio of usage over target, with the pods that it holds for. */
export interface UsageRatio {
  ratio: number;
  pods: number;
}

export interface PodDemand extends UsageRatio {
  /** The pods that would bring the ratio to 1. */
  needed: number;
}

/**
 * The load as it will be once the old pods have gone. Where it need not pass to the others, as
 * memory or a latency does not, give `scheduled`, the reading in the members that keep a share.
 * Only that can raise the count: otherwise the old pods would be added anew at every sync.
 */
export function loadAfterOverlap(
  { ratio, pods }: UsageRatio,
  { staying }: CalculatorInput,
  scheduled?: UsageRatio,
): PodDemand {
  if (staying === undefined) return { ratio, pods, needed: ratio * pods };
  const most = scheduled ? scheduled.ratio * Math.min(scheduled.pods, staying) : Infinity;
  const needed = Math.min(ratio * pods, Math.max(most, staying));
  return { ratio: needed / staying, pods: staying, needed };
}

/** The current count if the load is within the tolerance, and otherwise the count that it needs. */
export function proposalFor(
  { ratio, pods, needed }: PodDemand,
  calculatorInput: CalculatorInput,
): Pick<Proposal, 'replicas' | 'pods' | 'settledRatio'> {
  const { input, calibration, staying } = calculatorInput;
  const settledRatio = staying === undefined ? undefined : ratio;
  if (isTolerated(ratio, calculatorInput)) return { settledRatio, replicas: input.current };
  return { settledRatio, pods, replicas: roundUp(needed / calibration, calculatorInput) };
}

/** In floating point, as in Karmada, where a ratio of 0.9 is within 10% and 1.1 is not. */
export function isTolerated(ratio: number, { input, fixes }: CalculatorInput): boolean {
  const rules = input.autoscaler.spec.behavior?.[ratio > 1 ? 'scaleUp' : 'scaleDown'];
  const own = fixes.has('tolerance') ? rules?.tolerance : undefined;
  return Math.abs(1 - ratio) <= (own === undefined ? DEFAULT_TOLERANCE : approximateQuantity(own));
}

/** Karmada converts to int32, where too large a number becomes the most negative one. */
export function roundUp(replicas: number, { fixes }: CalculatorInput): number {
  const whole = Math.ceil(replicas);
  if (whole < 2 ** 31) return whole;
  return fixes.has('overflow') ? 2 ** 31 - 1 : -(2 ** 31);
}

/** The members whose metrics count. Karmada's adapter asks every Ready one. */
export function sampledMembers({ input, fixes, serving }: CalculatorInput): MemberInput[] {
  return fixes.has('dilution') ? serving : input.members;
}

export const total = (amounts: Iterable<bigint>) =>
  [...amounts].reduce((sum, amount) => sum + amount, 0n);
