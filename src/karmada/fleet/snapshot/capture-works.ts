// A snapshot keeps only what the safety check reads of a Work, since a manifest may hold secrets.
import type { Warn } from '../../../base/errors.ts';
import { fieldAt, type JsonObject } from '../../../base/json.ts';
import { isForbidden, isForbiddenOrNotFound } from '../../../kube/api/errors.ts';
import type { KubeObject } from '../../../kube/objects.ts';
import { partitionFailures, validate } from '../../../kube/schema.ts';
import { bindingSchema } from '../../api/binding-schema.ts';
import { isWorkload, taskFor, type Binding } from '../../api/binding.ts';
import { storageOf } from '../../api/storage.ts';
import { manifestsOf, permanentIdOf, type Work } from '../../api/work.ts';
import type { Fleet } from '../fleet.ts';
import { clustersWithWorks, NO_WORKS, readWorks } from '../works.ts';

const KEPT_FIELDS = [
  'persistentVolumeClaimRetentionPolicy',
  'completions',
  'parallelism',
  'completionMode',
];

function mattersToCheck(manifest: JsonObject): boolean {
  const { claims, claimTemplates } = storageOf(manifest);
  const { kind } = manifest;
  return claims.length + claimTemplates.length > 0 || kind === 'StatefulSet' || kind === 'Job';
}

function reducedManifest(manifest: JsonObject): object {
  const { claims, claimTemplates } = storageOf(manifest);
  const { apiVersion, kind } = manifest;
  const spec = {
    ...Object.fromEntries(KEPT_FIELDS.map((field) => [field, fieldAt(manifest, 'spec', field)])),
    volumes: claims.map((claimName) => ({ persistentVolumeClaim: { claimName } })),
    volumeClaimTemplates: claimTemplates.map((name) => ({ metadata: { name } })),
  };
  return { apiVersion, kind, spec };
}

function reducedWork(work: Work, binding: Binding): KubeObject {
  const { namespace, name, deletionTimestamp } = work.metadata;
  const { key, value } = permanentIdOf(binding);
  const metadata = { namespace, name, deletionTimestamp, labels: { [key]: value } };
  // It counts only against a binding that preserves.
  const preserveResourcesOnDeletion = binding.spec.preserveResourcesOnDeletion
    ? work.spec?.preserveResourcesOnDeletion
    : undefined;
  const workload = { manifests: manifestsOf(work).map(reducedManifest) };
  const spec = { workload, preserveResourcesOnDeletion };
  return { apiVersion: work.apiVersion, kind: work.kind, metadata, spec } as KubeObject;
}

/** If one member's manifest matters, the others' are kept to show that theirs differ. */
function reducedWorks(binding: Binding, works: ReadonlyMap<string, Work> = NO_WORKS): KubeObject[] {
  const keepsAll = [...works.values()].flatMap(manifestsOf).some(mattersToCheck);
  const kept = [...works].filter(([cluster]) => keepsAll || taskFor(binding, cluster));
  return kept.map(([, work]) => reducedWork(work, binding));
}

/** Those of workloads with volumes or completions, and those that an eviction has yet to purge. */
export async function captureWorks(
  fleet: Fleet,
  objects: KubeObject[],
  warn: Warn,
): Promise<KubeObject[]> {
  const { objects: bindings } = partitionFailures<Binding>(
    objects.map((object) => validate(bindingSchema, object)),
  );
  const requests = bindings.map((binding) => {
    const isNeeded = (cluster: string) => isWorkload(binding) || taskFor(binding, cluster);
    return { binding, clusters: clustersWithWorks(binding).filter(isNeeded) };
  });
  try {
    const found = await readWorks(fleet, requests);
    return bindings.flatMap((binding, index) => reducedWorks(binding, found[index]));
  } catch (error) {
    if (!isForbiddenOrNotFound(error)) throw error;
    if (isForbidden(error)) warn('you may not list works, so volumes are left out');
    return [];
  }
}
