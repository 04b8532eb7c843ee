// The proposal of an Object or External metric, which has one value for the whole workload.
import { Failure } from '../../base/errors.ts';
import {
  assignedTo,
  isTolerated,
  proposalFor,
  roundUp,
  sampledMembers,
  loadAfterOverlap,
  total,
  type CalculatorInput,
  type Proposal,
} from './calculator-input.ts';
import { milli, type Metric } from './metrics.ts';
import { isGone, isReady } from './pods.ts';
import type { MemberInput } from './autoscaler-input.ts';

function valuesIn(members: MemberInput[], index: number): bigint[] {
  return members
    .map(({ metrics }) => metrics[index]?.samples ?? [])
    .filter(({ length }) => length > 0)
    .map((samples) => total(samples.map(({ value }) => value)));
}

/** A metric's value, and the same without the members that only keep an old copy. */
interface Values {
  value: bigint;
  scheduled: bigint;
}

const largest = (values: bigint[]) => values.reduce((a, b) => (b > a ? b : a));

function combined(
  members: MemberInput[],
  index: number,
  combine: (values: bigint[]) => bigint,
): Values {
  const all = valuesIn(members, index);
  if (all.length === 0) throw new Failure('no member has a value for it');
  const scheduled = valuesIn(
    members.filter(({ assigned }) => assigned !== undefined),
    index,
  );
  return { value: combine(all), scheduled: scheduled.length > 0 ? combine(scheduled) : 0n };
}

function byValue(
  { value, scheduled }: Values,
  target: string,
  calculatorInput: CalculatorInput,
): Proposal {
  const { input, readable, serving } = calculatorInput;
  const usageRatioOf = (amount: bigint, members: MemberInput[]) => ({
    ratio: Number(amount) / Number(milli(target)),
    pods: members.flatMap(({ pods }) => pods).filter(isReady).length,
  });
  const reading = usageRatioOf(value, serving);
  const measured = { ratio: reading.ratio, current: { value } };
  if (isTolerated(reading.ratio, calculatorInput)) return { ...measured, replicas: input.current };
  if (serving.every(({ pods }) => pods.length === 0)) throw new Failure('the workload has no pods');
  // Nothing says that such a value rises when the old pods stop.
  const load = loadAfterOverlap(reading, calculatorInput, usageRatioOf(scheduled, readable));
  return { ...measured, ...proposalFor(load, calculatorInput) };
}

function byAverage(
  value: bigint,
  target: string,
  pods: number,
  calibration: number,
  calculatorInput: CalculatorInput,
): Proposal {
  const ratio = Number(value) / (Number(milli(target)) * pods);
  const current = { averageValue: pods > 0 ? (value + BigInt(pods - 1)) / BigInt(pods) : value };
  if (isTolerated(ratio, calculatorInput) || Number.isNaN(ratio)) {
    return { ratio, current, replicas: calculatorInput.input.current };
  }
  return {
    ratio,
    current,
    pods,
    replicas: roundUp(Number(value) / Number(milli(target)) / calibration, calculatorInput),
  };
}

export function proposeForObject(
  { target }: Metric,
  index: number,
  calculatorInput: CalculatorInput,
): Proposal {
  const { fixes, readable, input, calibration, staying } = calculatorInput;
  const sums = combined(sampledMembers(calculatorInput), index, total);
  if (target.type === 'Value' && target.value !== undefined) {
    if (!fixes.has('shrunkenSum')) return byValue(sums, target.value, calculatorInput);
    // The members that did not answer are taken to have as much for each replica as the others.
    const answering = readable.filter(({ metrics }) => !metrics[index]?.readError);
    const scheduled =
      (sums.scheduled * BigInt(assignedTo(input.members))) / BigInt(assignedTo(answering) || 1);
    const value = sums.value - sums.scheduled + scheduled;
    return byValue({ value, scheduled }, target.value, calculatorInput);
  }
  if (target.averageValue === undefined) {
    throw new Failure('its target has neither value nor averageValue');
  }
  if (target.type === 'Value' && !fixes.has('valuePanic')) {
    throw new Failure('its target is of type Value and has no value, on which Karmada crashes');
  }
  const live = readable.flatMap((member) => member.pods).filter((pod) => !isGone(pod));
  const pods = staying === undefined ? live.length : Math.round(staying);
  const proposal = byAverage(sums.value, target.averageValue, pods, calibration, calculatorInput);
  if (fixes.has('doubleCalibration')) return proposal;
  const calibratedOnce = proposal.pods === undefined ? pods : proposal.replicas;
  return { ...proposal, replicas: roundUp(calibratedOnce / calibration, calculatorInput) };
}

/** The value stands for the whole fleet, whichever members can be read. */
export function proposeForExternal(
  { target, spec }: Metric,
  index: number,
  calculatorInput: CalculatorInput,
): Proposal {
  const { members, isDuplicated, current } = calculatorInput.input;
  const bound = members.filter(({ assigned }) => assigned !== undefined);
  const named = members.find(({ name }) => name === spec.member);
  if (named?.readError) throw new Failure(`${named.name} cannot be asked: ${named.readError}`);
  const asked = named ? [named] : [...new Set([...bound, ...calculatorInput.serving])];
  const { value, scheduled } = combined(asked, index, spec.combine === 'max' ? largest : total);
  if (target.type === 'Value' && target.value !== undefined) {
    return byValue({ value, scheduled: named ? value : scheduled }, target.value, calculatorInput);
  }
  if (target.averageValue === undefined) {
    throw new Failure('its target has neither value nor averageValue');
  }
  const copies = isDuplicated ? bound.length : 1;
  return byAverage(value, target.averageValue, current * copies, copies, calculatorInput);
}
