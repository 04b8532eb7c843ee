// Gives each object of a file the namespace that `kubectl apply` would give it.
import { fieldAt, isObject, textAt } from '../../../base/json.ts';
import { defines, isBuiltIn, isDefinition, isOfKind } from '../../../kube/kinds.ts';
import { groupOf, type RawObject, type Resource } from '../../../kube/objects.ts';
import { CLUSTER_RESOURCE_BINDINGS, RESOURCE_BINDINGS } from '../../api/resources.ts';
import { FROM_CLUSTER, SAVED_FAILURES } from './format.ts';
import { describeKind, kindsIn } from './kinds.ts';

const isBinding = (object: RawObject) =>
  isOfKind(object, RESOURCE_BINDINGS) || isOfKind(object, CLUSTER_RESOURCE_BINDINGS);

/** A member's failure or metric value that names no namespace holds for all of them. */
function isReading({ kind, metadata }: RawObject): boolean {
  const isFromMember = textAt(metadata, 'annotations', FROM_CLUSTER) !== undefined;
  return isFromMember && (kind === SAVED_FAILURES.kind || !metadata.name);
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

  const scopeOf = (object: RawObject) => {
    const resource = known.find((each) => isOfKind(object, each));
    const isCertain =
      resource !== undefined ||
      isBuiltIn(object) ||
      groupOf(object.apiVersion).endsWith('.karmada.io') ||
      definitions.some((each) => defines(each, object));
    return { isCertain, isNamespaced: (resource ?? describeKind(object, definitions)).namespaced };
  };
  const scopes = new Map<string, ReturnType<typeof scopeOf>>();

  for (const object of typed) {
    const { apiVersion, kind, metadata } = object;
    const scope = scopes.get(`${apiVersion} ${kind}`) ?? scopeOf(object);
    scopes.set(`${apiVersion} ${kind}`, scope);
    if (!scope.isNamespaced) {
      if (scope.isCertain) delete metadata.namespace;
      continue;
    }
    // What has a UID came from a server, which would have given it a namespace if it took one.
    if (!scope.isCertain && metadata.uid) continue;
    if ((metadata.namespace ?? '') === '') metadata.namespace = namespace;
    const workload = isBinding(object) && fieldAt(object, 'spec', 'resource');
    if (workload && isObject(workload)) workload.namespace ||= metadata.namespace ?? namespace;
  }
}
