// From a binding's target to a running copy: the Work, its applying, and the member's report.
import { Failure } from '../base/errors.ts';
import { textAt, valuesAt, type JsonObject } from '../base/json.ts';
import { count, listed } from '../base/text.ts';
import {
  isSuspendedOn,
  isWorkload,
  taskFor,
  workloadOf,
  type Binding,
  type Target,
} from '../karmada/api/binding.ts';
import { applyRefusalOf } from '../karmada/api/work.ts';
import { NO_WORKS } from '../karmada/fleet/works.ts';
import { groupKindOf } from '../kube/kinds.ts';
import { isDispatchingSuspended } from '../moves/holds.ts';
import { OverrideFailure, type AppliedRule } from '../propagation/overrides/apply.ts';
import type { Rendering } from '../propagation/render.ts';
import type { HeldWork } from '../propagation/state/state.ts';
import { apiName, servesKind } from '../scheduler/members.ts';
import { endedOn, failureIn } from '../status/completion.ts';
import { copyOn, describeCopy, firstLine, isDown, reportFrom, type Copy } from '../status/copy.ts';
import { asArguments, describeStaleReport, whyItStays } from '../status/down.ts';
import { countsOf, imagesIn } from './counts.ts';
import type { TemplateFacts, DiagnosisContext } from './facts.ts';
import {
  countIn,
  isReportOlder,
  isUnobserved,
  staleFields,
  wasEverOverridden,
} from './freshness.ts';
import { inOrder, problem, stateOf, type Problem, type State } from './problem.ts';
import { oldReplicasIn, rolloutStop } from './rollout.ts';

export interface ClusterStatus {
  name: string;
  state: State;
  desired: number;
  ready: number;
  applied: boolean;
  /** Whether all that runs there is of the latest change. */
  upToDate: boolean;
  /** Set for an old copy, on a cluster that is no longer a target. */
  isLeaving?: boolean;
  /** Set where the member is up, and Karmada has stopped writing what it reports. */
  isUnreported?: boolean;
  /** Those of its Work. */
  images: readonly string[];
  work?: HeldWork;
  /** What Karmada would render now. */
  rendering?: Rendering;
  rules: readonly AppliedRule[];
  problems: Problem[];
}

const NO_RULES: readonly AppliedRule[] = [];

type BoundFacts = TemplateFacts & { binding: Binding };

/** One copy, as every link sees it. */
interface Subject {
  facts: BoundFacts;
  context: DiagnosisContext;
  cluster: string;
  work: HeldWork | undefined;
  copy: Copy;
  /** The member's own status, as Karmada has collected it. */
  status: unknown;
}

function renderFailure({ facts, context, cluster, work }: Subject): Problem | undefined {
  const failure = facts.renderings?.get(cluster);
  if (!(failure instanceof Failure) || !context.renderInputs.clusters.has(cluster)) {
    return undefined;
  }
  const isOverride = failure instanceof OverrideFailure;
  if (isOverride && context.failedOverrides?.has(facts.id) === false) return undefined;
  const fate =
    (work ?? reportFrom(facts.binding, cluster)) ? 'keeps its old manifest' : 'gets nothing';
  const message = `${cluster} ${fate}: ${failure.message}`;
  if (!isOverride) {
    return problem('RuleFailed', 'render', message, '`interpret` runs that rule by itself');
  }
  const hint = 'fix that rule; `render -f` tries it out';
  return { ...problem('OverrideFailed', 'render', message, hint), gist: failure.message };
}

function staleWork(
  { facts, cluster, work }: Subject,
  rendering: Rendering | undefined,
): Problem | undefined {
  if (!facts.works) return undefined;
  if (!work) return problem('Behind', 'render', `${cluster} has no Work for it yet`);
  const fields = work.manifest ? staleFields(facts, work.manifest, rendering) : [];
  if (fields.length === 0) return undefined;
  const hint =
    "if that lasts, edit the workload: a change to a Cluster's labels, or to a rule, renders nothing";
  return problem(
    'Behind',
    'render',
    `${cluster} has an older manifest, which differs in ${listed(fields)}`,
    hint,
  );
}

function applyHint({ facts, context, cluster, status }: Subject): string {
  const { resource, conflictResolution } = facts.binding.spec;
  const api = apiName(resource.apiVersion, resource.kind);
  const member = context.clusterState?.members.get(cluster);
  if (member && !servesKind(member, resource)) {
    return `${cluster} does not serve ${api}; install or propagate its CRD there`;
  }
  // Only an object that Karmada manages has its status collected.
  const isManaged = status !== undefined;
  const isClaim = groupKindOf(resource) === 'PersistentVolumeClaim';
  if (isManaged && isClaim && textAt(facts.template, 'spec', 'storageClassName') === undefined) {
    return "name the member's default class in storageClassName, since Karmada's updates unset it";
  }
  const takeOver =
    !isManaged &&
    conflictResolution !== 'Overwrite' &&
    'fix what the member objects to; only if that is a name already taken there does conflictResolution: Overwrite help, by replacing that object';
  const hasNodePorts = valuesAt(facts.template, 'spec.ports.nodePort').length > 0;
  const ports =
    hasNodePorts &&
    'every member gets the same node ports, so for a clash choose another, or override it there';
  return (
    [ports, takeOver].filter(Boolean).join('; ') ||
    'fix the manifest, or the member; Karmada tries again by itself'
  );
}

