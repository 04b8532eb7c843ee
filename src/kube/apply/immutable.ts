// The fields that an API server refuses to change in an object that exists.
import { fieldAt, isSameJson, mapAt, type JsonObject } from '../../base/json.ts';
import { groupKindOf, type ObjectType } from '../kinds.ts';

const RBAC = 'rbac.authorization.k8s.io';

const IMMUTABLE: Record<string, string[]> = {
  'DaemonSet.apps': ['spec.selector'],
  'Deployment.apps': ['spec.selector'],
  'ReplicaSet.apps': ['spec.selector'],
  'StatefulSet.apps': [
    'spec.selector',
    'spec.serviceName',
    'spec.podManagementPolicy',
    'spec.volumeClaimTemplates',
  ],
  'Job.batch': [
    'spec.completionMode',
    'spec.template.spec.containers',
    'spec.template.spec.volumes',
  ],
  'PersistentVolumeClaim.': ['spec.accessModes', 'spec.volumeMode', 'spec.selector'],
  'Secret.': ['type'],
  'StorageClass.storage.k8s.io': [
    'provisioner',
    'parameters',
    'reclaimPolicy',
    'volumeBindingMode',
  ],
  [`RoleBinding.${RBAC}`]: ['roleRef'],
  [`ClusterRoleBinding.${RBAC}`]: ['roleRef'],
};

/** An Indexed Job may change its completions together with its parallelism. */
function hasFixedCompletions(job: JsonObject): boolean {
  const { completionMode, completions, parallelism } = mapAt(job, 'spec');
  return completionMode !== 'Indexed' || completions !== parallelism;
}

/** One that names no address keeps the one it has. An ExternalName has none. */
function changesAddress(before: JsonObject, after: JsonObject): boolean {
  const [old, now] = [mapAt(before, 'spec'), mapAt(after, 'spec')];
  return old.type !== 'ExternalName' && Boolean(now.clusterIP) && now.clusterIP !== old.clusterIP;
}

/** The path of the first such field that differs. */
export function changedImmutableField(
  type: ObjectType,
  before: JsonObject,
  after: JsonObject,
): string[] | undefined {
  const groupKind = groupKindOf(type);
  const paths = [...(IMMUTABLE[groupKind] ?? [])];
  if (groupKind === 'Job.batch' && hasFixedCompletions(after)) paths.push('spec.completions');
  if (before.immutable === true) paths.push('immutable', 'data', 'binaryData');
  if (groupKind === 'PersistentVolumeClaim.' && 'storageClassName' in mapAt(before, 'spec')) {
    paths.push('spec.storageClassName');
  }
  if (groupKind === 'Service.' && changesAddress(before, after)) return ['spec', 'clusterIP'];
  return paths
    .map((path) => path.split('.'))
    .find((path) => !isSameJson(fieldAt(before, ...path), fieldAt(after, ...path)));
}
