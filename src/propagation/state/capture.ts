// What `snapshot --templates` adds to a snapshot: all that `plan`, `render` and `status` read.
import { groupBy } from '../../base/collections.ts';
import type { Warn } from '../../base/errors.ts';
import { isObject, listAt, mapAt, textAt, valuesAt, withField } from '../../base/json.ts';
import * as resources from '../../karmada/api/resources.ts';
import { isAppliedOverrides, templateNamespaceOf } from '../../karmada/api/work.ts';
import type { LiveFleet } from '../../karmada/fleet/live-fleet.ts';
import { withoutLastApplied } from '../../kube/apply/apply.ts';
import {
  groupKindOf,
  NAMESPACE_TYPE,
  POD_DEPENDENCY_TYPES,
  WORKLOAD_TYPES,
  type ObjectType,
} from '../../kube/kinds.ts';
import type { KubeObject, RawObject, Resource } from '../../kube/objects.ts';
import { HIDDEN, withoutSecretValues } from '../../kube/secrets.ts';
import { isReservedNamespace, isTemplateKind } from '../templates.ts';
import { Gap, listInScope } from './scope.ts';

export interface CapturedTemplates {
  objects: RawObject[];
  /** The kinds of which all objects are among them. */
  kinds: Resource[];
}

const KARMADA_KINDS = [
  resources.OVERRIDE_POLICIES,
  resources.CLUSTER_OVERRIDE_POLICIES,
  resources.INTERPRETER_WEBHOOKS,
];

/** A Work's annotations quote its overrides, values and all. Only that it has had some is kept. */
function savedWork(work: RawObject): RawObject {
  const manifests = listAt(work, 'spec', 'workload', 'manifests').filter(isObject);
  const hidden = manifests.map((each) => withoutSecretValues(each));
  const keys = Object.keys(work.metadata.annotations ?? {}).filter(isAppliedOverrides);
  const kept = keys.length > 0 ? Object.fromEntries(keys.map((key) => [key, HIDDEN])) : undefined;
  const bare = withField(work, ['metadata', 'annotations'], kept);
  return withField(bare, ['spec', 'workload', 'manifests'], hidden) as RawObject;
}

/** Only its rules are read, and its address may hold a token. */
function savedWebhooks(configuration: RawObject): RawObject {
  const { apiVersion, kind, metadata } = configuration;
  const webhooks = listAt(configuration, 'webhooks').map((each) => ({
    rules: listAt(each, 'rules'),
  }));
  return { apiVersion, kind, metadata: { name: metadata.name }, webhooks };
}

/** The paths at or under a Secret's values, and that of the whole object. */
const SECRET_VALUES = /^(\/(data|stringData)(\/|$)|$)/;

/** An override that writes into a Secret holds its values. */
function savedOverride(policy: RawObject): RawObject {
  const kinds = valuesAt(policy, 'spec.resourceSelectors.kind');
  if (kinds.length > 0 && !kinds.includes('Secret')) return policy;
  const copy = structuredClone(policy);
  const patches = ['spec', 'spec.overrideRules']
    .flatMap((rule) => valuesAt(copy, `${rule}.overriders.plaintext`))
    .filter(isObject)
    .filter((patch) => 'value' in patch && SECRET_VALUES.test(textAt(patch, 'path') ?? ''));
  if (patches.length === 0) return policy;
  for (const patch of patches) {
    const keys = Object.keys(mapAt(patch, 'value'));
    patch.value = keys.length > 0 ? Object.fromEntries(keys.map((key) => [key, HIDDEN])) : HIDDEN;
  }
  return withoutLastApplied(copy);
}

function saved(object: RawObject): RawObject {
  if (object.kind === resources.INTERPRETER_WEBHOOKS.kind) return savedWebhooks(object);
  return object.kind.endsWith('OverridePolicy')
    ? savedOverride(object)
    : withoutSecretValues(object);
}

/** The usual kinds, and every kind that a policy selects or a binding binds. */
function templateTypes(known: readonly KubeObject[]): ObjectType[] {
  const named = known
    .flatMap((object) =>
      ['spec.resource', 'spec.resourceSelectors'].flatMap((path) =>
        valuesAt(object as RawObject, path),
      ),
    )
    .map((each) => ({
      apiVersion: textAt(each, 'apiVersion') ?? '',
      kind: textAt(each, 'kind') ?? '',
    }));
  const all = [...WORKLOAD_TYPES, ...POD_DEPENDENCY_TYPES, NAMESPACE_TYPE, ...named];
  return Array.from(groupBy(all.filter(isTemplateKind), groupKindOf).values(), ([first]) => first);
}

/** `known` are the bindings and policies that the snapshot has already. */
export async function captureTemplates(
  fleet: LiveFleet,
  known: readonly KubeObject[],
  namespace: string | undefined,
  warn: Warn,
): Promise<CapturedTemplates> {
  const captured: CapturedTemplates = { objects: [], kinds: [] };
  const list = async (resource: Resource, scope?: string) => {
    const listed = await listInScope(fleet, resource, scope ? [scope] : undefined);
    if (listed instanceof Gap) warn(listed.reason);
    else captured.kinds.push(resource);
    return listed instanceof Gap ? [] : listed;
  };
  const own = (await Promise.all(KARMADA_KINDS.map((each) => list(each, namespace)))).flat();
  const types = templateTypes([...known, ...own]);
  const served = await Promise.all(types.map((type) => fleet.resourceFor(type)));
  const kinds = served
    .filter((each) => each !== undefined)
    .filter((each) => each.namespaced || !namespace);
  const templates = await Promise.all(kinds.map((each) => list(each, namespace)));
  const works = (await list(resources.WORKS)).filter(
    (work) => !namespace || templateNamespaceOf(work) === namespace,
  );
  const isReserved = ({ metadata }: KubeObject) => isReservedNamespace(metadata.namespace);
  captured.objects = [
    ...[...own, ...templates.flat().filter((each) => !isReserved(each))].map(saved),
    ...works.map(savedWork),
  ];
  return captured;
}
