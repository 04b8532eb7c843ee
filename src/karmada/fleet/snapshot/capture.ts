// Reads from a control plane the objects that a snapshot saves.
import { Failure, type Warn } from '../../../base/errors.ts';
import { fieldAt, isObject, parseJson } from '../../../base/json.ts';
import { isForbidden } from '../../../kube/api/errors.ts';
import { pathOf } from '../../../kube/api/paths.ts';
import { groupKindOf } from '../../../kube/kinds.ts';
import { describeKey, LAST_APPLIED, type KubeObject } from '../../../kube/objects.ts';
import { validate } from '../../../kube/schema.ts';
import { bindingSchema, type Binding } from '../../api/binding-schema.ts';
import { listIfPossible } from '../fleet.ts';
import type { LiveFleet } from '../live-fleet.ts';
import { captureWorks } from './capture-works.ts';
import { FROM_CLUSTER, SCALE, WORKLOAD_LABELS, type Header } from './format.ts';
import * as resources from '../../api/resources.ts';

const OPTIONAL_RESOURCES = [
  resources.POLICIES,
  resources.CLUSTER_POLICIES,
  resources.CUSTOMIZATIONS,
];

export interface Captured {
  header: Header;
  objects: KubeObject[];
}

/** Someone with rights in one namespace gets that of their context. */
export async function widestScope(fleet: LiveFleet, warn: Warn): Promise<string | undefined> {
  const request = {
    method: 'GET',
    path: pathOf(resources.RESOURCE_BINDINGS, {}),
    query: { limit: '1' },
  } as const;
  try {
    await fleet.client.call(request, 'list resourcebindings');
    return undefined;
  } catch (error) {
    if (!isForbidden(error)) throw error;
    warn(
      `only the namespace ${fleet.namespace} is saved; the rest needs \`list\` on resourcebindings in all namespaces`,
    );
    return fleet.namespace;
  }
}

/** All of the fleet, or one namespace with the cluster-wide objects. */
export async function captureFleet(
  fleet: LiveFleet,
  namespace: string | undefined,
  warn: Warn,
): Promise<Captured> {
  const [clusters, namespaced, clusterWide, optional, karmadaVersion] = await Promise.all([
    listIfPossible(fleet, resources.CLUSTERS, undefined, warn),
    fleet.list(resources.RESOURCE_BINDINGS, namespace),
    namespace ? [] : listIfPossible(fleet, resources.CLUSTER_RESOURCE_BINDINGS, undefined, warn),
    Promise.all(
      OPTIONAL_RESOURCES.map((resource) => listIfPossible(fleet, resource, namespace, warn)),
    ),
    fleet.karmadaVersion(),
  ]);
  const bindings = [...namespaced, ...clusterWide];
  const kinds = await recordWorkloads(fleet, bindings, namespace);
  const works = await captureWorks(fleet, bindings, warn);
  clusters.forEach(dropProxyCredentials);
  const objects = [...clusters, ...bindings, ...works, ...optional.flat()];
  return { header: { karmadaVersion, resources: kinds }, objects };
}

/** A whole object replaces a reduced one. What an autoscaler read of it is kept in an annotation. */
export function withWholeObjects(reduced: KubeObject[], whole: KubeObject[]): KubeObject[] {
  const keyOf = (object: KubeObject) => `${groupKindOf(object)} ${describeKey(object.metadata)}`;
  const byKey = new Map(whole.map((object) => [keyOf(object), object]));
  const others = reduced.filter((object) => {
    const { metadata } =
      (!object.metadata.annotations?.[FROM_CLUSTER] && byKey.get(keyOf(object))) || {};
    if (metadata && object.kind !== resources.WORKS.kind) {
      metadata.annotations = {
        ...metadata.annotations,
        [SCALE]: JSON.stringify(fieldAt(object, 'spec')),
      };
    }
    return !metadata;
  });
  return [...others, ...whole];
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
  const { annotations = {} } = cluster.metadata;
  const applied = parseJson(annotations[LAST_APPLIED] ?? '');
  if (!isObject(applied)) return;
  dropProxyCredentials({ ...applied, metadata: {} } as KubeObject);
  annotations[LAST_APPLIED] = JSON.stringify(applied);
}

/** Both are large, and only `plan` reads the second. */
export function dropApplyMetadata(object: KubeObject, keepsLastApplied: boolean): void {
  const metadata = fieldAt(object, 'metadata');
  if (isObject(metadata)) delete metadata.managedFields;
  if (!keepsLastApplied) delete object.metadata.annotations?.[LAST_APPLIED];
}
