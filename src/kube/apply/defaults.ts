// The defaults that an API server fills in. Overrides can name these fields, and Works hold them.
import {
  fieldAt,
  isObject,
  listAt,
  mapAt,
  textAt,
  valuesAt,
  type Json,
  type JsonObject,
} from '../../base/json.ts';
import { groupKindOf, podSpecOf } from '../kinds.ts';
import type { RawObject } from '../objects.ts';

type Fields = JsonObject | false;

/** A path, and what each map there gets unless it has it. Later rows see what earlier ones added. */
type Row = [path: string, fields: Fields | ((map: JsonObject) => Fields)];

const FILE_MODE = { defaultMode: 0o644 };
const PROBES = ['livenessProbe', 'readinessProbe', 'startupProbe'];
const HANDLERS = [...PROBES, 'lifecycle.postStart', 'lifecycle.preStop'];

const downwardFields = (path: string): Row[] => [
  [`${path}.fieldRef`, { apiVersion: 'v1' }],
  [`${path}.resourceFieldRef`, { divisor: '0' }],
];

function pullPolicyOf(image = ''): string {
  const hasTagOrDigest = /:[^/]+$/.test(image);
  return hasTagOrDigest && !/:latest(@|$)/.test(image) ? 'IfNotPresent' : 'Always';
}

const CONTAINER: Row[] = [
  ['', (container) => ({ imagePullPolicy: pullPolicyOf(textAt(container, 'image')) })],
  ['', { terminationMessagePath: '/dev/termination-log', terminationMessagePolicy: 'File' }],
  ['', { resources: {} }],
  ['ports', { protocol: 'TCP' }],
  ...downwardFields('env.valueFrom'),
  ...PROBES.flatMap((probe): Row[] => [
    [probe, { timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 }],
    [`${probe}.grpc`, { service: '' }],
  ]),
  ...HANDLERS.flatMap((handler): Row[] => [
    [`${handler}.httpGet`, { path: '/', scheme: 'HTTP' }],
    [`${handler}.httpGet.httpHeaders`, { value: '' }],
  ]),
];

const under = (parent: string, rows: Row[]) =>
  rows.map(([path, fields]): Row => [`${parent}.${path}`, fields]);

const POD: Row[] = [
  ['', { dnsPolicy: 'ClusterFirst', restartPolicy: 'Always', schedulerName: 'default-scheduler' }],
  ['', { securityContext: {}, terminationGracePeriodSeconds: 30 }],
  ['', ({ serviceAccount = null }) => ({ serviceAccountName: serviceAccount })],
  ...under('containers', CONTAINER),
  ...under('initContainers', CONTAINER),
  ['volumes', (volume) => Object.keys(volume).length === 1 && { emptyDir: {} }],
  ['volumes.configMap', FILE_MODE],
  ['volumes.secret', FILE_MODE],
  ['volumes.downwardAPI', FILE_MODE],
  ...downwardFields('volumes.downwardAPI.items'),
  ['volumes.projected', FILE_MODE],
  ...downwardFields('volumes.projected.sources.downwardAPI.items'),
  ['volumes.projected.sources.serviceAccountToken', { expirationSeconds: 3600 }],
  ['volumes.hostPath', { type: '' }],
  ['volumes.ephemeral.volumeClaimTemplate', { metadata: {} }],
  ['volumes.ephemeral.volumeClaimTemplate.spec', { volumeMode: 'Filesystem' }],
];

const rolling = (path: string, rollingUpdate: JsonObject): Row[] => [
  [path, { type: 'RollingUpdate' }],
  [path, ({ type }) => type === 'RollingUpdate' && { rollingUpdate: {} }],
  [`${path}.rollingUpdate`, rollingUpdate],
];

const isExposed = ({ type }: JsonObject) => type === 'NodePort' || type === 'LoadBalancer';
const RBAC = 'rbac.authorization.k8s.io';

