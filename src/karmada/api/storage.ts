// What a workload's manifest says about volumes.
import { isObject, listAt, textAt, type Json, type JsonObject } from '../../base/json.ts';

type Retention = 'Retain' | 'Delete';

export interface Storage {
  /** The claims that its pods mount by name. */
  claims: string[];
  /** The templates from which the member makes a claim for each replica. */
  claimTemplates: string[];
  /** What the member does with those claims when the workload is deleted, or scaled down. */
  whenDeleted: Retention;
  whenScaled: Retention;
}

/** At any depth, so that it holds for every kind that has a pod template. */
function claimNamesIn(value: Json | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap(claimNamesIn);
  if (!isObject(value)) return [];
  const name = textAt(value, 'persistentVolumeClaim', 'claimName');
  return name ? [name] : Object.values(value).flatMap(claimNamesIn);
}

export function storageOf(manifest: JsonObject): Storage {
  const claimTemplates = listAt(manifest, 'spec', 'volumeClaimTemplates').map(
    (template) => textAt(template, 'metadata', 'name') ?? '',
  );
  // Only a StatefulSet is known to keep its claims. A CloneSet, for one, deletes them.
  const retention = (event: string): Retention => {
    const policy = textAt(manifest, 'spec', 'persistentVolumeClaimRetentionPolicy', event);
    return manifest.kind === 'StatefulSet' && policy !== 'Delete' ? 'Retain' : 'Delete';
  };
  return {
    claims: [...new Set(claimNamesIn(manifest.spec))].filter(
      (name) => !claimTemplates.includes(name),
    ),
    claimTemplates,
    whenDeleted: retention('whenDeleted'),
    whenScaled: retention('whenScaled'),
  };
}
