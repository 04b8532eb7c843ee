// The manifests that cannot be rendered, that a member would refuse, or that run nothing.
import { describeFailure } from '../../base/errors.ts';
import { groupBy, oncePer } from '../../base/collections.ts';
import { describePath, textAt } from '../../base/json.ts';
import { listed } from '../../base/text.ts';
import { changedImmutableField } from '../../kube/apply/immutable.ts';
import type { RawObject } from '../../kube/objects.ts';
import { hasHiddenValues } from '../../kube/secrets.ts';
import { metadataViolations, templateViolations } from '../../propagation/admission/template.ts';
import { OverrideFailure } from '../../propagation/overrides/apply.ts';
import { isOverridden, replicasIn } from '../copies.ts';
import type { MemberOutcome, TemplateOutcome } from '../outcome.ts';
import { danger, type Danger } from './finding.ts';

const clustersOf = (members: { cluster: string }[]) =>
  listed(members.map(({ cluster }) => cluster));

function failedRenderings(outcome: TemplateOutcome): Danger[] {
  const failing = outcome.members.flatMap((member) =>
    member.failure ? { ...member, failure: member.failure } : [],
  );
  const groups = groupBy(failing, ({ failure, hasWork }) => `${hasWork} ${failure.message}`);
  return Array.from(groups.values(), (group) => {
    const [{ failure, hasWork }] = group;
    const fate = hasWork ? 'keep its old manifest' : 'not be created';
    const reason = failure instanceof OverrideFailure ? 'OverrideFailed' : 'RuleFailed';
    return danger(
      outcome,
      reason,
      ` would ${fate} on ${clustersOf(group)}: ${describeFailure(failure)}`,
    );
  });
}

/** The template has been checked already, and an override can write anything. */
function flawIn(manifest: RawObject): string | undefined {
  if (!textAt(manifest, 'metadata', 'name')) return 'metadata.name is missing';
  const content = hasHiddenValues(manifest) ? [] : templateViolations(manifest);
  const [violation] = [...metadataViolations(manifest), ...content];
  return violation && `${describePath(violation.path)} ${violation.problem}`;
}

function whyRefused(
  outcome: TemplateOutcome,
  { action, before, after }: MemberOutcome,
  flawOf: typeof flawIn | undefined,
) {
  if (!after || action === 'none') return undefined;
  const flaw = flawOf?.(after as RawObject);
  if (flaw) return `the manifest, since ${flaw}`;
  const isComparable = before && !hasHiddenValues(before);
  const path = isComparable && changedImmutableField(outcome.workload, before, after);
  return path ? `the update, since ${path.join('.')} cannot be changed` : undefined;
}

function refusedManifests(outcome: TemplateOutcome): Danger[] {
  const flawOf = isOverridden(outcome) ? oncePer(flawIn) : undefined;
  const refusals = outcome.members.flatMap((member) => {
    const cause = whyRefused(outcome, member, flawOf);
    return cause ? { cluster: member.cluster, cause } : [];
  });
  return Array.from(
    groupBy(refusals, ({ cause }) => cause),
    ([cause, group]) =>
      danger(outcome, 'CannotServe', `: ${clustersOf(group)} would refuse ${cause}`),
  );
}

/** Scaling the template itself to zero says what it does. */
function stoppedEverywhere(outcome: TemplateOutcome): Danger[] {
  const { members, bindings } = outcome;
  const held = members.filter(({ hasWork }) => hasWork);
  const stops = held.length > 0 && held.every(({ after }) => replicasIn(after) === 0);
  const ran = members.some(({ before }) => replicasIn(before));
  if (!stops || !ran || !bindings.after?.spec.replicas) return [];
  const problem = ` would run nowhere: an override sets its replicas to 0 on ${clustersOf(held)}`;
  return [danger(outcome, 'NowhereToRun', problem)];
}

export function manifestDangers(outcome: TemplateOutcome): Danger[] {
  return [
    ...stoppedEverywhere(outcome),
    ...failedRenderings(outcome),
    ...refusedManifests(outcome),
  ];
}
