// The objects that scenarios create, all in the namespace `default`.
export const DEPLOYMENTS = '/apis/apps/v1/namespaces/default/deployments';
export const PODS = '/api/v1/namespaces/default/pods';
export const POLICIES = '/apis/policy.karmada.io/v1alpha1/namespaces/default/propagationpolicies';
export const BINDINGS = '/apis/work.karmada.io/v1alpha2/namespaces/default/resourcebindings';

export function object(apiVersion, kind, name, fields, labels) {
  return { apiVersion, kind, metadata: { name, namespace: 'default', labels }, ...fields };
}

export function podTemplate(app, spec = {}) {
  const container = { name: 'app', image: 'app:1', resources: { requests: { cpu: '20m' } } };
  return { metadata: { labels: { app } }, spec: { containers: [container], ...spec } };
}

export function replicatedSpec(app, replicas) {
  return { replicas, selector: { matchLabels: { app } }, template: podTemplate(app) };
}

export function deployment(name, replicas, labels) {
  return object('apps/v1', 'Deployment', name, { spec: replicatedSpec(name, replicas) }, labels);
}

export function policy(name, resourceSelector, spec) {
  return object('policy.karmada.io/v1alpha1', 'PropagationPolicy', name, {
    spec: { resourceSelectors: [resourceSelector], ...spec },
  });
}

/** The workload, after a policy that gives each of these members a whole copy of it. */
export function propagated(workload, clusterNames) {
  const { apiVersion, kind, metadata } = workload;
  const placement = { clusterAffinity: { clusterNames } };
  const selector = { apiVersion, kind, name: metadata.name };
  return [policy(metadata.name, selector, { placement }), workload];
}

/** Whether the scheduler has handled the binding as it now stands. */
export function isObserved({ metadata, status }) {
  return status?.schedulerObservedGeneration === metadata.generation;
}
