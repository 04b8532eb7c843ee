// What a member's manifest lacks: the fields that belong to the control plane's copy.
import {
  fieldAt,
  isObject,
  listAt,
  mapAt,
  textAt,
  withField,
  type JsonObject,
} from '../base/json.ts';
import { SCALE } from '../karmada/fleet/snapshot/format.ts';
import { LAST_APPLIED } from '../kube/objects.ts';
import { CLAIM_KEYS } from './claim.ts';

type Paths = string[][];

const SERVER_METADATA = new Set([
  'creationTimestamp',
  'deletionGracePeriodSeconds',
  'deletionTimestamp',
  'finalizers',
  'generation',
  'managedFields',
  'ownerReferences',
  'resourceVersion',
  'selfLink',
  'uid',
]);

/** These differ for every Work, or with every edit, and say nothing about what runs. */
const BOOKKEEPING = new Set([
  ...CLAIM_KEYS,
  LAST_APPLIED,
  SCALE,
  'clusterresourcebinding.karmada.io/name',
  'clusterresourcebinding.karmada.io/permanent-id',
  'deprecated.daemonset.template.generation',
  'karmada.io/managed',
  'resourcebinding.karmada.io/name',
  'resourcebinding.karmada.io/namespace',
  'resourcebinding.karmada.io/permanent-id',
  'resourcetemplate.karmada.io/generation',
  'resourcetemplate.karmada.io/managed-annotations',
  'resourcetemplate.karmada.io/managed-labels',
  'resourcetemplate.karmada.io/uid',
  'work.karmada.io/conflict-resolution',
  'work.karmada.io/name',
  'work.karmada.io/namespace',
  'work.karmada.io/permanent-id',
]);

const annotation = (key: string) => ['metadata', 'annotations', key];
const bothSpellings = (label: string) => [label, `batch.kubernetes.io/${label}`];

function ofJob(job: JsonObject): Paths {
  const lifetime = ['spec', 'ttlSecondsAfterFinished'];
  if (fieldAt(job, 'spec', 'manualSelector')) return [lifetime];
  const generated = [...bothSpellings('controller-uid'), ...bothSpellings('job-name')];
  const labels = ['spec', 'template', 'metadata', 'labels'];
  // A Work keeps the emptied maps, which mean the same as none.
  const pathsIn = (map: string[], whole: string[]) => {
    const isEmptied = Object.keys(mapAt(job, ...map)).every((key) => generated.includes(key));
    return isEmptied ? [whole] : generated.map((key) => [...map, key]);
  };
  const selector = ['spec', 'selector'];
  return [lifetime, ...pathsIn([...selector, 'matchLabels'], selector), ...pathsIn(labels, labels)];
}

function pathsToPrune(object: JsonObject): Paths {
  switch (object.kind) {
    case 'Deployment':
      return ['revision', 'revision-history'].map((key) =>
        annotation(`deployment.kubernetes.io/${key}`),
      );
    case 'Job':
      return ofJob(object);
    case 'PersistentVolumeClaim':
      return [annotation('volume.kubernetes.io/selected-node')];
    case 'Secret':
      if (object.type !== 'kubernetes.io/service-account-token') return [];
      return [['data'], annotation('kubernetes.io/service-account.uid')];
    case 'Service':
      if (textAt(object, 'spec', 'clusterIP') === 'None') return [];
      return ['clusterIP', 'clusterIPs'].map((field) => ['spec', field]);
    default:
      return [];
  }
}

function withoutTokens(account: JsonObject): JsonObject {
  const prefix = `${textAt(account, 'metadata', 'name')}-token-`;
  const kept = listAt(account, 'secrets').filter(
    (each) => !textAt(each, 'name')?.startsWith(prefix),
  );
  return withField(account, ['secrets'], kept.length > 0 ? kept : undefined);
}

function userMetadata(object: JsonObject): JsonObject {
  const metadata: JsonObject = {};
  for (const [field, value] of Object.entries(mapAt(object, 'metadata'))) {
    if (SERVER_METADATA.has(field)) continue;
    const isMap = (field === 'labels' || field === 'annotations') && isObject(value);
    const kept = isMap ? Object.entries(value).filter(([key]) => !BOOKKEEPING.has(key)) : undefined;
    if (kept?.length !== 0) metadata[field] = kept ? Object.fromEntries(kept) : value;
  }
  return metadata;
}

/** The same for a template and for its Work, so it leaves out Karmada's own bookkeeping too. */
export function prune(object: JsonObject): JsonObject {
  const pruned = pathsToPrune(object).reduce((each, path) => withField(each, path), object);
  const { status: _status, ...rest } =
    object.kind === 'ServiceAccount' ? withoutTokens(pruned) : pruned;
  return { ...rest, metadata: userMetadata(pruned) };
}
