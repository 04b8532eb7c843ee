// The dangers and surprises that a plan can report.
import { describeWorkload, type Workload } from '../../karmada/api/binding.ts';

/** Something would be lost, or would stop running. The worst come first. */
export const DANGER_REASONS = [
  'DeletesData',
  'NowhereToRun',
  'OverrideFailed',
  'RuleFailed',
  'LosesDependency',
  'Unschedulable',
  'CannotServe',
  'RunsAgain',
  'Overfilled',
  'Dip',
] as const;

export type DangerReason = (typeof DANGER_REASONS)[number];

/** The change does less than it seems to, or something else. */
export type SurpriseReason =
  | 'SelectsNothing'
  | 'UnknownCluster'
  | 'StandingClaim'
  | 'Frozen'
  | 'NotPropagated'
  | 'MissingOverride'
  | 'Lazy'
  | 'StaleOverride'
  | 'Renamed'
  | 'KeepsReplicas'
  | 'ResetsReplicas'
  | 'WakesNothing'
  | 'NotModelled'
  | 'Stays';

export interface PlanFinding<Reason = DangerReason | SurpriseReason> {
  reason: Reason;
  /** A whole sentence, which names its subject. */
  message: string;
  /** The templates that it is about. */
  workloads: Workload[];
  hint?: string;
}

export type Danger = PlanFinding<DangerReason>;
export type Surprise = PlanFinding<SurpriseReason>;

/** `problem` follows the workload's name. */
export function danger(
  { workload }: { workload: Workload },
  reason: DangerReason,
  problem: string,
): Danger {
  return { reason, message: `${describeWorkload(workload)}${problem}`, workloads: [workload] };
}