/** The Work has the member's answer before the binding does. */
function applyFailure(subject: Subject): Problem | undefined {
  const { copy, work, cluster } = subject;
  const refusal = applyRefusalOf(work?.source);
  const error =
    textAt(refusal, 'message') ?? (copy.problem === 'ApplyFailed' ? copy.applyError : undefined);
  if (error === undefined) return undefined;
  const message = `${cluster} fails to apply it: ${firstLine(error)}`;
  return {
    ...problem('ApplyFailed', 'apply', message, applyHint(subject)),
    gist: firstLine(error),
  };
}

function heldWork(binding: Binding, cluster: string): Problem {
  if (isSuspendedOn(binding, cluster)) {
    return problem('Moving', 'apply', `${cluster} is held as it is, while replicas move`);
  }
  return problem(
    'Moving',
    'apply',
    `the Work for ${cluster} is still suspended, though its binding no longer asks for that`,
    'if that lasts, Karmada has missed it: any edit of the workload clears it, even `kubectl annotate`',
  );
}

/** It leaves the state alone only where the member is known to have the latest. */
function suspension(
  { facts, cluster, work, status }: Subject,
  isBehind: boolean,
): Problem | undefined {
  const { binding } = facts;
  if (!isDispatchingSuspended(binding, cluster)) {
    return work?.isSuspended ? heldWork(binding, cluster) : undefined;
  }
  const suspended = problem(
    'Suspended',
    'apply',
    `dispatching to ${cluster} is suspended`,
    "remove `suspension` from the policy's spec",
  );
  const isCurrent =
    !isBehind &&
    work &&
    !wasEverOverridden(work) &&
    countIn(status, 'resourceTemplateGeneration') !== undefined;
  return isCurrent ? { ...suspended, state: undefined } : suspended;
}

function olderReport({ facts, cluster, work, copy, status }: Subject): Problem | undefined {
  if (copy.problem === 'NotApplied') return problem('Behind', 'apply', describeCopy(copy));
  if (isReportOlder(facts, work, status)) {
    return problem('Behind', 'apply', `${cluster} still has an earlier version`);
  }
  // Where nothing writes a status, the template's version changes only with an edit.
  const { template, binding, isStandIn, works } = facts;
  const bound = binding.spec.resource.resourceVersion;
  const isUnbound =
    !works &&
    !isStandIn &&
    !template.status &&
    bound !== undefined &&
    bound !== template.metadata.resourceVersion;
  return isUnbound
    ? problem('Behind', 'apply', `its latest edit has not been sent to ${cluster} yet`)
    : undefined;
}

function health(
  { facts, cluster, work, copy, status }: Subject,
  hasEnded: boolean,
): Problem | undefined {
  const pods = `\`status ${asArguments(workloadOf(facts.binding))} --pods\` asks the member why`;
  const hint = copy.replicas || facts.template.kind === 'DaemonSet' ? pods : undefined;
  const failure = hasEnded && failureIn(status);
  if (failure) {
    return problem('JobFailed', 'health', `it has failed on ${cluster}: ${failure}`, hint);
  }
  if (hasEnded) return undefined;
  const outdated = oldReplicasIn(facts.template, copy, status, undefined);
  const old = oldReplicasIn(facts.template, copy, status, work && copy.replicas);
  const stillRuns = `${cluster} still runs ${count(old, 'old replica')}`;
  const stop =
    outdated > 0 &&
    !isUnobserved(status) &&
    rolloutStop(work?.manifest ?? facts.template, outdated);
  if (stop) return problem('Suspended', 'health', `${stillRuns}, since ${stop.cause}`, stop.hint);
  if (copy.problem === 'Unhealthy' && outdated > 0 && copy.ready >= (copy.replicas ?? 0)) {
    return problem('Unhealthy', 'health', `${stillRuns}, and the new ones are not all ready`, hint);
  }
  if (copy.problem === 'Unhealthy') {
    const gist = copy.replicas ? `${copy.ready} of ${copy.replicas} ready` : '';
    return { ...problem('Unhealthy', 'health', describeCopy(copy), hint), gist };
  }
  if (copy.problem) return problem('Behind', 'health', describeCopy(copy), hint);
  if (isUnobserved(status)) {
    return problem('Behind', 'health', `${cluster} has not acted on the latest version yet`);
  }
  return old > 0 ? problem('Behind', 'health', stillRuns, hint) : undefined;
}

