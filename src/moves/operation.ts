// What a command does to one workload, as pure functions: its plan, and its steps.
import type { Failure } from '../base/errors.ts';
import type { Binding } from '../karmada/api/binding.ts';
import type { Observation } from './observation.ts';
import type { Consent, Plan } from './plan.ts';
import type { Step } from './step.ts';

/** What a run offers to the steps of one move. */
export interface StepContext {
  /** Plans and checks the move again. Gives a failure unless it is still as the user agreed to. */
  objection: (observation: Observation) => Failure | undefined;
  onNote: (note: string) => void;
  /** Whether the user may write the affinity group, which is in the binding's status. */
  mayWriteStatus: boolean;
}

export type Stepper = (observation: Observation) => Step;

export interface MoveOperation {
  consent: Consent;
  /** Whether a bulk run is about this binding at all. Default: every one. */
  concerns?: (observation: Observation) => boolean;
  /** The clusters whose Works its plan and its steps depend on. */
  worksNeeded?: (binding: Binding) => string[];
  /** The plan is not checked yet. `confirmed` is the earlier one that the user agreed to. */
  plan: (observation: Observation, confirmed?: Plan) => Plan;
  steps: (plan: Plan, context: StepContext) => Stepper;
}
