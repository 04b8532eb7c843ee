// What a workload's manifest says about volumes.
import { listAt, textAt, type Json, type JsonObject } from '../../base/json.ts';
import { remembered } from '../../base/memo.ts';
import { describeWorkload, type Binding } from './binding.ts';
import { VOLUME_CLAIMS } from './resources.ts';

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

export const describeClaim = ({ metadata: { namespace } }: Binding, name: string) =>
  describeWorkload({ kind: VOLUME_CLAIMS.kind, namespace, name });

/** At any depth, so that it holds for every kind that has a pod template. */
function addClaimNames(names: Set<string>, value: Json | undefined): Set<string> {
  if (typeof value !== 'object' || value === null) return names;
  const name =
    'persistentVolumeClaim' in value && textAt(value, 'persistentVolumeClaim', 'claimName');
  if (name) return names.add(name);
  for (const inner of Object.values(value)) addClaimNames(names, inner);
  return names;
}

export const storageOf = remembered((manifest: JsonObject): Storage => {
  const claimTemplates = listAt(manifest, 'spec', 'volumeClaimTemplates').map(
    (template) => textAt(template, 'metadata', 'name') ?? '',
  );
  // Only a StatefulSet is known to keep its claims. A CloneSet, for one, deletes them.
  const retention = (event: string): Retention => {
    const policy = textAt(manifest, 'spec', 'persistentVolumeClaimRetentionPolicy', event);
    return manifest.kind === 'StatefulSet' && policy !== 'Delete' ? 'Retain' : 'Delete';
  };
  return {
    claims: [...addClaimNames(new Set(), manifest.spec)].filter(
      (name) => !claimTemplates.includes(name),
    ),
    claimTemplates,
    whenDeleted: retention('whenDeleted'),
    whenScaled: retention('whenScaled'),
  };
});
