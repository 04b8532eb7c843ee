// Finds the settings of a placement that the scheduler ignores.
import { isWorkload, type Binding } from '../../karmada/api/binding.ts';
import { strategyOf, type Placement } from '../../karmada/api/placement.ts';
import { mismatchFinderFor } from '../../karmada/api/affinity.ts';
import type { Members } from '../members.ts';
import { boundsFor, spreads } from '../spread/select.ts';

type Finding = string | false;

function ineffectiveSpread(placement: Placement): Finding[] {
  const constraints = placement.spreadConstraints ?? [];
  if (constraints.length === 0) return [];
  if (!spreads({ placement, strategy: strategyOf(placement) })) {
    return ['spreadConstraints: under static weights, minGroups and maxGroups are ignored'];
  }
  return [
    ...constraints.map(({ spreadByField: field, spreadByLabel: label }) => {
      if (label) return `spreadByLabel ${label}: Karmada does not spread by label`;
      const onlyFilters = field === 'zone' || field === 'provider';
      return (
        onlyFilters && `spreadByField ${field}: it only keeps out clusters that have no ${field}`
      );
    }),
    Boolean(boundsFor(placement, 'region') && !boundsFor(placement, 'cluster')?.max) &&
      'spreadByField region: without maxGroups by cluster, each region gives one cluster only',
  ];
}

function ineffectiveWeights(binding: Binding, placement: Placement, members: Members): Finding[] {
  const strategy = strategyOf(placement);
  const preference = placement.replicaScheduling?.weightPreference;
  const rules = preference?.staticWeightList ?? [];
  if (!isWorkload(binding)) {
    return [strategy !== 'duplicated' && 'replicaScheduling: there are no replicas to divide'];
  }
  if (strategy === 'dynamic') {
    return [rules.length > 0 && 'staticWeightList: dynamicWeight overrides it'];
  }
  if (strategy !== 'static') {
    const isSet = rules.length > 0 || Boolean(preference?.dynamicWeight);
    return [isSet && 'weightPreference: it counts only when the division is Weighted'];
  }
  return rules.map(({ targetCluster }, index) => {
    const matchesNone = [...members.values()].every(mismatchFinderFor(targetCluster));
    return matchesNone && `staticWeightList[${index}]: it matches no cluster`;
  });
}

function unknownClusters({ clusterAffinity, clusterAffinities = [] }: Placement, members: Members) {
  const named = [clusterAffinity, ...clusterAffinities].flatMap((each) => each?.clusterNames ?? []);
  const unknown = [...new Set(named)].filter((name) => !members.has(name));
  return unknown.length > 0 && `clusterNames: there is no cluster ${unknown.join(', ')}`;
}

/** The settings of a policy that do nothing, or less than they seem to. */
export function ineffectiveSettings(binding: Binding, members: Members): string[] {
  const { placement } = binding.spec;
  if (!placement) return [];
  const findings = [
    ...ineffectiveSpread(placement),
    ...ineffectiveWeights(binding, placement, members),
    unknownClusters(placement, members),
  ];
  return findings.filter((finding) => finding !== false);
}
