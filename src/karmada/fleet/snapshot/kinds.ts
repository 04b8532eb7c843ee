// A file has no discovery, so the names of its kinds come from what it holds.
import { fieldAt, textAt } from '../../../base/json.ts';
import { defines, seemsNamespaced, type ObjectType } from '../../../kube/kinds.ts';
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

/** A kind, named by its CRD where there is one. `isNamespaced` is what its objects show. */
export function describeKind(
  type: ObjectType,
  definitions: readonly KubeObject[],
  isNamespaced?: boolean,
): Resource {
  const { apiVersion, kind } = type;
  const group = groupOf(apiVersion);
  const definition = definitions.find((each) => defines(each, type));
  const shortNames = fieldAt(definition, 'spec', 'names', 'shortNames');
  const scope = textAt(definition, 'spec', 'scope');
  return {
    group,
    version: apiVersion.replace(/.*\//, ''),
    kind,
    plural: textAt(definition, 'spec', 'names', 'plural') ?? guessPlural(kind),
    namespaced: isNamespaced ?? (scope ? scope === 'Namespaced' : seemsNamespaced(type)),
    shortNames: Array.isArray(shortNames)
      ? shortNames.map(String)
      : SHORT_NAMES[`${group}/${kind}`],
  };
}

/** The kinds that the bindings bind. */
export function kindsIn(bindings: KubeObject[], definitions: KubeObject[]): Resource[] {
  const kinds = new Map<string, Resource>();
  for (const binding of bindings) {
    const workload = fieldAt(binding, 'spec', 'resource');
    const apiVersion = textAt(workload, 'apiVersion') ?? '';
    const kind = textAt(workload, 'kind') ?? '';
    if (kinds.has(`${apiVersion}/${kind}`)) continue;
    const resource = describeKind(
      { apiVersion, kind },
      definitions,
      binding.kind === 'ResourceBinding',
    );
    kinds.set(`${apiVersion}/${kind}`, resource);
  }
  return [...kinds.values()];
}
