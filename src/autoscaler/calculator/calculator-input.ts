// What every metric's proposal is worked out from.
import { sumOf } from '../../base/collections.ts';
import { approximateQuantity } from '../../kube/quantity.ts';
import type { Mends } from './defects.ts';
import type { MemberReading, Reading } from './autoscaler-input.ts';

const DEFAULT_TOLERANCE = 0.1;

export interface Basis {
  reading: Reading;
  mends: Mends;
  now: number;
  /** The bound members whose pods were read. */
  visible: MemberReading[];
  /** How many visible pods one replica of the template stands for. */
  calibration: number;
}

export interface Proposal {
  replicas: number;
  /** Usage over target, and the same once missing and unready pods are allowed for. */
  ratio: number;
  adjustedRatio?: number;
  /** The pods that the ratio is multiplied by. Absent when the count holds. */
  pods?: number;
  current: { averageUtilization?: number; averageValue?: bigint; value?: bigint };
}

export const assignedTo = (members: MemberReading[]) =>
  sumOf(members, ({ assigned = 0 }) => assigned);

export function basisFor(reading: Reading, mends: Mends, now: number): Basis {
  const { members, namesakeClusters, current, isDuplicated } = reading;
  const isLookedAt = (name: string) =>
    mends.has('namesake') || (namesakeClusters?.includes(name) ?? true);
  const visible = members.filter(
    ({ name, assigned, outage }) => assigned !== undefined && !outage && isLookedAt(name),
  );
  const scheduled = isDuplicated
    ? Math.max(...members.map(({ assigned = 0 }) => assigned))
    : assignedTo(members);
  const calibration = assignedTo(visible) / (mends.has('compounding') ? scheduled : current);
  return { reading, mends, now, visible, calibration };
}

/** In floats, so that 0.9 holds and 1.1 scales. */
export function isTolerated(ratio: number, { reading, mends }: Basis): boolean {
  const rules = reading.autoscaler.spec.behavior?.[ratio > 1 ? 'scaleUp' : 'scaleDown'];
  const own = mends.has('tolerance') ? rules?.tolerance : undefined;
  return Math.abs(1 - ratio) <= (own === undefined ? DEFAULT_TOLERANCE : approximateQuantity(own));
}

export function roundUp(replicas: number, { mends }: Basis): number {
  const whole = Math.ceil(replicas);
  if (whole < 2 ** 31) return whole;
  return mends.has('overflow') ? 2 ** 31 - 1 : -(2 ** 31);
}

/** The members whose metrics count. Karmada's adapter asks every Ready one. */
export function sampledMembers({ reading, mends, visible }: Basis): MemberReading[] {
  return mends.has('dilution') ? visible : reading.members;
}

export const total = (amounts: Iterable<bigint>) =>
  [...amounts].reduce((sum, amount) => sum + amount, 0n);
