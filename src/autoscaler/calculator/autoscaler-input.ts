// What the calculator is given: the state of one autoscaler's workload across the members.
import type { Metric } from './metrics.ts';
import type { Autoscaler, Pod } from '../schemas.ts';

export interface Sample {
  /** The pod's name, for a metric of pods. */
  pod?: string;
  value: bigint;
  /** When the sampling window began. */
  since?: number;
}

export interface Samples {
  samples: Sample[];
  /** Why none could be read. Karmada silently leaves such a member out. */
  readError?: string;
  /** Why the samples cannot be used, which fails the metric in every member. */
  invalidReason?: string;
}

/** An eviction or a surge keeps a copy running. One that is purged may have pods for a while yet. */
export type OldCopy = 'kept' | 'purged';

export interface MemberInput {
  name: string;
  /** Its share in the binding; absent for a member that the binding does not name. */
  assigned?: number;
  /** Set if a move may have left replicas there, whatever its share. */
  oldCopy?: OldCopy;
  /** When it stopped being Ready, if it is not. */
  downSince?: number;
  /** Why its pods could not be read. */
  readError?: string;
  /** Set if the reader lacks a permission for its pods or a metric. */
  isDenied?: boolean;
  pods: Pod[];
  /** One for each metric, in order. */
  metrics: Samples[];
}

export interface Obstacle {
  type: 'AbleToScale' | 'ScalingActive';
  reason: string;
  message: string;
}

export interface AutoscalerInput {
  autoscaler: Autoscaler;
  metrics: Metric[];
  /** The template's replicas. */
  current: number;
  isDuplicated: boolean;
  members: MemberInput[];
  /** The clusters of another namespace's binding, which Karmada would take for this workload's. */
  namesakeClusters?: string[];
  /** What keeps any decision from being made. */
  obstacle?: Obstacle;
  /** Set if the reader lacks a permission for the workload's scale, or for a member that holds it. */
  isDenied?: boolean;
  /** What could not be read, and is done without. */
  warnings?: string[];
}
