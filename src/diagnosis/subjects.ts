// Which templates a status is about.
import { Failure } from '../base/errors.ts';
import { listAt, textAt } from '../base/json.ts';
import { describeWorkload, type Workload } from '../karmada/api/binding.ts';
import type { OverridePolicy, Policy } from '../karmada/api/policy.ts';
import {
  groupKindOf,
  isDefinition,
  isNamespace,
  typeOf,
  WORKLOAD_TYPES,
  type ObjectType,
} from '../kube/kinds.ts';
import { workTargetsOf } from '../propagation/attach.ts';
import { isClaimed, isClaimedBy } from '../propagation/claim.ts';
import { idOf, idOfObject, type ObjectId } from '../propagation/object-map.ts';
import { selects } from '../propagation/selectors.ts';
import type { StateReader } from '../propagation/state/reader.ts';
import type { Scope } from '../propagation/state/scope.ts';
import {
  hasChosenPolicy,
  isChosen,
  missingNames,
  namedIds,
  requireLabels,
  scopeOfChoice,
  type ResolvedSelection,
} from '../propagation/state/select.ts';
import type { PropagationState } from '../propagation/state/state.ts';
import { isReservedNamespace, isTemplateKind, type Template } from '../propagation/templates.ts';

/** Workloads as a command line chooses them, or the objects of some manifests. */
export type Subjects = ResolvedSelection | { objects: Workload[] };

const isPolicy = ({ kind }: ObjectType) => /^(Cluster)?(Propagation|Override)Policy$/.test(kind);

const USUAL_KINDS = WORKLOAD_TYPES.map(groupKindOf);
const IN_EVERY_CLUSTER = [
  'ConfigMap/kube-root-ca.crt',
  'ServiceAccount/default',
  'Service/kubernetes',
];
const BOOKKEEPING_SECRETS = ['helm.sh/release.v1', 'kubernetes.io/service-account-token'];

const SYSTEM_LABELS = [
  'kubernetes.io/bootstrapping',
  'karmada.io/bootstrapping',
  'karmada.io/system',
];
const KARMADAS_GROUPS = /(^|\.)karmada\.io$|^multicluster\.x-k8s\.io$/;

/** What Kubernetes, Karmada or a tool has made for itself, which nobody expects to be propagated. */
function isMachineMade(template: Template): boolean {
  const { name, namespace, labels } = template.metadata;
  return (
    isReservedNamespace(namespace) ||
    IN_EVERY_CLUSTER.includes(`${template.kind}/${name}`) ||
    BOOKKEEPING_SECRETS.includes(textAt(template, 'type') ?? '') ||
    SYSTEM_LABELS.some((key) => labels?.[key] !== undefined) ||
    (namespace === undefined && /^system[:-]/.test(name)) ||
    (isDefinition(template) && KARMADAS_GROUPS.test(textAt(template, 'spec', 'group') ?? '')) ||
    listAt(template, 'metadata', 'ownerReferences').length > 0
  );
}

/** A Namespace has no binding, unless a policy selects it. */
function hasStatus(template: Template, { policies }: PropagationState): boolean {
  return (
    isTemplateKind(template) &&
    (!isNamespace(template) || policies.values('').some((each) => selects(each, template)))
  );
}

/** All that has a binding in use, and what lacks one although it looks as if it should have one. */
function chosenInBulk(choice: ResolvedSelection, state: PropagationState): ObjectId[] {
  const selectedKinds = new Map<string | undefined, Set<string>>();
  const isExpected = (template: Template) => {
    const { namespace } = template.metadata;
    const selectors = () =>
      state.policies.reaching(namespace).flatMap(({ spec }) => spec.resourceSelectors ?? []);
    const kinds =
      selectedKinds.get(namespace) ?? new Set([...USUAL_KINDS, ...selectors().map(groupKindOf)]);
    selectedKinds.set(namespace, kinds);
    return (
      (choice.kinds.length > 0 || kinds.has(groupKindOf(template))) && !isMachineMade(template)
    );
  };
  return state.templates.entries().flatMap(([id, template]) => {
    const binding = state.bindings.get(id);
    const isBound =
      binding !== undefined &&
      (isClaimed(binding) ||
        workTargetsOf(binding).length > 0 ||
        Boolean(state.works.get(id)?.size));
    return isChosen(template, choice) &&
      hasStatus(template, state) &&
      (isBound || isExpected(template))
      ? [id]
      : [];
  });
}

