import { binding, cluster, deployment, DUPLICATED, LONG_AGO } from './objects.js';

const CPU = {
  type: 'Resource',
  resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 50 } },
};

const REQUESTS = { apiVersion: 'v1', kind: 'Service', name: 'web' };

export function objectMetric(target) {
  return { type: 'Object', object: { describedObject: REQUESTS, metric: { name: 'rps' }, target } };
}

export function autoscaler({ namespace = 'default', metrics = [CPU], metadata, ...spec } = {}) {
  const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };
  return {
    apiVersion: 'autoscaling.karmada.io/v1alpha1',
    kind: 'FederatedHPA',
    metadata: { name: 'web', namespace, ...metadata },
    spec: { scaleTargetRef, minReplicas: 1, maxReplicas: 100, metrics, ...spec },
  };
}

export function externalMetric(combining, target = { type: 'AverageValue', averageValue: '10' }) {
  const metrics = [
    { type: 'External', external: { metric: { name: 'queue' }, target }, ...combining },
  ];
  return { annotations: { 'kubectl-karmada.io/external-metrics': JSON.stringify(metrics) } };
}

const from = (member) => ({ 'resource.karmada.io/cached-from-cluster': member });

/** Ready pods that request 100m and use `usage`, each followed by its metrics. */
export function pods(
  member,
  count,
  usage,
  { prefix = member, namespace = 'default', sidecar } = {},
) {
  const requests = { resources: { requests: { cpu: '100m' } } };
  const sidecars = sidecar ? [{ name: 'proxy', restartPolicy: 'Always', ...requests }] : [];
  const spec = { containers: [{ name: 'web', ...requests }], initContainers: sidecars };
  const conditions = [{ type: 'Ready', status: 'True', lastTransitionTime: LONG_AGO }];
  const status = { phase: 'Running', startTime: LONG_AGO, conditions };
  const containers = [...spec.containers, ...sidecars].map(({ name }) => ({
    name,
    usage: { cpu: usage },
  }));
  const sample = { timestamp: '2025-01-01T00:00:00Z', window: '15s', containers };
  return Array.from({ length: count }).flatMap((_, index) => {
    const metadata = {
      name: `${prefix}-${index}`,
      namespace,
      labels: { app: 'web' },
      annotations: from(member),
    };
    return [
      { apiVersion: 'v1', kind: 'Pod', metadata, spec, status },
      { apiVersion: 'metrics.k8s.io/v1beta1', kind: 'PodMetrics', metadata, ...sample },
    ];
  });
}

export function metricValue(
  member,
  value,
  describedObject = { ...REQUESTS, namespace: 'default' },
) {
  return {
    apiVersion: 'custom.metrics.k8s.io/v1beta2',
    kind: 'MetricValue',
    metadata: { annotations: from(member) },
    describedObject,
    metric: { name: 'rps' },
    timestamp: '2025-01-01T00:00:00Z',
    value,
  };
}

/** Three clusters, and the Deployment `web` with its binding. `down` names a member that is not Ready. */
export function workload(on, { replicas, down, duplicated, metadata } = {}) {
  const shares = Object.values(on);
  const total = duplicated ? shares[0] : shares.reduce((sum, each) => sum + each, 0);
  return [
    ...['member1', 'member2', 'member3'].map((name) =>
      cluster(name, { ready: name === down ? 'False' : 'True' }),
    ),
    deployment('web', { replicas: replicas ?? total }),
    binding('web', { on, metadata, ...(duplicated && { placement: DUPLICATED }) }),
  ];
}
