// Whether a cluster matches an affinity, and if not, why.
import type { Affinity } from './placement.ts';
import {
  requirementsOf,
  satisfies,
  selectorProblem,
  type Labels,
  type SelectorRequirement,
} from '../../kube/labels.ts';
import type { Cluster } from './cluster.ts';
import type { Release } from './releases.ts';

/** What an affinity can ask of a cluster. */
export interface ClusterTraits {
  name: string;
  labels: Labels;
  /** `provider` and `region`, as a field selector sees them. */
  fields: Labels;
  zones: string[];
}

export function traitsOf({ metadata, spec = {} }: Cluster): ClusterTraits {
  const { provider, region, zones = [] } = spec;
  const fields = { ...(provider && { provider }), ...(region && { region }) };
  return { name: metadata.name, labels: metadata.labels ?? {}, fields, zones };
}

/** The part of an affinity that a cluster fails. */
export type Mismatch =
  | { by: 'exclude' | 'clusterNames' }
  | { by: 'labelSelector' | 'fieldSelector'; requirement: SelectorRequirement }
  | { by: 'invalidSelector'; problem: string };

export type MismatchFinder = (member: ClusterTraits) => Mismatch | undefined;

const EXCLUDED = { by: 'exclude' } as const;
const UNLISTED = { by: 'clusterNames' } as const;

function satisfiesZones(
  zones: string[],
  { operator, values = [] }: SelectorRequirement,
  release: Release,
): boolean {
  if (operator === 'In' && release.needsEveryZone) {
    return zones.length > 0 && zones.every((zone) => values.includes(zone));
  }
  const hasListed = zones.some((zone) => values.includes(zone));
  if (operator === 'In' || operator === 'NotIn') return hasListed === (operator === 'In');
  if (operator === 'Exists') return zones.length > 0;
  return operator === 'DoesNotExist' && zones.length === 0;
}

function satisfiesField(
  member: ClusterTraits,
  requirement: SelectorRequirement,
  release: Release,
): boolean {
  if (requirement.key === 'zone') return satisfiesZones(member.zones, requirement, release);
  return satisfies(member.fields, requirement);
}

export function mismatchFinderFor(affinity: Affinity, release: Release): MismatchFinder {
  const { exclude = [], clusterNames = [], labelSelector, fieldSelector } = affinity;
  const listed = new Set(clusterNames);
  const byName: MismatchFinder = ({ name }) => {
    if (listed.size > 0 && !listed.has(name)) return UNLISTED;
    return exclude.includes(name) ? EXCLUDED : undefined;
  };
  if (!labelSelector && !fieldSelector) return byName;

  const labelTerms = requirementsOf(labelSelector ?? {});
  const fieldTerms = fieldSelector?.matchExpressions ?? [];
  const checkedTerms = [...labelTerms, ...fieldTerms.filter(({ key }) => key !== 'zone')];
  const problem = selectorProblem({ matchExpressions: checkedTerms });
  if (problem) return () => ({ by: 'invalidSelector', problem });

  return (member) => {
    const mismatch = byName(member);
    if (mismatch) return mismatch;
    for (const requirement of labelTerms) {
      if (!satisfies(member.labels, requirement)) return { by: 'labelSelector', requirement };
    }
    for (const requirement of fieldTerms) {
      if (!satisfiesField(member, requirement, release)) {
        return { by: 'fieldSelector', requirement };
      }
    }
    return undefined;
  };
}

/** An absent affinity admits every cluster. */
export function admits(
  affinity: Affinity | undefined,
  cluster: Cluster,
  release: Release,
): boolean {
  return !affinity || !mismatchFinderFor(affinity, release)(traitsOf(cluster));
}
