// Which release of Karmada a control plane runs.
import { Failure } from '../../base/errors.ts';
import { fieldAt, type Json } from '../../base/json.ts';

/** Karmada v1.MINOR. */
export interface KarmadaVersion {
  minor: number;
  /** An inferred release is the oldest one that the evidence allows. */
  isInferred: boolean;
}

/** The release that the scheduler model follows. */
export const NEWEST_VERSION: KarmadaVersion = { minor: 19, isInferred: false };

/** A field of a ResourceBinding's spec that arrived with each release, newest first. */
const ARRIVALS: [minor: number, path: string][] = [
  [19, 'clusters.components'],
  [18, 'placement.clusterAffinities.overflowAffinities'],
  [17, 'placement.workloadAffinity'],
  [15, 'components'],
  [13, 'schedulePriority'],
  [12, 'preserveResourcesOnDeletion'],
  [11, 'suspension'],
  [10, 'rescheduleTriggeredAt'],
  [9, 'replicaRequirements.namespace'],
  [7, 'conflictResolution'],
];

export function parseKarmadaVersion(text: string): KarmadaVersion {
  const [, minor] = /^v?1\.(\d+)(\.\d+([-+].*)?)?$/.exec(text) ?? [];
  if (minor === undefined) throw new Failure(`"${text}" is not a Karmada release, such as v1.18`);
  return { minor: Number(minor), isInferred: false };
}

export function describeKarmadaVersion({ minor }: KarmadaVersion): string {
  return `v1.${minor}`;
}

/** Reads the release off the OpenAPI schema of a ResourceBinding, if that lists its fields. */
export function inferKarmadaVersion(schema: Json | undefined): KarmadaVersion | undefined {
  const child = (parent: Json | undefined, key: string) =>
    fieldAt(fieldAt(parent, 'items') ?? parent, 'properties', key);
  const spec = child(schema, 'spec');
  if (fieldAt(spec, 'x-kubernetes-preserve-unknown-fields')) return undefined;
  const found = ARRIVALS.find(([, path]) => path.split('.').reduce(child, spec));
  return found && { minor: found[0], isInferred: true };
}
