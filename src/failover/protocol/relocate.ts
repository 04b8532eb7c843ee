// The steps that change a placement: pin what must stay behind, and then write it in one patch.
import type { Binding } from '../../karmada/api/binding.ts';
import type { Observation } from '../../moves/observation.ts';
import { pinAll } from '../../moves/pinning.ts';
import {
  writeFrom,
  writeGroup,
  type GroupChange,
  type StepEvent,
  type WaitStep,
  type Write,
} from '../../moves/step.ts';
import { waitForTrigger } from '../../moves/trigger.ts';
import { bindsData } from '../../moves/volumes.ts';

/** A change of placement, worked out by whoever can predict the scheduler. */
export interface Relocation {
  /** The binding as it is to be written. */
  next: Binding;
  /** The clusters on which an old copy goes on running, and needs all of its dependencies. */
  keepsCopiesOn: string[];
  /** The clusters that it may leave, and on which its data stays. */
  keepsDataOn: string[];
  /** The affinity group that a written placement belongs to. */
  group?: GroupChange;
}

export function relocate(
  observation: Observation,
  relocation: Relocation,
  summary: string,
  event: StepEvent,
): Write | WaitStep {
  const { binding, now } = observation;
  const { next, keepsCopiesOn, keepsDataOn, group } = relocation;
  return (
    pinAll(observation, keepsCopiesOn) ??
    pinAll(observation, keepsDataOn, bindsData) ??
    waitForTrigger(binding, next, now) ??
    writeGroup(binding, group) ?? { ...writeFrom(binding, next, summary, event), relocates: true }
  );
}
