// Compares what each stage should have made of a template with what is there.
import { compareText } from '../base/text.ts';
import { policyOf, type PolicyReference, type Workload } from '../karmada/api/binding.ts';
import { workTargetsOf } from '../propagation/attach.ts';
import { claimOn } from '../propagation/claim.ts';
import type { ObjectId } from '../propagation/object-map.ts';
import { referenceTo } from '../propagation/templates.ts';
import { claimProblems } from './claim-link.ts';
import { clusterStatus, leavingStatus, type ClusterStatus } from './cluster-link.ts';
import { totalCounts, type Counts } from './counts.ts';
import { dependenciesOf, type DependencyStatus } from './dependency-link.ts';
import { factsOf, type TemplateFacts, type DiagnosisContext } from './facts.ts';
import { inOrder, severityOf, stateOf, STATES, type Problem, type State } from './problem.ts';
import { renamingProblem, withoutItsReport } from './renamed.ts';
import { scheduleProblems } from './schedule-link.ts';

export interface WorkloadStatus extends Counts {
  workload: Workload;
  state: State;
  policy?: PolicyReference;
  /** The worst first. */
  clusters: ClusterStatus[];
  problems: Problem[];
  dependencies: DependencyStatus[];
  facts: TemplateFacts;
}

function clustersOf(facts: TemplateFacts, context: DiagnosisContext): ClusterStatus[] {
  const { binding, works, terminating } = facts;
  if (!binding) return [];
  const bound = { ...facts, binding };
  const targets = workTargetsOf(binding);
  // Without the Works, a report shows where there is one. An eviction's task can outlast its Work.
  const reporting = (binding.status?.aggregatedStatus ?? []).map(({ clusterName }) => clusterName);
  const holding = new Set(works ? [...works.keys(), ...terminating.keys()] : reporting);
  for (const { name } of targets) holding.delete(name);
  return [
    ...targets.map((target) => clusterStatus(bound, target, context)),
    ...Array.from(holding, (cluster) => leavingStatus(bound, cluster, context)),
  ].sort((a, b) => severityOf(a.state) - severityOf(b.state) || compareText(a.name, b.name));
}

/** That a Work is behind says nothing new, once an earlier link is known to be broken. */
const followsFromEarlierLink = ({ reason, link }: Problem) =>
  reason === 'Behind' && link === 'render';

function diagnose(facts: TemplateFacts, context: DiagnosisContext): WorkloadStatus {
  const { template, binding } = facts;
  const reported = clustersOf(facts, context);
  const renaming = renamingProblem(facts, reported);
  const clusters = renaming ? reported.map(withoutItsReport) : reported;
  const upstream = [
    ...claimProblems(facts, context),
    ...(binding ? scheduleProblems(binding, context.clusterState) : []),
    ...(renaming ? [renaming] : []),
  ];
  const dependencies = context.knowsAllBindings ? dependenciesOf(facts, context.state) : [];
  const isBrokenEarlier = upstream.some(({ state }) => state !== undefined);
  const problems = inOrder([
    ...upstream,
    ...clusters
      .flatMap((each) => each.problems)
      .filter((each) => !isBrokenEarlier || !followsFromEarlierLink(each)),
    ...dependencies.flatMap((each) => each.problem ?? []),
  ]);
  const targets = clusters.filter(({ isLeaving }) => !isLeaving);
  const hasEnded = targets.length > 0 && targets.every(({ state }) => state === 'Complete');
  return {
    workload: referenceTo(template),
    state: stateOf(problems, hasEnded),
    ...totalCounts(facts, targets),
    policy: claimOn(template) ?? (binding && policyOf(binding)),
    clusters,
    problems,
    dependencies,
    facts,
  };
}

const mismatchesOf = ({ problems }: WorkloadStatus) =>
  problems.filter(({ link }) => link === 'binding' || link === 'render').length;

/** Undefined if there is no such template. Of the possible releases, the one that explains most counts. */
export async function diagnoseOne(
  id: ObjectId,
  context: DiagnosisContext,
): Promise<WorkloadStatus | undefined> {
  const template = context.state.templates.get(id);
  if (!template) return undefined;
  let best: WorkloadStatus | undefined;
  for (const interpreter of context.interpreters) {
    const status = diagnose(await factsOf(id, template, context, interpreter), context);
    if (!best || mismatchesOf(status) < mismatchesOf(best)) best = status;
    if (mismatchesOf(best) === 0) break;
  }
  return best;
}

/** Its state on one member, with the problems that it has on all of them alike. */
export function stateOn({ clusters, problems, state }: WorkloadStatus, cluster?: string): State {
  const own = clusters.find(({ name }) => name === cluster);
  if (!own) return state;
  const shared = problems.flatMap((each) => (each.cluster === undefined && each.state) || []);
  return STATES.find((each) => each === own.state || shared.includes(each)) ?? state;
}

export function byUrgency(a: WorkloadStatus, b: WorkloadStatus): number {
  const rank = ({ state, problems }: WorkloadStatus) =>
    Math.min(severityOf(state), severityOf('Complete')) * 2 + Number(problems.length === 0);
  return rank(a) - rank(b) || compareText(a.facts.id, b.facts.id);
}
