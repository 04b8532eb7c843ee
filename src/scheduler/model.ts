// Which scheduler is modelled. A control plane shows only its release, and a user tells the rest.
import { DEFAULT_GATES, type FeatureGates } from '../karmada/api/feature-gates.ts';
import { NEWEST_VERSION, type KarmadaVersion } from '../karmada/api/version.ts';
import type { FleetNodes } from './nodes/member-nodes.ts';

export interface SchedulerModel {
  karmadaVersion: KarmadaVersion;
  gates: FeatureGates;
  /** Whether the scheduler asks an estimator in each member. */
  hasEstimators: boolean;
  /** Whether a move is checked against the nodes, whatever the scheduler knows of them. */
  checksNodes: boolean;
  /** Read if either of those needs them. */
  nodes?: FleetNodes;
}

export const DEFAULT_MODEL: SchedulerModel = {
  karmadaVersion: NEWEST_VERSION,
  gates: DEFAULT_GATES,
  hasEstimators: false,
  checksNodes: false,
};
