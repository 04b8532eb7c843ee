// Finds the settings of a placement that the scheduler ignores.
import { listAt, mapAt, type JsonObject } from '../../base/json.ts';
import { MIB } from '../../base/limits.ts';
import { count } from '../../base/text.ts';
import { mismatchFinderFor } from '../../karmada/api/affinity.ts';
import { isDivided, isWorkload, placedClusters, type Binding } from '../../karmada/api/binding.ts';
import { describeTaint } from '../../karmada/api/cluster.ts';
import { strategyOf, tolerates, type Placement } from '../../karmada/api/placement.ts';
import { NEWEST_VERSION, releasesOf } from '../../karmada/api/version.ts';
import { fractionalBytes } from '../../kube/compute-resources.ts';
import { isBuiltIn, podSpecOf } from '../../kube/kinds.ts';
import { builtInRulesFor } from '../../propagation/rules/built-in.ts';
import type { ClusterState } from '../cluster-state.ts';
import type { Members } from '../members.ts';
import { boundsFor, spreads } from '../spread/select.ts';

type Finding = string | false;

function ineffectiveSpread(binding: Binding, placement: Placement): Finding[] {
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
    isDivided(binding) &&
      constraints.some(({ minGroups = 1 }) => minGroups > 1) &&
      'minGroups: spread chooses the clusters to divide among, and guarantees none of them a replica',
    Boolean(boundsFor(placement, 'region') && !boundsFor(placement, 'cluster')?.max) &&
      'spreadByField region: without maxGroups by cluster, each region gives one cluster only',
  ];
}

function ineffectiveWeights(
  binding: Binding,
  placement: Placement,
  clusterState?: ClusterState,
): Finding[] {
  const [release] = releasesOf(clusterState?.karmadaVersion ?? NEWEST_VERSION);
  const strategy = strategyOf(placement);
  const preference = placement.replicaScheduling?.weightPreference;
  const rules = preference?.staticWeightList ?? [];
  if (!isWorkload(binding)) {
    const { resource } = binding.spec;
    const cause = builtInRulesFor(resource, release).size
      ? 'there are no replicas to divide'
      : `Karmada has no replica rule for ${resource.kind}, so there are no replicas to divide, and each cluster gets all of it`;
    const fix = isBuiltIn(resource)
      ? ''
      : '; a customization with replicaResource and replicaRevision gives it one';
    return [strategy !== 'duplicated' && `replicaScheduling: ${cause}${fix}`];
  }
  if (strategy === 'dynamic') {
    return [rules.length > 0 && 'staticWeightList: dynamicWeight overrides it'];
  }
  if (strategy !== 'static') {
    const isSet = rules.length > 0 || Boolean(preference?.dynamicWeight);
    return [isSet && 'weightPreference: it counts only when the division is Weighted'];
  }
  if (!clusterState) return [];
  return rules.map(({ targetCluster }, index) => {
    const matchesNone = [...clusterState.members.values()].every(
      mismatchFinderFor(targetCluster, release),
    );
    return matchesNone && `staticWeightList[${index}]: it matches no cluster`;
  });
}

function unknownClusters({ clusterAffinity, clusterAffinities = [] }: Placement, members: Members) {
  const named = [clusterAffinity, ...clusterAffinities].flatMap((each) => each?.clusterNames ?? []);
  const unknown = [...new Set(named)].filter((name) => !members.has(name));
  return unknown.length > 0 && `clusterNames: there is no cluster ${unknown.join(', ')}`;
}

/** For the clusters that hold it. */
function noExecuteTaints(
  binding: Binding,
  { clusterTolerations = [] }: Placement,
  members: Members,
): Finding[] {
  return placedClusters(binding).flatMap((cluster) => {
    const taints =
      members.get(cluster)?.taints.filter(({ effect }) => effect === 'NoExecute') ?? [];
    return taints.map((taint) => {
      const toleration = clusterTolerations.find((each) => tolerates(each, taint));
      const seconds = toleration?.tolerationSeconds;
      const tolerated =
        seconds === undefined
          ? 'still keeps it, since the policy tolerates that'
          : `evicts it after ${seconds}s`;
      const eviction = `with the Failover gate and --enable-no-execute-taint-eviction it ${toleration ? tolerated : 'evicts it at once'}`;
      return `the taint ${describeTaint(taint)} on ${cluster}: by default Karmada removes nothing for it; ${eviction}`;
    });
  });
}

/** Karmada rounds a pod's requests up to whole bytes, so its binding has 1 for `512m`. */
function tooFewBytes({ spec }: Binding, template: JsonObject | undefined): string | undefined {
  const pod = podSpecOf({ ...template, ...spec.resource });
  const written = ['initContainers', 'containers']
    .flatMap((field) => listAt(pod, field))
    .flatMap((each) => ['requests', 'limits'].map((field) => mapAt(each, 'resources', field)));
  const bound = spec.replicaRequirements?.resourceRequest;
  const fractional = [...written, bound].map((each) => fractionalBytes(each)).find(Boolean);
  const bytes = Number(bound?.memory);
  if (fractional || !(bytes > 0 && bytes < MIB)) return fractional;
  return `memory: it asks for ${count(bytes, 'byte')}; m means milli, and mebibytes are written Mi`;
}

/** The settings of a policy that do nothing, or less than they seem to. */
export function ineffectiveSettings(
  binding: Binding,
  clusterState: ClusterState | undefined,
  template?: JsonObject,
): string[] {
  const { placement } = binding.spec;
  if (!placement) return [];
  const members = clusterState?.members;
  const findings: Finding[] = [
    ...ineffectiveSpread(binding, placement),
    ...ineffectiveWeights(binding, placement, clusterState),
    ...(members
      ? [unknownClusters(placement, members), ...noExecuteTaints(binding, placement, members)]
      : []),
    tooFewBytes(binding, template) ?? false,
  ];
  return findings.filter((finding) => finding !== false);
}
