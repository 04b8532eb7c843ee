// What every metric's proposal is worked out from.
import { sumOf } from '../../base/collections.ts';
import { approximateQuantity } from '../../kube/quantity.ts';
import type { Fixes } from './defects.ts';
import type { MemberInput, AutoscalerInput } from './autoscaler-input.ts';

const DEFAULT_TOLERANCE = 0.1;

export interface CalculatorInput {
  input: AutoscalerInput;
  fixes: Fixes;
  now: number;
  /** The bound members whose pods were read. */
  readable: MemberInput[];
  /** The readable members' replicas for each replica of the template. */
  calibration: number;
}

export interface Proposal {
  replicas: number;
  /** Usage over target, and the same once missing and unready pods are allowed for. */
  ratio: number;
  adjustedRatio?: number;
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
  const calibration = assignedTo(readable) / (fixes.has('compounding') ? scheduled : current);
  return { input, fixes, now, readable, calibration };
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
export function sampledMembers({ input, fixes, readable }: CalculatorInput): MemberInput[] {
  return fixes.has('dilution') ? readable : input.members;
}

export const total = (amounts: Iterable<bigint>) =>
  [...amounts].reduce((sum, amount) => sum + amount, 0n);
