// A Cluster as the scheduler sees it.
import { isReady, keepsOut, type Cluster, type Taint } from '../karmada/api/cluster.ts';
import { traitsOf, type ClusterTraits } from '../karmada/api/affinity.ts';
import { compareText } from '../base/text.ts';
import type { ObjectType } from '../kube/kinds.ts';
import { capacityOf, type Capacity } from './estimate/capacity.ts';

/** A cluster, prepared once for many predictions. */
export interface Member extends ClusterTraits {
  cluster: Cluster;
  /** Only those that keep workloads out. */
  taints: Taint[];
  /** The kinds that it serves, by apiVersion. */
  apis: Map<string, Set<string>>;
  capacity: Capacity | undefined;
  isDeleting: boolean;
  isReady: boolean;
}

/** By name, in name order. */
export type Members = ReadonlyMap<string, Member>;

export const apiName = (apiVersion: string, kind: string) => `${apiVersion} ${kind}`;

export function servesKind({ apis }: Member, { apiVersion, kind }: ObjectType): boolean {
  return apis.get(apiVersion)?.has(kind) ?? false;
}

function apisOf({ status }: Cluster): Member['apis'] {
  const apis: Member['apis'] = new Map();
  for (const { groupVersion, resources = [] } of status?.apiEnablements ?? []) {
    const kinds = resources.map(({ kind }) => kind);
    apis.set(groupVersion, new Set([...(apis.get(groupVersion) ?? []), ...kinds]));
  }
  return apis;
}

function memberOf(cluster: Cluster): Member {
  const { metadata, spec = {} } = cluster;
  const { taints = [] } = spec;
  return {
    cluster,
    ...traitsOf(cluster),
    taints: taints.filter(keepsOut),
    apis: apisOf(cluster),
    capacity: capacityOf(cluster),
    isDeleting: metadata.deletionTimestamp !== undefined,
    isReady: isReady(cluster),
  };
}

export function prepareMembers(clusters: readonly Cluster[]): Members {
  const members = clusters.map(memberOf).sort((a, b) => compareText(a.name, b.name));
  return new Map(members.map((member) => [member.name, member]));
}
