// Clusters that join or leave, without a manifest.
import { Failure } from '../../base/errors.ts';
import { didYouMean } from '../../base/text.ts';
import type { Cluster } from '../../karmada/api/cluster.ts';
import { isClusterName } from '../../propagation/admission/cluster.ts';
import { idOfObject } from '../../propagation/object-map.ts';
import { referenceTo } from '../../propagation/templates.ts';
import { emptied, type FleetNodes } from '../../scheduler/nodes/member-nodes.ts';
import { deletionOf } from './deletions.ts';
import type { Edit } from './edit.ts';

export interface WhatIf {
  addClusters: string[];
  /** The member whose labels, location, APIs and size each new one has. */
  like?: string;
  removeClusters: string[];
}

type Clusters = ReadonlyMap<string, Cluster>;

function requireCluster(name: string, clusters: Clusters): Cluster {
  const cluster = clusters.get(name);
  if (cluster) return cluster;
  throw new Failure(`there is no cluster "${name}"`, { hint: didYouMean(name, clusters.keys()) });
}

/** Ready, untainted and empty. Resource models count what is free on each node, and so do not carry over. */
function emptyCopyOf(model: Cluster, name: string): Cluster {
  const { apiVersion, kind, metadata, spec, status } = model;
  return {
    apiVersion,
    kind,
    metadata: { name, labels: metadata.labels },
    spec: { provider: spec?.provider, region: spec?.region, zones: spec?.zones },
    status: {
      conditions: [{ type: 'Ready', status: 'True' }],
      apiEnablements: status?.apiEnablements,
      resourceSummary: { allocatable: status?.resourceSummary?.allocatable },
    },
  };
}

export function whatIfEdits(
  { addClusters, like = '', removeClusters }: WhatIf,
  clusters: Clusters,
): Edit[] {
  const added = [...new Set(addClusters)].map((name): Edit => {
    if (clusters.has(name)) throw new Failure(`there is a cluster "${name}" already`);
    if (!isClusterName(name)) throw new Failure(`"${name}" is not a valid name for a cluster`);
    const after = emptyCopyOf(requireCluster(like, clusters), name);
    return {
      role: 'cluster',
      after,
      id: idOfObject(after),
      object: referenceTo(after),
      action: 'create',
    };
  });
  const removed = [...new Set(removeClusters)].map((name) =>
    deletionOf(requireCluster(name, clusters)),
  );
  return [...added, ...removed];
}

/** Each new cluster has the nodes of the one that it is like, with nothing on them. */
export function withAddedNodes(
  fleetNodes: FleetNodes,
  { addClusters = [], like = '' }: Partial<WhatIf>,
): FleetNodes {
  const model = fleetNodes.get(like);
  if (!model) return fleetNodes;
  const copy = model instanceof Failure ? model : { nodes: model.nodes.map(emptied) };
  return new Map([...fleetNodes, ...addClusters.map((name) => [name, copy] as const)]);
}
