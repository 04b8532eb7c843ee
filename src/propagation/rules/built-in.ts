// The interpreter rules that Karmada has compiled in, for Kubernetes's own kinds.
import { fieldAt, keepingAnswers, listAt, textAt, valuesAt, withField } from '../../base/json.ts';
import { podDependencies } from '../../interpreter/kube-module/pod-dependencies.ts';
import { podRequirements } from '../../interpreter/kube-module/pod-requirements.ts';
import { NEWEST_RELEASE, type Release } from '../../karmada/api/releases.ts';
import { podSpecOf, type ObjectType } from '../../kube/kinds.ts';
import type { DependencyReference } from '../attach.ts';
import type { Size } from '../refresh.ts';
import type { Template } from '../templates.ts';

export interface BuiltInRules {
  size?: (template: Template) => Size;
  revise?: (template: Template, replicas: number) => Template;
  dependencies?: (template: Template) => DependencyReference[];
}

function countAt(template: Template, field: string): number | undefined {
  const value = fieldAt(template, 'spec', field);
  return typeof value === 'number' ? value : undefined;
}

function sized(replicasOf: (template: Template) => number) {
  return (template: Template): Size => ({
    replicas: replicasOf(template),
    replicaRequirements: podRequirements(podSpecOf(template) ?? {}) as Size['replicaRequirements'],
  });
}

const revising = (field: string) => (template: Template, replicas: number) =>
  withField(template, ['spec', field], replicas) as Template;

const dependenciesOfPod = keepingAnswers(podDependencies);

function ofPods(template: Template): DependencyReference[] {
  const found = dependenciesOfPod(podSpecOf(template) ?? {}, template.metadata.namespace ?? '');
  // A volume that is named like a claim template stands for the member's own claims.
  const placeholders = valuesAt(template, 'spec.volumeClaimTemplates.metadata.name');
  return (listAt(found) as unknown as DependencyReference[]).filter(
    ({ kind, name = '' }) => kind !== 'PersistentVolumeClaim' || !placeholders.includes(name),
  );
}

/** For a kind whose rule cannot be run. Most keep their pods where a Deployment does. */
export function guessDependencies(template: Template): DependencyReference[] {
  return ofPods({ ...template, apiVersion: 'apps/v1', kind: 'Deployment' } as Template);
}

function ofIngress(ingress: Template): DependencyReference[] {
  const { namespace } = ingress.metadata;
  const names = listAt(ingress, 'spec', 'tls').flatMap((each) => textAt(each, 'secretName') ?? []);
  return [...new Set(names)].map((name) => ({ apiVersion: 'v1', kind: 'Secret', namespace, name }));
}

function ofServiceImport({ metadata }: Template): DependencyReference[] {
  const { namespace } = metadata;
  const name = `derived-${metadata.name}`;
  const labelSelector = { matchLabels: { 'kubernetes.io/service-name': name } };
  return [
    { apiVersion: 'v1', kind: 'Service', namespace, name },
    { apiVersion: 'discovery.k8s.io/v1', kind: 'EndpointSlice', namespace, labelSelector },
  ];
}

function runningPods(job: Template): number {
  return Math.min(countAt(job, 'parallelism') ?? 0, countAt(job, 'completions') ?? Infinity);
}

const REPLICATED: BuiltInRules = {
  size: sized((template) => countAt(template, 'replicas') ?? 0),
  revise: revising('replicas'),
  dependencies: ofPods,
};

const RULES: Record<string, BuiltInRules> = {
  'apps/v1 Deployment': REPLICATED,
  'apps/v1 ReplicaSet': REPLICATED,
  'apps/v1 StatefulSet': REPLICATED,
  'apps/v1 DaemonSet': { dependencies: ofPods },
  'batch/v1 Job': {
    size: sized(runningPods),
    revise: revising('parallelism'),
    dependencies: ofPods,
  },
  'batch/v1 CronJob': { dependencies: ofPods },
  'v1 Pod': { size: sized(() => 1), dependencies: ofPods },
  'networking.k8s.io/v1 Ingress': { dependencies: ofIngress },
  'multicluster.x-k8s.io/v1alpha1 ServiceImport': { dependencies: ofServiceImport },
};

/** Without a release they tell what the kind means, whether or not Karmada knows that yet. */
export function builtInRulesFor(
  { apiVersion, kind }: ObjectType,
  release: Release = NEWEST_RELEASE,
): BuiltInRules {
  if (kind === 'ReplicaSet' && !release.interpretsReplicaSets) return {};
  return RULES[`${apiVersion} ${kind}`] ?? {};
}
