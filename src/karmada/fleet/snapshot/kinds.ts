// A file has no discovery, so the names of its kinds come from what it holds.
import { fieldAt, textAt } from '../../../base/json.ts';
import { groupOf, type KubeObject, type Resource } from '../../../kube/objects.ts';

const SHORT_NAMES: Record<string, string[]> = {
  '/ConfigMap': ['cm'],
  '/Namespace': ['ns'],
  '/PersistentVolume': ['pv'],
  '/PersistentVolumeClaim': ['pvc'],
  '/Pod': ['po'],
  '/Service': ['svc'],
  '/ServiceAccount': ['sa'],
  'apiextensions.k8s.io/CustomResourceDefinition': ['crd', 'crds'],
  'apps/DaemonSet': ['ds'],
  'apps/Deployment': ['deploy'],
  'apps/ReplicaSet': ['rs'],
  'apps/StatefulSet': ['sts'],
  'autoscaling/HorizontalPodAutoscaler': ['hpa'],
  'batch/CronJob': ['cj'],
  'networking.k8s.io/Ingress': ['ing'],
  'policy/PodDisruptionBudget': ['pdb'],
};

function guessPlural(kind: string): string {
  const singular = kind.toLowerCase();
  if (/[^aeiou]y$/.test(singular)) return `${singular.slice(0, -1)}ies`;
  return /(s|x|ch|sh)$/.test(singular) ? `${singular}es` : `${singular}s`;
}

/** The kinds that the bindings bind, named by the CRDs where there are any. */
export function kindsIn(bindings: KubeObject[], definitions: KubeObject[]): Resource[] {
  const kinds = new Map<string, Resource>();
  for (const binding of bindings) {
    const apiVersion = textAt(binding, 'spec', 'resource', 'apiVersion') ?? '';
    const kind = textAt(binding, 'spec', 'resource', 'kind') ?? '';
    const group = groupOf(apiVersion);
    if (kinds.has(`${apiVersion}/${kind}`)) continue;

    const definition = definitions.find(
      (each) =>
        textAt(each, 'spec', 'group') === group && textAt(each, 'spec', 'names', 'kind') === kind,
    );
    const shortNames = fieldAt(definition, 'spec', 'names', 'shortNames');
    kinds.set(`${apiVersion}/${kind}`, {
      group,
      version: apiVersion.replace(/.*\//, ''),
      kind,
      plural: textAt(definition, 'spec', 'names', 'plural') ?? guessPlural(kind),
      namespaced: binding.kind === 'ResourceBinding',
      shortNames: Array.isArray(shortNames)
        ? shortNames.map(String)
        : SHORT_NAMES[`${group}/${kind}`],
    });
  }
  return [...kinds.values()];
}
