// The objects that join a lab's processes into a Karmada with members.
import { readFileSync } from 'node:fs';
import { loadAll } from 'js-yaml';
import { pluralOf, type Endpoint, type Manifest } from './api.ts';
import { HOST } from './ports.ts';

export const CLUSTERS = '/apis/cluster.karmada.io/v1alpha1/clusters';
export const SECRETS_NAMESPACE = 'karmada-cluster';

type Hook = [group: string, kind: string, operations?: string[]];

const MUTATED_AND_VALIDATED: Hook[] = [
  ['policy', 'PropagationPolicy'],
  ['policy', 'ClusterPropagationPolicy'],
  ['policy', 'OverridePolicy'],
  ['autoscaling', 'FederatedHPA'],
];
const MUTATED: Hook[] = [
  ...MUTATED_AND_VALIDATED,
  ['work', 'Work'],
  ['work', 'ResourceBinding', ['CREATE']],
  ['work', 'ClusterResourceBinding', ['CREATE']],
];
const VALIDATED: Hook[] = [
  ...MUTATED_AND_VALIDATED,
  ['policy', 'ClusterOverridePolicy'],
  ['work', 'ResourceBinding'],
  ['autoscaling', 'CronFederatedHPA'],
  ['config', 'ResourceInterpreterCustomization'],
];

export function readManifests(file: string): Manifest[] {
  return loadAll(readFileSync(file, 'utf8')).filter(Boolean) as Manifest[];
}

export function namespace(name: string): Manifest {
  return { apiVersion: 'v1', kind: 'Namespace', metadata: { name } };
}

/** Makes an API server pass a group's requests to a port on loopback. */
export function apiService(name: string, groupVersion: string, port: number, ca: string) {
  const [group, version] = groupVersion.split('/');
  const service = { name, namespace: 'kube-system' };
  return [
    {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: service,
      spec: { type: 'ExternalName', externalName: HOST },
    },
    {
      apiVersion: 'apiregistration.k8s.io/v1',
      kind: 'APIService',
      metadata: { name: `${version}.${group}` },
      spec: {
        group,
        version,
        groupPriorityMinimum: 2000,
        versionPriority: 10,
        caBundle: btoa(ca),
        service: { ...service, port },
      },
    },
  ];
}

/** The scheduler asks this Service for its default port, and dials the target. */
export function estimatorService(member: string, targetPort: number): Manifest {
  return {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: `karmada-scheduler-estimator-${member}`, namespace: 'karmada-system' },
    spec: { type: 'ExternalName', externalName: HOST, ports: [{ port: 10352, targetPort }] },
  };
}

export function webhookConfigurations(port: number, ca: string): Manifest[] {
  const webhook = (verb: string, [group, kind, operations = ['CREATE', 'UPDATE']]: Hook) => ({
    name: `${kind.toLowerCase()}.karmada.io`,
    admissionReviewVersions: ['v1'],
    sideEffects: 'NoneOnDryRun',
    clientConfig: {
      url: `https://${HOST}:${port}/${verb}-${kind.toLowerCase()}`,
      caBundle: btoa(ca),
    },
    rules: [
      {
        apiGroups: [`${group}.karmada.io`],
        apiVersions: ['*'],
        resources: [pluralOf(kind)],
        operations,
      },
    ],
  });
  const common = { apiVersion: 'admissionregistration.k8s.io/v1', metadata: { name: 'karmada' } };
  return [
    {
      ...common,
      kind: 'MutatingWebhookConfiguration',
      webhooks: MUTATED.map((hook) => webhook('mutate', hook)),
    },
    {
      ...common,
      kind: 'ValidatingWebhookConfiguration',
      webhooks: VALIDATED.map((hook) => webhook('validate', hook)),
    },
  ];
}

/** Registers a member in push mode. */
export function cluster(name: string, { url, ca, token }: Endpoint): Manifest[] {
  const secretRef = { namespace: SECRETS_NAMESPACE, name };
  return [
    { apiVersion: 'v1', kind: 'Secret', metadata: secretRef, stringData: { caBundle: ca, token } },
    {
      apiVersion: 'cluster.karmada.io/v1alpha1',
      kind: 'Cluster',
      metadata: { name },
      spec: {
        id: name,
        syncMode: 'Push',
        apiEndpoint: url,
        secretRef,
        impersonatorSecretRef: secretRef,
      },
    },
  ];
}

export const nodeOf = (member: string) => `${member}-node`;

export function node(member: string): Manifest {
  const capacity = { cpu: '16', memory: '128Gi', pods: '500' };
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name: nodeOf(member) },
    status: { capacity, allocatable: capacity, conditions: [{ type: 'Ready', status: 'True' }] },
  };
}
