// What each member holds of some templates, after a change or as things stand, and how it came about.
import { Failure } from '../base/errors.ts';
import { isSameJson, type JsonObject } from '../base/json.ts';
import { describeWorkload, type Binding, type Workload } from '../karmada/api/binding.ts';
import { possibleReleases } from '../propagation/possible-releases.ts';
import { describeRule } from '../propagation/overrides/apply.ts';
import { prune } from '../propagation/prune.ts';
import { renderAll, type Rendering } from '../propagation/render.ts';
import { Interpreter } from '../propagation/rules/interpreter.ts';
import { whyNeverPropagated, type Template } from '../propagation/templates.ts';
import type { MemberOutcome } from './outcome.ts';
import type { PlannedWorkload } from './planner.ts';
import type { Replay } from './replay/replay.ts';
import { preservedLabelsUncertainty, unreadOverrides } from './replay/works.ts';

/** One cause of a difference between a template and a member's manifest. */
export interface RenderStep {
  cause: string;
  before: JsonObject;
  after: JsonObject;
  /** The Work is not what Karmada would render now. */
  isStale: boolean;
}

export interface RenderedManifest {
  workload: Workload;
  cluster: string;
  manifest: JsonObject;
  steps: RenderStep[];
}

export interface Rendered {
  manifests: RenderedManifest[];
  failures: Failure[];
  warnings: string[];
}

const STALE = 'its Work was rendered earlier, and nothing has woken it since';
const UNREAD = 'an override that cannot be read, or a Work that was rendered earlier';

function stepsTo(
  manifest: JsonObject,
  template: Template,
  rendering: Rendering | Failure | undefined,
  lacksOverrides: boolean,
): RenderStep[] {
  const made = rendering instanceof Failure ? undefined : rendering;
  const stages: [string, JsonObject][] = made ? [["the cluster's share", prune(made.revised)]] : [];
  for (const rule of made?.rules ?? []) stages.push([describeRule(rule), prune(rule.after)]);
  const otherCause = made?.guess ? "Karmada's rule for the kind" : STALE;
  stages.push([lacksOverrides ? UNREAD : otherCause, manifest]);
  return stages
    .map(([cause, after], index) => ({
      cause,
      before: stages[index - 1]?.[1] ?? prune(template),
      after,
      isStale: index === stages.length - 1 && !made?.guess && !lacksOverrides,
    }))
    .filter(({ before, after }) => !isSameJson(before, after));
}

/** Why one member's manifest, or the causes that are given for it, may be wrong. */
function uncertaintiesOf(
  replay: Replay,
  unread: string[],
  { id, bindings, trace }: PlannedWorkload,
  { cluster, after: manifest }: MemberOutcome,
  rendering: Rendering | Failure | undefined,
): string[] {
  const made = rendering instanceof Failure ? undefined : rendering;
  // What the replay has rendered has its other uncertainties already.
  if (trace?.renderings?.has(cluster)) return unread;
  const isWorkRead = replay.before.works.get(id)?.get(cluster)?.source !== undefined;
  if (isWorkRead) return isSameJson(made?.manifest, manifest) ? [] : unread;
  const labels = bindings.after && preservedLabelsUncertainty(replay, bindings.after);
  return [...unread, made?.guess?.uncertainty, labels].filter((each) => each !== undefined);
}

function whyNowhere(
  { policy, unschedulable, bindings }: PlannedWorkload,
  template: Template,
): string {
  if (unschedulable) return `it cannot be scheduled: ${unschedulable}`;
  if (!policy.after) return whyNeverPropagated(template) ?? 'no policy matches it';
  return bindings.after ? 'it is placed nowhere' : 'its policy has not made its binding yet';
}

/** By the first of the possible releases that explains what the members hold, if any does. */
async function renderingsOf(
  { state, setting }: Replay,
  template: Template,
  binding: Binding,
  { members }: PlannedWorkload,
) {
  let first: Map<string, Rendering | Failure> | undefined;
  for (const { release } of possibleReleases(setting.model.karmadaVersion)) {
    const interpreter = new Interpreter(state, setting.runner, release);
    const renderings = await renderAll(template, binding, state, interpreter);
    const explainsAll = members.every(({ cluster, after }) => {
      const rendering = renderings.get(cluster);
      return !rendering || rendering instanceof Failure || isSameJson(rendering.manifest, after);
    });
    if (explainsAll) return renderings;
    first ??= renderings;
  }
  return first;
}

/** `isNamed` makes it an error that a workload has no manifest. */
export async function renderWorkload(
  replay: Replay,
  planned: PlannedWorkload,
  { cluster: only, isNamed }: { cluster?: string; isNamed: boolean },
): Promise<Rendered> {
  const { id, workload, members, bindings } = planned;
  const { state } = replay;
  const subject = describeWorkload(workload);
  const template = state.templates.get(id);
  const standIn = state.standIns.get(id);
  const notExact = (uncertainty: string) => `${subject} is not exact: ${uncertainty}`;
  const result: Rendered = {
    manifests: [],
    failures: [],
    warnings: planned.uncertainties.map(notExact),
  };
  if (!template) return result;
  const renderings =
    bindings.after && !standIn
      ? await renderingsOf(replay, template, bindings.after, planned)
      : undefined;
  const isWanted = (cluster: string) => only === undefined || cluster === only;

  for (const [cluster, rendering] of renderings ?? []) {
    if (!(rendering instanceof Failure) || !isWanted(cluster)) continue;
    const { message, location, hint } = rendering;
    result.failures.push(
      new Failure(`${subject} cannot be rendered for ${cluster}: ${message}`, { location, hint }),
    );
  }
  const held = members.filter(({ cluster, hasWork }) => hasWork && isWanted(cluster));
  const unread = unreadOverrides(replay, template);
  for (const member of held) {
    const { cluster, after: manifest } = member;
    if (!manifest) continue;
    const rendering = renderings?.get(cluster);
    const steps = standIn ? [] : stepsTo(manifest, template, rendering, unread.length > 0);
    const doubts = standIn ? [] : uncertaintiesOf(replay, unread, planned, member, rendering);
    result.warnings.push(...doubts.map(notExact));
    if (steps.at(-1)?.isStale) {
      result.warnings.push(`${subject} is out of date on ${cluster}: ${STALE}`);
    }
    result.manifests.push({ workload, cluster, manifest, steps });
  }
  if (standIn && held.some(({ after }) => !after)) {
    result.failures.push(new Failure(`${subject} cannot be rendered: ${standIn.reason}`));
  } else if (held.length === 0 && result.failures.length === 0) {
    const isElsewhere = members.some(({ hasWork }) => hasWork);
    const message = isElsewhere
      ? `${subject} does not go to ${only}`
      : `${subject} goes to no member: ${whyNowhere(planned, template)}`;
    if (isNamed) result.failures.push(new Failure(message));
    else if (!isElsewhere) result.warnings.push(message);
  }
  return { ...result, warnings: [...new Set(result.warnings)] };
}
