// A Cluster as the scheduler sees it.
import { isReady, keepsOut, type Cluster, type Taint } from '../karmada/api/cluster.ts';
import { traitsOf, type ClusterTraits } from '../karmada/api/affinity.ts';
import { compareText } from '../base/text.ts';
import { capacityOf, type Capacity } from './estimate/capacity.ts';

/** A cluster, prepared once for many predictions. */
export interface Member extends ClusterTraits {
  cluster: Cluster;
  /** Only those that keep workloads out. */
  taints: Taint[];
  /** `apps/v1 Deployment` and so on. */
  apis: Set<string>;
  capacity: Capacity | undefined;
  isDeleting: boolean;
  isReady: boolean;
}

/** By name, in name order. */
export type Members = ReadonlyMap<string, Member>;

export const apiName = (apiVersion: string, kind: string) => `${apiVersion} ${kind}`;

function memberOf(cluster: Cluster): Member {
  const { metadata, spec = {}, status = {} } = cluster;
  const { taints = [] } = spec;
  const apis = (status.apiEnablements ?? []).flatMap(({ groupVersion, resources = [] }) =>
    resources.map(({ kind }) => apiName(groupVersion, kind)),
  );
  return {
    ...traitsOf(cluster),
    cluster,
    taints: taints.filter(keepsOut),
    apis: new Set(apis),
    capacity: capacityOf(cluster),
    isDeleting: metadata.deletionTimestamp !== undefined,
    isReady: isReady(cluster),
  };
}

export function prepareMembers(clusters: readonly Cluster[]): Members {
  const members = clusters.map(memberOf).sort((a, b) => compareText(a.name, b.name));
  return new Map(members.map((member) => [member.name, member]));
}