/** The templates among some objects, and those that the policies among them hold or select. */
function chosenByObjects(objects: readonly Workload[], state: PropagationState): ObjectId[] {
  const ids = objects.flatMap((object) => {
    const id = idOf(object);
    const [policy, override, template] = [
      state.policies.get(id),
      state.overrides.get(id),
      state.templates.get(id),
    ];
    const candidates = policy || override ? state.templates.values(object.namespace) : [];
    const reached = candidates.filter((each) =>
      policy
        ? selects(policy, each) || isClaimedBy(each, policy)
        : override && selects(override, each) && state.bindings.get(idOfObject(each)),
    );
    return [...reached, ...(template ? [template] : [])]
      .filter((each) => hasStatus(each, state))
      .map(idOfObject);
  });
  return [...new Set(ids)];
}

export const isInBulk = (subjects: Subjects): subjects is ResolvedSelection =>
  'named' in subjects && subjects.named.length === 0;

export function scopeOf(subjects: Subjects): Scope {
  if (!('objects' in subjects)) return scopeOfChoice(subjects);
  const isFleetWide = (object: Workload) => !object.namespace && isPolicy(object);
  return subjects.objects.some(isFleetWide)
    ? undefined
    : [...new Set(subjects.objects.map(({ namespace = '' }) => namespace))];
}

export function typesOf(
  subjects: Subjects,
  { bindings, policies, overrides }: PropagationState,
): ObjectType[] {
  if (!('objects' in subjects) && subjects.kinds.length > 0) return subjects.kinds.map(typeOf);
  const bound = bindings.values().map(({ spec }) => spec.resource);
  const selected = (all: (Policy | OverridePolicy | undefined)[]) =>
    all.flatMap((each) => each?.spec.resourceSelectors ?? []);
  if (!('objects' in subjects)) {
    return [
      ...WORKLOAD_TYPES,
      ...bound,
      ...selected([...policies.values(), ...overrides.values()]),
    ];
  }
  const given = subjects.objects.map(idOf).map((id) => policies.get(id) ?? overrides.get(id));
  return [...subjects.objects, ...selected(given), ...(given.some(Boolean) ? bound : [])];
}

export function choose(
  subjects: Subjects,
  reader: StateReader,
): { ids: ObjectId[]; missing: Failure[] } {
  const { state } = reader;
  if ('objects' in subjects) {
    const exists = (object: Workload) =>
      reader.stored.has(idOf(object)) || state.templates.get(idOf(object));
    const isChecked = (object: Workload) =>
      isPolicy(object) || (isTemplateKind(object) && !isNamespace(object));
    const missing = subjects.objects
      .filter((object) => isChecked(object) && !exists(object))
      .map(
        (object) =>
          new Failure(`there is no ${describeWorkload(object)}`, {
            hint: reader.gapIn(object)?.reason,
          }),
      );
    return { ids: chosenByObjects(subjects.objects, state), missing };
  }
  if (subjects.named.length > 0) {
    const ids = [...new Set(namedIds(subjects))].filter((id) => {
      const template = state.templates.get(id);
      return template && hasChosenPolicy(template, subjects);
    });
    return { ids, missing: missingNames(subjects, state, (kind) => reader.gapIn(kind)) };
  }
  const ids = chosenInBulk(subjects, state);
  const candidates = subjects.labels ? chosenInBulk({ ...subjects, labels: undefined }, state) : [];
  // Where only some labels are unknown, the note on what is left out says so.
  if (candidates.every((id) => state.standIns.get(id)?.hasLabels === false)) {
    requireLabels(subjects, candidates, reader);
  }
  return { ids, missing: [] };
}
