// Turns a manifest into an edit: merges it with the live object, and refuses it where Karmada would.
import { Failure, type Warn } from '../../base/errors.ts';
import {
  fieldAt,
  isSameJson,
  listAt,
  mapAt,
  textAt,
  withField,
  type Json,
  type JsonObject,
} from '../../base/json.ts';
import { readCustomization, readStoredCustomization } from '../../interpreter/customization.ts';
import { clusterSchema } from '../../karmada/api/cluster.ts';
import { overridePolicySchema, policySchema } from '../../karmada/api/policy.ts';
import type { Release } from '../../karmada/api/releases.ts';
import { describeRelease, releasesOf, type KarmadaVersion } from '../../karmada/api/version.ts';
import { applyManifest, lastAppliedOf, withoutLastApplied } from '../../kube/apply/apply.ts';
import { changedImmutableField } from '../../kube/apply/immutable.ts';
import { apiVersionOf, type RawObject } from '../../kube/objects.ts';
import { validate, ValidationFailure, type Schema } from '../../kube/schema.ts';
import { hasHiddenValues } from '../../kube/secrets.ts';
import { clusterViolations } from '../../propagation/admission/cluster.ts';
import { defaultedOverridePolicy, defaultedPolicy } from '../../propagation/admission/defaults.ts';
import { overridePolicyViolations } from '../../propagation/admission/override-policy.ts';
import { policyViolations } from '../../propagation/admission/policy.ts';
import {
  incompleteness,
  metadataViolations,
  templateViolations,
} from '../../propagation/admission/template.ts';
import type { Violation } from '../../propagation/admission/violation.ts';
import type { PropagationState } from '../../propagation/state/state.ts';
import { referenceTo } from '../../propagation/templates.ts';
import { NEW_UID, roleOf, UNKNOWN_VALUES, type Edit, type StoredObject } from './edit.ts';
import { asIfWritten } from './last-applied.ts';
import { withKnownFields } from './unknown-fields.ts';
import { refusalOf, type ChangeObject } from './written.ts';

export interface Admission {
  state: PropagationState;
  karmadaVersion: KarmadaVersion;
  live: RawObject | undefined;
  /** Set if a snapshot has left out the live object's last-applied annotation. */
  isAbridged: boolean;
  /** The OpenAPI schema of a custom resource. */
  schema?: Json;
  /** Whether an unknown field is only a warning. */
  isLenient: boolean;
  warn: Warn;
}

function refuseAny(written: ChangeObject, [violation]: Violation[]): void {
  if (violation) throw refusalOf(written, violation);
}

/** Refuses it if any release that the control plane may run would. */
function refuseOnAnyRelease(
  written: ChangeObject,
  { karmadaVersion }: Admission,
  violationsOn: (release: Release) => Violation[],
): void {
  const releases = releasesOf(karmadaVersion);
  const [violation] = releases.flatMap(violationsOn);
  if (!violation) return;
  const accepting = releases.find((release) => violationsOn(release).length === 0);
  const hint = accepting
    ? `${describeRelease(accepting)} accepts it; --karmada-version states the release`
    : violation.hint;
  throw refusalOf(written, { ...violation, hint });
}

function parsed<T>(schema: Schema<T>, object: RawObject, written: ChangeObject): T {
  const result = validate(schema, object);
  if (result instanceof ValidationFailure) throw refusalOf(written, result);
  return result;
}

function storedTemplate(
  merged: RawObject,
  written: ChangeObject,
  admission: Admission,
): StoredObject {
  const { live, state } = admission;
  const isWhole = !state.standIns.has(written.id);
  if (isWhole) refuseAny(written, incompleteness(merged));
  const isComparable = live && isWhole && !hasHiddenValues(live);
  const path = isComparable && changedImmutableField(merged, live, merged);
  if (path) {
    throw refusalOf(written, {
      path,
      problem: 'cannot be changed',
      hint: 'delete the object first, or give it a new name',
    });
  }
  if (merged === live) return { role: 'template', after: live };
  const { uid = NEW_UID, resourceVersion = '' } = live?.metadata ?? {};
  const metadata = { ...mapAt(merged, 'metadata'), uid, resourceVersion: `${resourceVersion}+` };
  return { role: 'template', after: withField(merged, ['metadata'], metadata) as RawObject };
}

