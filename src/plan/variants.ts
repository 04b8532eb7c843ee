// The other ways in which a change could go. What they alter is not exact, and their dangers count.
import { isSameJson } from '../base/json.ts';
import { listed } from '../base/text.ts';
import { describeWorkload } from '../karmada/api/binding.ts';
import { describePlacement, isSamePlacement } from '../karmada/api/targets.ts';
import { isDefinition } from '../kube/kinds.ts';
import { possibleReleases } from '../propagation/possible-releases.ts';
import { changesObject, OTHER_NEW_UID, type Edit } from './change/edit.ts';
import type { DangerReason } from './findings/finding.ts';
import { orphansOf, type TemplateOutcome } from './outcome.ts';
import type { Replay, ReplayOptions } from './replay/replay.ts';

export interface Variant {
  steps: Edit[][];
  setting?: Partial<ReplayOptions>;
  /** Begins a danger's message, or an uncertainty. */
  condition: string;
  hint?: string;
  /** Those of its dangers that are reported. All, if absent. */
  dangers?: DangerReason[];
}

const LOSSES: DangerReason[] = ['DeletesData', 'NowhereToRun'];

/** A server takes no object before its CRD, and the plan marks what hangs on the CRD's arrival. */
function definitionsAmong(edits: Edit[]): Edit[] {
  const definitions = edits.filter(
    ({ object, action }) => isDefinition(object) && action !== 'delete',
  );
  const placesOne = (edit: Edit) =>
    edit.role === 'policy' && edit.after?.spec.resourceSelectors?.some(isDefinition);
  return definitions.length > 0 ? [...definitions, ...edits.filter(placesOne)] : [];
}

/** Forwards and backwards, each pair of objects comes in both orders. */
function races(edits: Edit[]): Variant[] {
  const effective = edits.filter(({ action, role }) => action !== 'none' && role !== 'other');
  if (effective.length < 2 || !effective.some(changesObject)) return [];
  const first = definitionsAmong(effective);
  const steps = effective.filter((edit) => !first.includes(edit)).map((edit) => [edit]);
  const hint =
    'objects that are applied together race, whatever their order; apply them in steps, and plan each';
  return [
    {
      steps: [first, ...steps],
      condition: 'if Karmada sees the objects one by one, in the order given',
      hint,
      dangers: LOSSES,
    },
    {
      steps: [first, ...steps.toReversed()],
      condition: 'if Karmada sees the objects in another order',
      hint,
      dangers: LOSSES,
    },
  ];
}

function schedulerFirst(edits: Edit[]): Variant {
  return {
    steps: [edits],
    setting: { schedulesFirst: true },
    condition: 'if the scheduler moves it before its old clusters get the edit',
    hint: 'change what is kept first, and move it in a second step',
    dangers: LOSSES,
  };
}

function otherUid(edits: Edit[]): Variant[] {
  if (!edits.some(({ role, action }) => role === 'template' && action === 'create')) return [];
  const condition = 'if the UID that a new object gets breaks a tie the other way';
  return [{ steps: [edits], setting: { uid: OTHER_NEW_UID }, condition, dangers: [] }];
}

function otherTools(edits: Edit[]): Variant[] {
  if (!edits.some(({ replacement }) => replacement)) return [];
  return [
    {
      steps: [edits.map((edit) => edit.replacement ?? edit)],
      condition: 'if Helm or server-side apply removes the fields that the manifest leaves out',
      hint: 'the live object has no last-applied annotation, so kubectl apply would keep them',
    },
  ];
}

function lazyLanding(edits: Edit[]): Variant {
  return {
    steps: [edits],
    setting: { landsLazyEdits: true },
    condition: 'when the Lazy edit lands',
  };
}

function otherReleases(edits: Edit[], { model }: ReplayOptions): Variant[] {
  const [, ...others] = possibleReleases(model.karmadaVersion);
  return others.map(({ name, release }) => ({
    steps: [edits],
    setting: { release },
    condition: `if Karmada is ${name}`,
    hint: '--karmada-version states the release and its patch',
  }));
}

export function variantsOf(edits: Edit[], planned: Replay): Variant[] {
  const waits = [...planned.traces.values()].some(({ isWaiting }) => isWaiting);
  return [
    ...(waits ? [lazyLanding(edits)] : []),
    ...(planned.racesScheduler ? [schedulerFirst(edits)] : []),
    ...races(edits),
    ...otherUid(edits),
    ...otherTools(edits),
    ...otherReleases(edits, planned.setting),
  ];
}

/** How a template ends in a variant, where that is not how it ends in the plan. */
export function describeAlternative(planned: TemplateOutcome, other: TemplateOutcome): string {
  const { after: policy } = other.policy;
  if (!isSameJson(planned.policy.after, policy)) {
    return policy ? `${describeWorkload(policy)} claims it` : 'no policy claims it';
  }
  if (!isSamePlacement(planned.after, other.after)) {
    return other.after.length > 0
      ? `it goes to ${describePlacement(other.after)}`
      : 'it runs nowhere';
  }
  const [left, otherwise] = [orphansOf(planned), orphansOf(other)];
  if (left.length > otherwise.length) return `it is deleted from ${listed(left)}`;
  if (left.length < otherwise.length) return `it is left on ${listed(otherwise)}, unmanaged`;
  return other.unschedulable && !planned.unschedulable
    ? 'it cannot be scheduled'
    : 'members get other manifests';
}
