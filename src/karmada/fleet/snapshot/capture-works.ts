// A snapshot keeps only what the safety check reads of a Work, since a manifest may hold secrets.
import type { Warn } from '../../../base/errors.ts';
import { fieldAt, type JsonObject } from '../../../base/json.ts';
import { isForbidden, isForbiddenOrNotFound } from '../../../kube/api/errors.ts';
import type { KubeObject } from '../../../kube/objects.ts';
import { partitionFailures, validate } from '../../../kube/schema.ts';
import { bindingSchema } from '../../api/binding-schema.ts';
import { isWorkload, placedClusters, taskFor, tasksOf, type Binding } from '../../api/binding.ts';
import { storageOf } from '../../api/storage.ts';
import { manifestOf, permanentIdOf, type Work } from '../../api/work.ts';
import type { Fleet } from '../fleet.ts';
import { readWorks } from '../works.ts';

const KEPT_FIELDS = [
  'persistentVolumeClaimRetentionPolicy',
  'completions',
  'parallelism',
  'completionMode',
];

/** Undefined for a manifest that has neither volumes nor completions. */
function reducedManifest(manifest: JsonObject): object | undefined {
  const { claims, claimTemplates } = storageOf(manifest);
  const { apiVersion, kind } = manifest;
  if (claims.length + claimTemplates.length === 0 && kind !== 'StatefulSet' && kind !== 'Job') {
    return undefined;
  }
  const spec = {
    ...Object.fromEntries(KEPT_FIELDS.map((field) => [field, fieldAt(manifest, 'spec', field)])),
    volumes: claims.map((claimName) => ({ persistentVolumeClaim: { claimName } })),
    volumeClaimTemplates: claimTemplates.map((name) => ({ metadata: { name } })),
  };
  return { apiVersion, kind, spec };
}

function reducedWork(work: Work, binding: Binding, cluster: string): KubeObject[] {
  const manifest = manifestOf(work);
  const reduced = manifest && reducedManifest(manifest);
  if (!reduced && !taskFor(binding, cluster)) return [];
  const { namespace, name, deletionTimestamp } = work.metadata;
  const { key, value } = permanentIdOf(binding);
  const metadata = { namespace, name, deletionTimestamp, labels: { [key]: value } };
  const spec = { workload: { manifests: reduced ? [reduced] : [] } };
  return [{ apiVersion: work.apiVersion, kind: work.kind, metadata, spec } as KubeObject];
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
    const placed = isWorkload(binding) ? placedClusters(binding) : [];
    return {
      binding,
      clusters: [...placed, ...tasksOf(binding).map(({ fromCluster }) => fromCluster)],
    };
  });
  try {
    const found = await readWorks(fleet, requests);
    return bindings.flatMap((binding, index) =>
      [...(found[index] ?? [])].flatMap(([cluster, work]) => reducedWork(work, binding, cluster)),
    );
  } catch (error) {
    if (!isForbiddenOrNotFound(error)) throw error;
    if (isForbidden(error)) warn('you may not list works, so volumes are left out');
    return [];
  }
}
