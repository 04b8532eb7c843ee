// `why` for one workload: the verdict and its problems, the claim, the overrides, and the placement.
import { groupBy } from '../base/collections.ts';
import { listed } from '../base/text.ts';
import { explainClaim, type PolicyVerdict } from '../diagnosis/explain-claim.ts';
import type { WorkloadStatus } from '../diagnosis/diagnose.ts';
import type { DiagnosisContext } from '../diagnosis/facts.ts';
import { changedPaths } from '../diagnosis/freshness.ts';
import { isDivided } from '../karmada/api/binding.ts';
import type { Observation } from '../moves/observation.ts';
import { describeRule, OverrideFailure } from '../propagation/overrides/apply.ts';
import { builtInRulesFor } from '../propagation/rules/built-in.ts';
import { indent, line, toned, type Line } from '../terminal/lines.ts';
import { problemLines, verdictLine } from './status/verdict.ts';
import { placementLines, section, whyView } from './why.ts';

const ROLE_MARKS: Record<PolicyVerdict['role'], ReturnType<typeof toned>> = {
  holder: toned('good', '✓ '),
  loser: toned('muted', '· '),
  miss: toned('bad', '✗ '),
};

/** Clusters that get the same rules are shown together. */
function overrideLines({ clusters, facts }: WorkloadStatus): Line[] {
  const described = clusters
    .filter(({ isLeaving }) => !isLeaving)
    .map(({ name, rules, problems }) => {
      const failure = facts.renderings?.get(name);
      const hasFailed =
        failure instanceof OverrideFailure &&
        problems.some(({ reason }) => reason === 'OverrideFailed');
      const applied = rules.map(
        (rule) =>
          `${describeRule(rule)} changes ${listed(changedPaths(rule.before, rule.after)) || 'nothing'}`,
      );
      return { name, hasFailed, texts: hasFailed ? [failure.message] : applied };
    });
  if (described.every(({ texts }) => texts.length === 0)) return [];
  return [...groupBy(described, ({ texts }) => texts.join()).values()].flatMap((group) => {
    const [{ texts, hasFailed }] = group;
    const mark = hasFailed ? ROLE_MARKS.miss : ROLE_MARKS.holder;
    const names = listed(group.map(({ name }) => name));
    return [
      line(`${names}:`, texts.length === 0 && ' none'),
      ...indent(texts.map((text) => line(mark, text))),
    ];
  });
}

/** With a rule to count replicas and none to revise them, each share is the whole. */
function unrevisedShares({ facts, clusters }: WorkloadStatus): string[] {
  const { binding, template } = facts;
  const isUnrevised = clusters.some(
    ({ rendering }) => rendering?.revised === template && !rendering.guess,
  );
  const isShared = binding && isDivided(binding) && clusters.length > 1;
  return isShared && isUnrevised && !builtInRulesFor(template).revise
    ? [
        `replicaScheduling: ${template.kind} has no replicaRevision rule, so each cluster gets all of its replicas`,
      ]
    : [];
}

/** There is no observation of a template that has no binding. */
export function whyPage(
  status: WorkloadStatus,
  context: DiagnosisContext,
  observation?: Observation,
): Line[] {
  const view = observation && whyView(observation, status.facts.template);
  const claim = explainClaim(status, context).map(({ role, text }) => line(ROLE_MARKS[role], text));
  return [
    verdictLine(status),
    ...indent(problemLines(status.problems)),
    ...section('Claim', claim),
    ...section('Overrides', overrideLines(status)),
    ...(view
      ? placementLines({
          ...view,
          ineffectiveSettings: [...view.ineffectiveSettings, ...unrevisedShares(status)],
        })
      : []),
  ];
}
