// Reads from a control plane the objects that a snapshot saves.
import { Failure, type Warn } from '../../../base/errors.ts';
import { fieldAt, isObject } from '../../../base/json.ts';
import type { KubeObject } from '../../../kube/objects.ts';
import { validate } from '../../../kube/schema.ts';
import { bindingSchema, type Binding } from '../../api/binding-schema.ts';
import { listIfPossible } from '../fleet.ts';
import type { LiveFleet } from '../live-fleet.ts';
import { captureWorks } from './capture-works.ts';
import { WORKLOAD_LABELS, writeHeader } from './format.ts';
import * as resources from '../../api/resources.ts';

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const OPTIONAL_RESOURCES = [
  resources.POLICIES,
  resources.CLUSTER_POLICIES,
  resources.CUSTOMIZATIONS,
];

/** The fleet as the items of a List: all of it, or one namespace with the cluster-wide objects. */
export async function captureFleet(fleet: LiveFleet, namespace: string | undefined, warn: Warn) {
  const [clusters, namespaced, clusterWide, optional, karmadaVersion] = await Promise.all([
    fleet.list(resources.CLUSTERS),
    fleet.list(resources.RESOURCE_BINDINGS, namespace),
    namespace ? [] : fleet.list(resources.CLUSTER_RESOURCE_BINDINGS),
    Promise.all(
      OPTIONAL_RESOURCES.map((resource) => listIfPossible(fleet, resource, namespace, warn)),
    ),
    fleet.karmadaVersion(),
  ]);
  const bindings = [...namespaced, ...clusterWide];
  const kinds = await recordWorkloads(fleet, bindings, namespace);
  const works = await captureWorks(fleet, bindings, warn);
  clusters.forEach(dropProxyCredentials);
  return [
    writeHeader({ karmadaVersion, resources: kinds }),
    ...clusters,
    ...bindings,
    ...works,
    ...optional.flat(),
  ];
}

/** Notes each workload's labels on its binding, and gives the workloads' kinds. */
async function recordWorkloads(fleet: LiveFleet, objects: KubeObject[], namespace?: string) {
  const originals = new Map<Binding, KubeObject>();
  for (const object of objects) {
    const binding = validate(bindingSchema, object);
    if (!(binding instanceof Failure)) originals.set(binding, object);
  }
  const labels = await fleet.workloadLabels([...originals.keys()], namespace);
  const types = new Map<string, Binding['spec']['resource']>();
  for (const [binding, { metadata }] of originals) {
    const { resource } = binding.spec;
    types.set(`${resource.apiVersion} ${resource.kind}`, resource);
    const saved = JSON.stringify(labels.get(binding));
    if (saved) metadata.annotations = { ...metadata.annotations, [WORKLOAD_LABELS]: saved };
  }
  const kinds = await Promise.all([...types.values()].map((type) => fleet.resourceFor(type)));
  return kinds.filter((kind) => kind !== undefined);
}

function dropProxyCredentials(cluster: KubeObject): void {
  const spec = fieldAt(cluster, 'spec');
  if (!isObject(spec)) return;
  delete spec.proxyHeader;
  delete spec.proxyURL;
}

/** Both are large, and no command reads them from a snapshot. */
export function dropApplyMetadata(object: KubeObject): void {
  const metadata = fieldAt(object, 'metadata');
  if (isObject(metadata)) delete metadata.managedFields;
  delete object.metadata.annotations?.[LAST_APPLIED];
}