const ROLE_BINDING: Row[] = [
  ['roleRef', { apiGroup: RBAC }],
  ['subjects', ({ kind }) => kind !== 'ServiceAccount' && { apiGroup: RBAC }],
];

const hasAddress = ({ type }: JsonObject) => type !== 'ExternalName';

/** A headless Service without a selector may point at addresses of either family. */
function familiesOf({ clusterIP, selector, ipFamilyPolicy }: JsonObject): JsonObject {
  return clusterIP === 'None' && !selector && ipFamilyPolicy !== 'SingleStack'
    ? { ipFamilyPolicy: 'RequireDualStack', ipFamilies: ['IPv4', 'IPv6'] }
    : { ipFamilyPolicy: 'SingleStack', ipFamilies: ['IPv4'] };
}

const CPU_TARGET = { name: 'cpu', target: { type: 'Utilization', averageUtilization: 80 } };
const BY_PODS = { type: 'Pods', value: 4, periodSeconds: 15 };
const BY_PERCENT = { type: 'Percent', value: 100, periodSeconds: 15 };

const OLDER_AUTOSCALER: Row[] = [['spec', { minReplicas: 1 }]];

const AUTOSCALER: Row[] = [
  ['spec', { minReplicas: 1, metrics: [{ type: 'Resource', resource: CPU_TARGET }] }],
  ['spec.behavior', { scaleUp: {}, scaleDown: {} }],
  ['spec.behavior.scaleUp', { selectPolicy: 'Max', policies: [BY_PODS, BY_PERCENT] }],
  ['spec.behavior.scaleUp', { stabilizationWindowSeconds: 0 }],
  ['spec.behavior.scaleDown', { selectPolicy: 'Max', policies: [BY_PERCENT] }],
];