function downProblem({ facts, context, cluster, copy }: Subject): Problem {
  const hint = whyItStays(facts.binding, cluster, context.clusterState?.members.get(cluster));
  const isEvictable = facts.binding.spec.clusters?.some(({ name }) => name === cluster);
  const message = `${describeCopy(copy)}, and ${describeStaleReport(copy)}`;
  return {
    ...problem('ClusterNotReady', 'apply', message, isEvictable ? hint : undefined),
    gist: describeStaleReport(copy),
  };
}

/** An override can change the share, and so can the member where replicas are retained. */
function replicasOf(
  { binding, template }: BoundFacts,
  target: Target,
  manifest: JsonObject | undefined,
) {
  if (!isWorkload(binding)) return undefined;
  const isRetained =
    template.metadata.labels?.['resourcetemplate.karmada.io/retain-replicas'] === 'true';
  const retained = isRetained
    ? countIn(reportFrom(binding, target.name)?.status, 'replicas')
    : undefined;
  const replicas = retained ?? countIn(manifest, 'spec', 'replicas') ?? target.replicas;
  return replicas && Math.max(replicas, 0);
}

export function clusterStatus(
  facts: BoundFacts,
  target: Target,
  context: DiagnosisContext,
): ClusterStatus {
  const { binding } = facts;
  const { name: cluster } = target;
  const work = facts.works?.get(cluster);
  const rendered = facts.renderings?.get(cluster);
  const rendering = rendered instanceof Failure || !context.knowsOverrides ? undefined : rendered;
  const replicas = replicasOf(
    facts,
    target,
    (rendering?.guess ? undefined : rendering?.manifest) ?? work?.manifest,
  );
  const copy = copyOn(binding, { name: cluster, replicas }, context.clusterState?.members);
  const report = reportFrom(binding, cluster);
  const subject = { facts, context, cluster, work, copy, status: report?.status };
  const hasEnded = endedOn(binding, NO_WORKS).includes(cluster);

  const unrendered = renderFailure(subject) ?? staleWork(subject, rendering);
  const refused = isDown(copy) ? downProblem(subject) : applyFailure(subject);
  const unsent = unrendered ?? refused ?? olderReport(subject);
  const suspended = suspension(subject, unsent !== undefined);
  const ailing = refused || copy.problem === 'NotApplied' ? undefined : health(subject, hasEnded);
  const isExplained = unsent === unrendered || unsent === refused || suspended !== undefined;
  const found = [unrendered, refused, suspended, isExplained ? undefined : unsent, ailing];
  const problems = inOrder(
    found.filter((each) => each !== undefined).map((each) => ({ ...each, cluster })),
  );
  const isRollingOut =
    isUnobserved(report?.status) ||
    oldReplicasIn(facts.template, copy, report?.status, undefined) > 0;
  const { desired, ready } = countsOf(
    binding,
    copy,
    report?.status,
    rendering?.manifest ?? work?.manifest,
  );
  return {
    name: cluster,
    state: stateOf(problems, hasEnded),
    desired,
    ready,
    applied: !isDown(copy) && !refused && (report?.applied ?? copy.health !== 'Unknown'),
    upToDate: !unsent && !suspended?.state && !isRollingOut,
    images: imagesIn(work?.manifest),
    work,
    rendering,
    rules: rendering?.rules ?? NO_RULES,
    problems,
  };
}

/** A copy on a cluster that is no longer a target. One that is down cannot delete it, and holds nothing up. */
export function leavingStatus(
  facts: BoundFacts,
  cluster: string,
  { clusterState }: DiagnosisContext,
): ClusterStatus {
  const { binding, works, terminating } = facts;
  const task = taskFor(binding, cluster);
  const copy = copyOn(binding, { name: cluster, replicas: task?.replicas }, clusterState?.members);
  const work = works?.get(cluster) ?? terminating.get(cluster);
  const isEvicting = task !== undefined && !terminating.has(cluster);
  const fate = isEvicting ? 'is kept while it is evicted' : 'is being deleted';
  const found = isDown(copy)
    ? problem('OldCopy', 'apply', `${cluster} is down, and may still run an old copy`)
    : problem(
        'Moving',
        'health',
        `its old copy on ${cluster} ${fate}`,
        isEvicting ? '`failover status` says what that waits for' : undefined,
      );
  return {
    name: cluster,
    state: isDown(copy) ? 'Unknown' : 'Progressing',
    desired: 0,
    ready: copy.ready,
    applied: !isDown(copy),
    upToDate: false,
    isLeaving: true,
    images: imagesIn(work?.manifest),
    work,
    rules: [],
    problems: [{ ...found, cluster }],
  };
}
