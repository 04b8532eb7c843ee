// The references of a pod that do not need Karmada to send anything.
import { isObject, textAt, type Json, type JsonObject } from '../base/json.ts';

interface Reference {
  kind: string;
  name?: string;
}

/** The fields of a pod by which it refers to something that may be optional. */
const REFERRED_KINDS = new Map([
  ['configMap', 'ConfigMap'],
  ['configMapKeyRef', 'ConfigMap'],
  ['configMapRef', 'ConfigMap'],
  ['secret', 'Secret'],
  ['secretKeyRef', 'Secret'],
  ['secretRef', 'Secret'],
]);

export const isInEveryNamespace = ({ kind, name }: Reference) =>
  kind === 'ConfigMap' && name === 'kube-root-ca.crt';

function usesOf(reference: Reference, value: Json | undefined, field = ''): JsonObject[] {
  if (Array.isArray(value)) return value.flatMap((each) => usesOf(reference, each));
  if (!isObject(value)) return [];
  const name = textAt(value, 'name') ?? textAt(value, 'secretName');
  if (REFERRED_KINDS.get(field) === reference.kind && name === reference.name) return [value];
  return Object.entries(value).flatMap(([key, each]) => usesOf(reference, each, key));
}

/** Whether its pods start without it, which takes every use of it to be optional. */
export function isOptionalIn(manifest: JsonObject | undefined, reference: Reference): boolean {
  const uses = usesOf(reference, manifest?.spec);
  return uses.length > 0 && uses.every(({ optional }) => optional === true);
}