const BY_KIND: Record<string, Row[]> = {
  'Deployment.apps': [
    ['spec', { replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600, strategy: {} }],
    ...rolling('spec.strategy', { maxSurge: '25%', maxUnavailable: '25%' }),
  ],
  'ReplicaSet.apps': [['spec', { replicas: 1 }]],
  'DaemonSet.apps': [
    ['spec', { revisionHistoryLimit: 10, updateStrategy: {} }],
    ...rolling('spec.updateStrategy', { maxSurge: 0, maxUnavailable: 1 }),
  ],
  'StatefulSet.apps': [
    ['spec', { replicas: 1, revisionHistoryLimit: 10, podManagementPolicy: 'OrderedReady' }],
    ['spec', { serviceName: '', updateStrategy: {}, persistentVolumeClaimRetentionPolicy: {} }],
    ['spec.updateStrategy', ({ type }) => !type && { type: 'RollingUpdate', rollingUpdate: {} }],
    ['spec.updateStrategy.rollingUpdate', { partition: 0 }],
    ['spec.persistentVolumeClaimRetentionPolicy', { whenDeleted: 'Retain', whenScaled: 'Retain' }],
    ['spec.volumeClaimTemplates', { apiVersion: 'v1', kind: 'PersistentVolumeClaim' }],
    ['spec.volumeClaimTemplates', { status: { phase: 'Pending' } }],
    ['spec.volumeClaimTemplates.spec', { volumeMode: 'Filesystem' }],
  ],
  'Job.batch': [
    ['spec', (spec) => spec.parallelism === undefined && { completions: 1, parallelism: 1 }],
    ['spec', (spec) => ({ backoffLimit: 'backoffLimitPerIndex' in spec ? 2 ** 31 - 1 : 6 })],
    ['spec', { completionMode: 'NonIndexed', suspend: false, manualSelector: false }],
    ['spec', (spec) => 'podFailurePolicy' in spec && { podReplacementPolicy: 'Failed' }],
    ['spec', { podReplacementPolicy: 'TerminatingOrFailed' }],
    ['spec.template', { metadata: {} }],
  ],
  'CronJob.batch': [
    ['spec', { concurrencyPolicy: 'Allow', suspend: false }],
    ['spec', { successfulJobsHistoryLimit: 3, failedJobsHistoryLimit: 1 }],
    ['spec.jobTemplate', { metadata: {} }],
    ['spec.jobTemplate.spec.template', { metadata: {} }],
  ],
  'Pod.': [['spec', { enableServiceLinks: true }]],
  'Service.': [
    ['spec', { type: 'ClusterIP', sessionAffinity: 'None' }],
    ['spec', (spec) => hasAddress(spec) && { internalTrafficPolicy: 'Cluster' }],
    ['spec', ({ clusterIP }) => clusterIP === 'None' && { clusterIPs: ['None'] }],
    ['spec', (spec) => hasAddress(spec) && familiesOf(spec)],
    ['spec', (spec) => isExposed(spec) && { externalTrafficPolicy: 'Cluster' }],
    ['spec', ({ type }) => type === 'LoadBalancer' && { allocateLoadBalancerNodePorts: true }],
    ['spec', (spec) => spec.sessionAffinity === 'ClientIP' && { sessionAffinityConfig: {} }],
    ['spec.sessionAffinityConfig', { clientIP: { timeoutSeconds: 10_800 } }],
    ['spec.ports', ({ port = null }) => ({ protocol: 'TCP', targetPort: port })],
  ],
  'Secret.': [['', { type: 'Opaque' }]],
  'PersistentVolumeClaim.': [['spec', { volumeMode: 'Filesystem' }]],
  'Namespace.': [
    ['', { spec: { finalizers: ['kubernetes'] } }],
    ['metadata', { labels: {} }],
  ],
  'HorizontalPodAutoscaler.autoscaling': AUTOSCALER,
  'NetworkPolicy.networking.k8s.io': [
    ['spec', (spec) => ({ policyTypes: 'egress' in spec ? ['Ingress', 'Egress'] : ['Ingress'] })],
    ['spec', { podSelector: {} }],
    ['spec.ingress.ports', { protocol: 'TCP' }],
    ['spec.egress.ports', { protocol: 'TCP' }],
  ],
  'StorageClass.storage.k8s.io': [
    ['', { reclaimPolicy: 'Delete', volumeBindingMode: 'Immediate' }],
  ],
  [`RoleBinding.${RBAC}`]: ROLE_BINDING,
  [`ClusterRoleBinding.${RBAC}`]: ROLE_BINDING,
};

function fill(root: JsonObject, rows: Row[]): void {
  for (const [path, fields] of rows) {
    for (const map of valuesAt(root, path).filter(isObject)) {
      const defaults = typeof fields === 'function' ? fields(map) : fields;
      for (const [key, value] of Object.entries(defaults || {})) {
        if (value !== null) map[key] ??= structuredClone(value);
      }
    }
  }
}

/** Changes an object of a built-in kind in place. */
export function fillDefaults(object: RawObject): void {
  const isOlderAutoscaler = object.apiVersion === 'autoscaling/v1';
  const rows = isOlderAutoscaler ? OLDER_AUTOSCALER : BY_KIND[groupKindOf(object)];
  fill(object, rows ?? []);
  const pod = podSpecOf(object);
  if (!pod) return;
  fill(pod, POD);
  if (pod.serviceAccountName) pod.serviceAccount = pod.serviceAccountName;
}

/** The same for a custom resource, by its OpenAPI schema. */
export function fillSchemaDefaults(value: Json, schema: Json | undefined): void {
  for (const item of listAt(value)) fillSchemaDefaults(item, fieldAt(schema, 'items'));
  if (!isObject(value) || !isObject(schema)) return;
  for (const [key, property] of Object.entries(mapAt(schema, 'properties'))) {
    const fallback = fieldAt(property, 'default');
    if (fallback !== undefined) value[key] ??= structuredClone(fallback);
  }
  for (const [key, field] of Object.entries(value)) {
    fillSchemaDefaults(field, fieldAt(schema, 'properties', key) ?? schema.additionalProperties);
  }
}
