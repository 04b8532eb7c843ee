// The proposal of an Object or External metric, which has one value for the whole workload.
import { Failure } from '../../base/errors.ts';
import {
  assignedTo,
  isTolerated,
  proposalFor,
  roundUp,
  sampledMembers,
  settledLoad,
  total,
  type CalculatorInput,
  type Proposal,
} from './calculator-input.ts';
import { milli, type Metric } from './metrics.ts';
import { isGone, isReady } from './pods.ts';
import type { MemberInput } from './autoscaler-input.ts';

function valuesIn(members: MemberInput[], index: number): bigint[] {
  const answers = members
    .map(({ metrics }) => metrics[index]?.samples ?? [])
    .filter(({ length }) => length > 0);
  if (answers.length === 0) throw new Failure('no member has a value for it');
  return answers.map((samples) => total(samples.map(({ value }) => value)));
}

function byValue(value: bigint, target: string, calculatorInput: CalculatorInput): Proposal {
  const { input, serving } = calculatorInput;
  const ratio = Number(value) / Number(milli(target));
  const measured = { ratio, current: { value } };
  if (isTolerated(ratio, calculatorInput)) return { ...measured, replicas: input.current };
  const all = serving.flatMap((member) => member.pods);
  if (all.length === 0) throw new Failure('the workload has no pods');
  // Nothing says that such a value rises when the old pods stop.
  const pods = all.filter(isReady).length;
  const load = settledLoad({ ratio, pods, passesOn: false }, calculatorInput);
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
  const sum = total(valuesIn(sampledMembers(calculatorInput), index));
  if (target.type === 'Value' && target.value !== undefined) {
    if (!fixes.has('shrunkenSum')) return byValue(sum, target.value, calculatorInput);
    // The members that did not answer are taken to have as much for each replica as the others.
    const answering = readable.filter(({ metrics }) => !metrics[index]?.readError);
    const estimate = (sum * BigInt(assignedTo(input.members))) / BigInt(assignedTo(answering) || 1);
    return byValue(estimate, target.value, calculatorInput);
  }
  if (target.averageValue === undefined) {
    throw new Failure('its target has neither value nor averageValue');
  }
  if (target.type === 'Value' && !fixes.has('valuePanic')) {
    throw new Failure('its target is of type Value and has no value, on which Karmada crashes');
  }
  const live = readable.flatMap((member) => member.pods).filter((pod) => !isGone(pod));
  const pods = staying === undefined ? live.length : Math.round(staying);
  const proposal = byAverage(sum, target.averageValue, pods, calibration, calculatorInput);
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
  const values = valuesIn(asked, index);
  const value = spec.combine === 'max' ? values.reduce((a, b) => (b > a ? b : a)) : total(values);
  if (target.type === 'Value' && target.value !== undefined) {
    return byValue(value, target.value, calculatorInput);
  }
  if (target.averageValue === undefined) {
    throw new Failure('its target has neither value nor averageValue');
  }
  const copies = isDuplicated ? bound.length : 1;
  return byAverage(value, target.averageValue, current * copies, copies, calculatorInput);
}
