// The URL path of a request, and its description for errors.
import { Failure } from '../../base/errors.ts';
import { apiVersionOf, qualifiedPlural, type ObjectKey, type Resource } from '../objects.ts';

export function pathOf(
  resource: Resource,
  { namespace, name }: Partial<ObjectKey>,
  subresource?: string,
): string {
  const root = `/${resource.group === '' ? 'api' : 'apis'}/${apiVersionOf(resource)}`;
  const scope = resource.namespaced && namespace ? ['namespaces', segment(namespace)] : [];
  const object = name === undefined ? [] : [segment(name)];
  return [root, ...scope, resource.plural, ...object, ...(subresource ? [subresource] : [])].join(
    '/',
  );
}

export function segment(name: string): string {
  if (/^\.{0,2}$|[/%]/.test(name)) throw new Failure(`"${name}" is not a valid name`);
  return encodeURIComponent(name);
}

/** Words a request as RBAC would, for errors. */
export function describeAction(
  verb: string,
  resource: Resource,
  key: Partial<ObjectKey>,
  subresource?: string,
): string {
  const name = key.name === undefined ? '' : ` "${key.name}"`;
  const scope = resource.namespaced && key.namespace ? ` in namespace "${key.namespace}"` : '';
  return `${verb} ${qualifiedPlural(resource)}${subresource ? `/${subresource}` : ''}${name}${scope}`;
}
