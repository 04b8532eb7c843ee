// Plans a change: replays it, finds its dangers, and tries the other ways in which it could go.
import { groupBy } from '../base/collections.ts';
import type { Warn } from '../base/errors.ts';
import { listed } from '../base/text.ts';
import { describeWorkload } from '../karmada/api/binding.ts';
import { MemberClaimsReader } from '../moves/member-claims.ts';
import { oldReleaseUncertainty } from '../propagation/possible-releases.ts';
import { idOf, type ObjectId } from '../propagation/object-map.ts';
import type { Edit } from './change/edit.ts';
import type { Change } from './change/read-change.ts';
import { surprisesOfEdit } from './findings/edit-surprises.ts';
import { DANGER_REASONS, type Danger, type Surprise } from './findings/finding.ts';
import { findDangers } from './findings/find-dangers.ts';
import { staleOverrides, surprisesOfWorkloads, unusedRoom } from './findings/workload-surprises.ts';
import { isSameOutcome, outcomeOf, outcomesOf, type TemplateOutcome } from './outcome.ts';
import { Replayer, type Assumptions } from './reading.ts';
import type { Replay } from './replay/replay.ts';
import { describeAlternative, variantsOf, type Variant } from './variants.ts';

export interface PlannedWorkload extends TemplateOutcome {
  warnings: string[];
  /** What a Lazy edit will have made of it, once that lands. */
  landing?: TemplateOutcome;
}

export interface ChangePlan {
  edits: Edit[];
  /** All that the change reaches or names, whether or not it changes. */
  workloads: PlannedWorkload[];
  /** The worst first. */
  dangers: Danger[];
  surprises: Surprise[];
  replay: Replay;
}

export interface ChangePlanOptions extends Assumptions {
  /** Templates to report on, although the change may not reach them. */
  also: ObjectId[];
  warn: Warn;
  signal: AbortSignal;
}

const dangerKey = ({ reason, workloads: [first] }: Danger) => `${reason} ${first && idOf(first)}`;

/** Those that the plan does not have already. */
function conditionalDangers(found: Danger[], known: Danger[], variant: Variant): Danger[] {
  const keys = new Set(known.map(dangerKey));
  return found
    .filter(
      (danger) =>
        (variant.dangers?.includes(danger.reason) ?? true) && !keys.has(dangerKey(danger)),
    )
    .map((danger) => ({
      ...danger,
      message: `${variant.condition}, ${danger.message}`,
      hint: variant.hint,
    }));
}

/** A workload that ends the same may have lost something on the way, which `dangers` tell. */
function addUncertainties(
  workloads: PlannedWorkload[],
  variant: Variant,
  replay: Replay,
  dangers: Danger[],
): void {
  const endangered = new Set(dangers.flatMap((danger) => danger.workloads.slice(0, 1).map(idOf)));
  for (const planned of workloads) {
    const other = outcomeOf(replay, planned.id);
    const differs = other !== undefined && !isSameOutcome(planned, other);
    if (!differs && !endangered.has(planned.id)) continue;
    const result = differs ? describeAlternative(planned, other) : 'it is in danger';
    const alternative = `${variant.condition}, ${result}`;
    planned.uncertainties.push(variant.hint ? `${alternative} (${variant.hint})` : alternative);
  }
}

function lazySurprises(workloads: PlannedWorkload[]): Surprise[] {
  const waiting = workloads.filter(({ landing, trace }) => landing && trace?.isWaiting);
  const policyOf = ({ policy }: TemplateOutcome) => policy.after && describeWorkload(policy.after);
  return Array.from(groupBy(waiting, policyOf), ([policy, group]) => {
    const names = listed(group.map(({ workload }) => describeWorkload(workload)));
    return {
      reason: 'Lazy',
      message: `${policy} is Lazy, so the change waits for ${names}`,
      workloads: group.map(({ workload }) => workload),
      hint: "it lands with a workload's next edit, or for all of them when Karmada's controller restarts",
    };
  });
}

function addLandings(workloads: PlannedWorkload[], replay: Replay): void {
  for (const planned of workloads) {
    const landing = outcomeOf(replay, planned.id);
    const differs =
      landing &&
      (!isSameOutcome(planned, landing) || landing.settings.length > planned.settings.length);
    if (differs) planned.landing = landing;
  }
}

export async function planChange(
  { edits, reader }: Change,
  options: ChangePlanOptions,
): Promise<ChangePlan> {
  const { also, warn, signal, ...assumptions } = options;
  const replayer = new Replayer(reader, assumptions, warn);
  await replayer.prepare(also);
  const { planned, others } = await replayer.untilRead(async () => {
    const replay = await replayer.replay([edits]);
    const variants: [Variant, Replay][] = [];
    for (const variant of variantsOf(edits, replay)) {
      variants.push([variant, await replayer.replay(variant.steps, variant.setting)]);
    }
    return { planned: replay, others: variants };
  });

  const reached = [planned, ...others.map(([, each]) => each)].flatMap(({ traces }) => [
    ...traces.keys(),
  ]);
  const outcomes = outcomesOf(planned, [...reached, ...also]);
  const memberClaims = new MemberClaimsReader({ fleet: reader.fleet, warn, signal });
  const { dangers, warnings } = await findDangers(planned, outcomes, memberClaims);
  const workloads = outcomes.map((each) => ({ warnings: warnings.get(each.id) ?? [], ...each }));
  const age = oldReleaseUncertainty(assumptions.model.karmadaVersion);
  for (const { trace, uncertainties } of workloads) {
    // The scheduler has said so of its own answers.
    if (age && !trace?.isScheduled) uncertainties.push(age);
  }
  for (const [variant, other] of others) {
    const judged = variant.dangers?.length === 0 ? [] : outcomesOf(other);
    const judgement = await findDangers(other, judged, memberClaims);
    const added = conditionalDangers(judgement.dangers, dangers, variant);
    dangers.push(...added);
    if (variant.setting?.landsLazyEdits) addLandings(workloads, other);
    else addUncertainties(workloads, variant, other, added);
  }
  dangers.sort((a, b) => DANGER_REASONS.indexOf(a.reason) - DANGER_REASONS.indexOf(b.reason));
  const surprises = [
    ...edits.flatMap((edit) => surprisesOfEdit(planned, edit)),
    ...surprisesOfWorkloads(planned, outcomes, edits),
    ...lazySurprises(workloads),
    ...(await staleOverrides(planned, edits)),
    ...unusedRoom(planned, edits),
  ];
  return { edits, workloads, dangers, surprises, replay: planned };
}
