// A CRD that reaches a member lets the scheduler place objects of its kind there.
import { listAt, textAt } from '../../base/json.ts';
import type { Cluster } from '../../karmada/api/cluster.ts';
import type { ObjectType } from '../../kube/kinds.ts';
import { workTargetsOf } from '../../propagation/attach.ts';
import type { ObjectId } from '../../propagation/object-map.ts';
import type { Template } from '../../propagation/templates.ts';
import type { Replay } from './replay.ts';

function typesDefinedBy(definition: Template): ObjectType[] {
  const group = textAt(definition, 'spec', 'group');
  const kind = textAt(definition, 'spec', 'names', 'kind') ?? '';
  return listAt(definition, 'spec', 'versions').map((version) => ({
    apiVersion: `${group}/${textAt(version, 'name')}`,
    kind,
  }));
}

function serves({ status }: Cluster, { apiVersion, kind }: ObjectType): boolean {
  return (status?.apiEnablements ?? [])
    .filter(({ groupVersion }) => groupVersion === apiVersion)
    .some(({ resources = [] }) => resources.some((each) => each.kind === kind));
}

function serving(cluster: Cluster, { apiVersion, kind }: ObjectType): Cluster {
  const added = { groupVersion: apiVersion, resources: [{ kind }] };
  const apiEnablements = [...(cluster.status?.apiEnablements ?? []), added];
  return { ...cluster, status: { ...cluster.status, apiEnablements } };
}

export function enableDefinition(replay: Replay, id: ObjectId, definition: Template): void {
  const binding = replay.state.bindings.get(id);
  for (const { name } of binding ? workTargetsOf(binding) : []) {
    for (const type of typesDefinedBy(definition)) {
      const cluster = replay.state.clusters.get(name);
      if (!cluster || serves(cluster, type)) continue;
      replay.setCluster(serving(cluster, type));
      replay.arrivingKinds.add(`${type.apiVersion} ${type.kind}`);
    }
  }
}

export function newKindUncertainty(
  replay: Replay,
  { apiVersion, kind }: ObjectType,
): string | undefined {
  if (!replay.arrivingKinds.has(`${apiVersion} ${kind}`)) return undefined;
  return `if it is scheduled before members report the new kind ${kind}, it passes them over until it is edited; apply the CRD first`;
}
