// Gives each object of a file the namespace that `kubectl apply` would give it.
import { runsOf } from '../../../base/collections.ts';
import { fieldAt, isObject, textAt } from '../../../base/json.ts';
import { defines, isBuiltIn, isDefinition, isOfKind, isSameType } from '../../../kube/kinds.ts';
import { groupOf, type RawObject, type Resource } from '../../../kube/objects.ts';
import { CLUSTER_RESOURCE_BINDINGS, RESOURCE_BINDINGS } from '../../api/resources.ts';
import { FROM_CLUSTER, SAVED_FAILURES } from './format.ts';
import { describeKind, kindsIn } from './kinds.ts';

const isBinding = (object: RawObject) =>
  isOfKind(object, RESOURCE_BINDINGS) || isOfKind(object, CLUSTER_RESOURCE_BINDINGS);

/** A member's failure or metric value that names no namespace holds for all of them. */
function isReading({ kind, metadata }: RawObject): boolean {
  const mayBeReading = kind === SAVED_FAILURES.kind || !metadata.name;
  return mayBeReading && textAt(metadata, 'annotations', FROM_CLUSTER) !== undefined;
}

interface Scope {
  isNamespaced: boolean;
  isCertain: boolean;
  isBinding: boolean;
}

function defaultNamespace(object: RawObject, scope: Scope, namespace: string): void {
  const { metadata } = object;
  if (!scope.isNamespaced) {
    if (scope.isCertain) delete metadata.namespace;
    return;
  }
  // What has a UID came from a server, which would have given it a namespace if it took one.
  if (!scope.isCertain && metadata.uid) return;
  if ((metadata.namespace ?? '') === '') metadata.namespace = namespace;
  const workload = scope.isBinding && fieldAt(object, 'spec', 'resource');
  if (workload && isObject(workload)) workload.namespace ||= metadata.namespace ?? namespace;
}

/** Changes the objects. `saved` is the kinds that a snapshot's header describes. */
export function defaultNamespaces(
  objects: RawObject[],
  namespace: string,
  saved: Resource[],
): void {
  const typed = objects.filter((each) => textAt(each, 'apiVersion') && !isReading(each));
  const definitions = typed.filter(isDefinition);
  const known = [...saved, ...kindsIn(typed.filter(isBinding), definitions)];

  const scopeOf = (object: RawObject): Scope => {
    const resource = known.find((each) => isOfKind(object, each));
    const isCertain =
      resource !== undefined ||
      isBuiltIn(object) ||
      groupOf(object.apiVersion).endsWith('.karmada.io') ||
      definitions.some((each) => defines(each, object));
    const { namespaced } = resource ?? describeKind(object, definitions);
    return { isNamespaced: namespaced, isCertain, isBinding: isBinding(object) };
  };
  const scopes = new Map<string, Scope>();

  for (const run of runsOf(typed, isSameType)) {
    const [first] = run;
    const key = `${first.apiVersion} ${first.kind}`;
    const scope = scopes.get(key) ?? scopeOf(first);
    scopes.set(key, scope);
    for (const object of run) defaultNamespace(object, scope, namespace);
  }
}
