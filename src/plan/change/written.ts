// The objects of a change as their files have them, each in its namespace.
import { distance } from 'fastest-levenshtein';
import { describeLocation, Failure, type Location, type Warn } from '../../base/errors.ts';
import {
  describePath,
  fieldAt,
  isObject,
  listAt,
  textAt,
  withField,
  type Json,
  type Path,
} from '../../base/json.ts';
import { describeObject } from '../../karmada/api/policy.ts';
import * as resources from '../../karmada/api/resources.ts';
import type { Fleet } from '../../karmada/fleet/fleet.ts';
import { LiveFleet } from '../../karmada/fleet/live-fleet.ts';
import { describeKind } from '../../karmada/fleet/snapshot/kinds.ts';
import type { Manifest } from '../../kube/files/manifests.ts';
import { defines, isDefinition, POD_DEPENDENCY_TYPES, WORKLOAD_TYPES } from '../../kube/kinds.ts';
import { apiVersionOf, type RawObject, type Resource } from '../../kube/objects.ts';
import type { Violation } from '../../propagation/admission/violation.ts';
import { idOfObject, type ObjectId } from '../../propagation/object-map.ts';

const KARMADA_TYPES = [
  resources.POLICIES,
  resources.CLUSTER_POLICIES,
  resources.OVERRIDE_POLICIES,
  resources.CLUSTER_OVERRIDE_POLICIES,
  resources.CLUSTERS,
  resources.CUSTOMIZATIONS,
].map((resource) => ({ apiVersion: apiVersionOf(resource), kind: resource.kind }));

const USUAL_TYPES = [...WORKLOAD_TYPES, ...POD_DEPENDENCY_TYPES, ...KARMADA_TYPES];

/** No other kind of its group is this close to one of the usual kinds. */
const MAX_TYPOS = 2;

export interface ChangeObject {
  id: ObjectId;
  object: RawObject;
  resource: Resource;
  manifest: Manifest;
}

/** The line of a field or, where the file lacks it, of the nearest thing around it. */
export function locationOf({ value, source }: Manifest, path: Path = []): Location {
  let location = source.locate(value);
  let current: Json | undefined = value;
  for (const step of path) {
    const next: Json | undefined =
      typeof step === 'number' ? listAt(current)[step] : fieldAt(current, step);
    if (next === undefined) break;
    if (typeof step === 'string') location = source.locate(current, step);
    else if (isObject(next)) location = source.locate(next);
    current = next;
  }
  return location;
}

export function refusalOf(
  { object, manifest }: ChangeObject,
  { path, problem, hint }: Violation,
): Failure {
  const message = `${describeObject(object)} would be refused: ${describePath(path)} ${problem}`;
  return new Failure(message, { location: locationOf(manifest, path), hint });
}

export function asObject(manifest: Manifest): RawObject {
  const { value } = manifest;
  const missing = [['apiVersion'], ['kind'], ['metadata', 'name']].find(
    (path) => !textAt(value, ...path),
  );
  if (!missing) return value as RawObject;
  const found = fieldAt(value, ...missing) ?? '';
  const message =
    found === ''
      ? `the object has no ${missing.join('.')}`
      : `${missing.join('.')} must be a string`;
  throw new Failure(message, { location: locationOf(manifest, missing) });
}

/** A snapshot does not know every kind, and takes a misspelt one for a new one. */
function refuseMisspeltKind(manifest: Manifest, { apiVersion, kind }: RawObject): void {
  const meant = USUAL_TYPES.filter((usual) => usual.apiVersion === apiVersion).find(
    (usual) => distance(usual.kind.toLowerCase(), kind.toLowerCase()) <= MAX_TYPOS,
  );
  if (!meant || meant.kind === kind) return;
  throw new Failure(`there is no kind ${kind} in ${apiVersion}`, {
    location: locationOf(manifest, ['kind']),
    hint: `did you mean ${meant.kind}?`,
  });
}

async function resourceOf(
  manifest: Manifest,
  fleet: Fleet,
  definitions: RawObject[],
): Promise<Resource> {
  const object = asObject(manifest);
  refuseMisspeltKind(manifest, object);
  if (definitions.some((each) => defines(each, object))) return describeKind(object, definitions);
  const resource = await fleet.resourceFor(object);
  if (resource && (!(fleet instanceof LiveFleet) || (await fleet.serves(object)))) return resource;
  throw new Failure(`the server has no kind ${object.kind} in ${object.apiVersion}`, {
    location: locationOf(manifest, [resource ? 'apiVersion' : 'kind']),
    hint: resource
      ? `it has ${apiVersionOf(resource)}`
      : 'if it is a custom resource, pass its CRD with -f too',
  });
}

export interface ResolveOptions {
  fleet: Fleet;
  /** That of `-n`, with which a manifest must agree. */
  namespace?: string;
}

export async function resolveManifests(
  manifests: Manifest[],
  { fleet, namespace }: ResolveOptions,
): Promise<ChangeObject[]> {
  const definitions = manifests.map(asObject).filter(isDefinition);
  const placed: ChangeObject[] = [];
  for (const manifest of manifests) {
    const resource = await resourceOf(manifest, fleet, definitions);
    const own = fieldAt(manifest.value, 'metadata', 'namespace') ?? '';
    const location = locationOf(manifest, ['metadata', 'namespace']);
    if (typeof own !== 'string') {
      throw new Failure('metadata.namespace must be a string', { location });
    }
    if (resource.namespaced && own && namespace && own !== namespace) {
      throw new Failure(`the namespace ${own} is not that of -n, ${namespace}`, {
        location,
        hint: 'kubectl refuses that too; leave out -n',
      });
    }
    const scope = resource.namespaced ? own || fleet.namespace : undefined;
    const object = withField(asObject(manifest), ['metadata', 'namespace'], scope) as RawObject;
    placed.push({ id: idOfObject(object), object, resource, manifest });
  }
  return placed;
}

/** Of an object that is applied twice, the last stands, as with kubectl. */
export function distinct(
  applied: ChangeObject[],
  deleted: ChangeObject[],
  warn: Warn,
): [ChangeObject[], ChangeObject[]] {
  const toApply = new Map<ObjectId, ChangeObject>();
  for (const written of applied) {
    const earlier = toApply.get(written.id);
    if (earlier) {
      const places = [earlier, written].map(({ manifest }) =>
        describeLocation(locationOf(manifest)),
      );
      warn(
        `${describeObject(written.object)} is given twice (${places.join(', ')}), and the last counts`,
      );
    }
    toApply.set(written.id, written);
  }
  const both = deleted.find(({ id }) => toApply.has(id));
  if (both) {
    const message = `${describeObject(both.object)} is both applied and deleted`;
    throw new Failure(message, {
      location: locationOf(both.manifest),
      hint: 'plan the two steps apart',
    });
  }
  return [[...toApply.values()], [...new Map(deleted.map((each) => [each.id, each])).values()]];
}