function stored(merged: RawObject, written: ChangeObject, admission: Admission): StoredObject {
  const role = roleOf(merged);
  switch (role) {
    case 'policy': {
      const after = defaultedPolicy(parsed(policySchema, merged, written));
      const before = admission.live && admission.state.policies.get(written.id);
      refuseOnAnyRelease(written, admission, (release) => policyViolations(after, before, release));
      return { role, after };
    }
    case 'override': {
      const after = defaultedOverridePolicy(parsed(overridePolicySchema, merged, written));
      refuseOnAnyRelease(written, admission, (release) => overridePolicyViolations(after, release));
      return { role, after };
    }
    case 'cluster': {
      // A status that is written for a new Cluster says what it will report.
      const status = admission.live ? merged.status : written.object.status;
      const after = parsed(
        clusterSchema,
        withField(merged, ['status'], status) as RawObject,
        written,
      );
      refuseAny(written, clusterViolations(merged));
      return { role, after };
    }
    case 'customization':
      return { role, after: mergedCustomization(merged, written, admission) };
    case 'template':
      return storedTemplate(merged, written, admission);
    case 'other':
      return { role, after: merged };
  }
}

/** A script from the file keeps its lines there, for errors. */
function mergedCustomization(
  merged: RawObject,
  { manifest, object }: ChangeObject,
  { warn }: Admission,
) {
  const own = readCustomization(manifest, warn);
  const whole = readStoredCustomization(object.metadata.name, merged, () => {});
  return { ...whole, location: own.location, scripts: new Map([...whole.scripts, ...own.scripts]) };
}

function actionOf(
  result: StoredObject,
  merged: RawObject,
  id: string,
  { live, state }: Admission,
): Edit['action'] {
  if (!live) return state.standIns.has(id) ? 'update' : 'create';
  if (merged === live) return 'none';
  const before = state.policies.get(id) ?? state.overrides.get(id);
  const [was, is] = [withoutLastApplied(live), withoutLastApplied(merged)];
  const isPolicy = result.role === 'policy' || result.role === 'override';
  const isSame = isPolicy
    ? isSameJson(before?.spec, result.after?.spec) && isSameJson(was.metadata, is.metadata)
    : isSameJson(was, is);
  return isSame ? 'touch' : 'update';
}

function uncertaintyOf(
  { object, resource }: ChangeObject,
  live: RawObject | undefined,
): string | undefined {
  if (object.apiVersion !== apiVersionOf(resource)) {
    return `Karmada sees it as ${apiVersionOf(resource)}, to which its fields are not converted here`;
  }
  if (live && hasHiddenValues(live)) return UNKNOWN_VALUES;
  const isExposed = ['NodePort', 'LoadBalancer'].includes(textAt(object, 'spec', 'type') ?? '');
  const lacksPort = listAt(object, 'spec', 'ports').some((port) => !fieldAt(port, 'nodePort'));
  const getsPorts = object.kind === 'Service' && isExposed && lacksPort && !live;
  return getsPorts
    ? 'the control plane picks its node ports, and each member must take those'
    : undefined;
}

function unlessRefused(edit: () => Edit): Edit | undefined {
  try {
    return edit();
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

/** Throws where the server or Karmada's webhook would refuse it. */
export function admit(written: ChangeObject, admission: Admission): Edit {
  const { id, resource } = written;
  const { live, schema, isAbridged, state } = admission;
  const role = roleOf(written.object);
  refuseAny(written, [
    ...metadataViolations(written.object),
    ...templateViolations(written.object),
  ]);

  const known = withKnownFields(written, admission);
  const object = withField(known, ['apiVersion'], apiVersionOf(resource)) as RawObject;
  const hasOwnDefaults = role === 'policy' || role === 'override';
  const editWith = (lastApplied?: JsonObject): Edit => {
    const merged = applyManifest(object, live, { schema, hasOwnDefaults, lastApplied });
    const result = stored(merged, written, admission);
    const action = actionOf(result, merged, id, admission);
    const edit = { ...result, id, object: referenceTo(object), action };
    if (role !== 'policy' || action !== 'touch' || !live) return edit;
    const isRecorded = isSameJson(lastAppliedOf(live)?.spec, lastAppliedOf(merged)?.spec);
    return { ...edit, storesNothing: isAbridged || isRecorded };
  };
  const standIn = role === 'template' ? state.standIns.get(id) : undefined;
  if (standIn) return { ...editWith(), action: 'update', uncertainty: standIn.reason };
  if (!live || lastAppliedOf(live)) {
    return { ...editWith(), uncertainty: uncertaintyOf(written, live) };
  }

  const replacement = unlessRefused(() => editWith(asIfWritten(live, object)));
  // Whatever the annotation held, the manifest is most likely the whole of it.
  if (isAbridged && replacement) return replacement;
  const edit = { ...editWith(), uncertainty: uncertaintyOf(written, live) };
  return isSameJson(edit.after, replacement?.after) ? edit : { ...edit, replacement };
}
