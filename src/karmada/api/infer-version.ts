// Reads Karmada's release off the OpenAPI schema of a ResourceBinding.
import { fieldAt, listAt, textAt, type Json } from '../../base/json.ts';
import { RELEASES, type Release, type Sign } from './releases.ts';
import type { KarmadaVersion } from './version.ts';

type Signs = Pick<Release, 'minor' | 'signs'>;

/** Older than any that is modelled, and told apart only to be named. */
const EARLIER: Signs[] = [
  { minor: 7, signs: [{ field: 'conflictResolution' }] },
  { minor: 9, signs: [{ field: 'replicaRequirements.namespace' }] },
  { minor: 10, signs: [{ field: 'rescheduleTriggeredAt' }] },
  { minor: 11, signs: [{ field: 'suspension' }] },
  { minor: 12, signs: [{ field: 'preserveResourcesOnDeletion' }] },
  { minor: 13, signs: [{ field: 'schedulePriority' }] },
];

const NEWEST_FIRST = [...EARLIER, ...RELEASES].reverse();

const child = (parent: Json | undefined, key: string) =>
  fieldAt(fieldAt(parent, 'items') ?? parent, 'properties', key);

/** Undefined where it cannot be told, as some installers strip descriptions. */
function shows(spec: Json | undefined, { field, says, refuses }: Sign): boolean | undefined {
  const schema = field.split('.').reduce(child, spec);
  if (says) return textAt(schema, 'description')?.replace(/\s+/g, ' ').includes(says);
  if (schema === undefined) return false;
  const allowed = listAt(schema, 'enum');
  return !refuses || (allowed.length > 0 && !allowed.includes(refuses));
}

function describeSign({ field, says, refuses }: Sign): string {
  if (says) return `describes spec.${field} with "${says}"`;
  return refuses ? `refuses ${refuses} in spec.${field}` : `has spec.${field}`;
}

/** Undefined unless the schema lists its fields. */
export function inferKarmadaVersion(schema: Json | undefined): KarmadaVersion | undefined {
  const spec = child(schema, 'spec');
  if (fieldAt(spec, 'x-kubernetes-preserve-unknown-fields')) return undefined;
  let ruledOut: number | undefined;
  for (const { minor, signs } of NEWEST_FIRST) {
    const sign = signs.find((each) => shows(spec, each));
    if (sign) {
      const later = ruledOut === undefined ? '' : `, and no sign of v1.${ruledOut}`;
      const evidence = `its ResourceBinding schema ${describeSign(sign)}${later}`;
      return { oldest: minor, newest: ruledOut === undefined ? minor : ruledOut - 1, evidence };
    }
    if (signs.every((each) => shows(spec, each) === false)) ruledOut = minor;
  }
  return undefined;
}

/** v1.14 changed nothing in a binding, and brought this kind. */
export const TAINT_POLICY = {
  apiVersion: 'policy.karmada.io/v1alpha1',
  kind: 'ClusterTaintPolicy',
};

export const needsTaintPolicySign = ({ oldest }: KarmadaVersion) => oldest === 13;

export function byTaintPolicy({ evidence }: KarmadaVersion, isServed: boolean): KarmadaVersion {
  const minor = isServed ? 14 : 13;
  const kind = `${TAINT_POLICY.kind} is ${isServed ? 'served' : 'not served'}`;
  return { oldest: minor, newest: minor, evidence: `${evidence}; ${kind}` };
}
