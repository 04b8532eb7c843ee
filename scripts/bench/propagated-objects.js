// A Deployment and its Works, with the fields that a server and Karmada give them.
import { condition, deployment } from '../../test/support/objects.js';

const GENERATION = 2;

function withDefaults({ template, ...spec }) {
  const containers = template.spec.containers.map((container) => ({
    ...container,
    imagePullPolicy: 'IfNotPresent',
    terminationMessagePath: '/dev/termination-log',
    terminationMessagePolicy: 'File',
  }));
  const pod = {
    containers,
    dnsPolicy: 'ClusterFirst',
    restartPolicy: 'Always',
    schedulerName: 'default-scheduler',
    securityContext: {},
    terminationGracePeriodSeconds: 30,
  };
  return {
    ...spec,
    progressDeadlineSeconds: 600,
    revisionHistoryLimit: 10,
    strategy: { type: 'RollingUpdate', rollingUpdate: { maxSurge: '25%', maxUnavailable: '25%' } },
    template: { ...template, spec: pod },
  };
}

const counts = (replicas) => ({
  replicas,
  updatedReplicas: replicas,
  readyReplicas: replicas,
  availableReplicas: replicas,
});

export function deploymentOf({ name, namespace, labels }, { replicas, cpu }, claim) {
  const written = deployment(name, { namespace, replicas, labels });
  Object.assign(written.spec.template.spec.containers[0], {
    image: `central.example.com/${name}:1.0`,
    resources: { requests: { cpu } },
  });
  const lastApplied = {
    'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(written),
  };
  return {
    ...written,
    metadata: {
      name,
      namespace,
      uid: `uid-of-${name}`,
      generation: GENERATION,
      labels: { ...labels, ...claim.labels },
      annotations: { ...lastApplied, ...claim.annotations },
    },
    spec: withDefaults(written.spec),
    status: { ...counts(replicas), observedGeneration: GENERATION },
  };
}

/** What Karmada collects from a copy that is ready and up to date. */
export const reportOf = (share) => ({
  health: 'Healthy',
  status: {
    ...counts(share),
    generation: 1,
    observedGeneration: 1,
    resourceTemplateGeneration: GENERATION,
  },
});

export function workOf(template, binding, { cluster, share, registry }) {
  const { apiVersion, kind } = template;
  const { name, namespace, uid, labels, annotations } = template.metadata;
  const idKey = 'resourcebinding.karmada.io/permanent-id';
  const work = {
    name: `${name}-${namespace}`,
    namespace: `karmada-es-${cluster}`,
    labels: {
      [idKey]: binding.metadata.labels[idKey],
      'work.karmada.io/permanent-id': `${cluster}.${name}`,
    },
  };
  const metadata = {
    name,
    namespace,
    labels: { ...labels, ...work.labels, 'karmada.io/managed': 'true' },
    annotations: {
      ...annotations,
      'resourcebinding.karmada.io/name': binding.metadata.name,
      'resourcebinding.karmada.io/namespace': namespace,
      'resourcetemplate.karmada.io/generation': String(GENERATION),
      'resourcetemplate.karmada.io/uid': uid,
      'work.karmada.io/conflict-resolution': 'abort',
      'work.karmada.io/name': work.name,
      'work.karmada.io/namespace': work.namespace,
    },
  };
  const spec = { ...structuredClone(template.spec), replicas: share };
  spec.template.spec.containers[0].image = `${registry}.example.com/${name}:1.0`;
  const identifier = { ordinal: 0, group: 'apps', version: 'v1', kind, namespace, name };
  return {
    apiVersion: 'work.karmada.io/v1alpha1',
    kind: 'Work',
    metadata: { ...work, generation: 1 },
    spec: { workload: { manifests: [{ apiVersion, kind, metadata, spec }] } },
    status: {
      conditions: [condition('Applied', 'True', 'AppliedSuccessful')],
      manifestStatuses: [{ identifier, ...reportOf(share) }],
    },
  };
}
