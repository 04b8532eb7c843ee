import type { Binding, Target } from '../karmada/api/binding.ts';
import type { Placement } from '../karmada/api/placement.ts';
import type { Release } from '../karmada/api/version.ts';
import { isSamePlacement, tidy } from '../karmada/api/targets.ts';
import type { Impasse } from './candidates.ts';
import {
  hasPolicyChanged,
  holdOn,
  isTriggered,
  standingCause,
  type Cause,
  type Hold,
} from './reasons.ts';
import { doubtsAbout } from './uncertainties.ts';
import type { Members } from './members.ts';
import { runPass, type Pass } from './pass.ts';
import { requestFor } from './request.ts';

/** All that a prediction depends on, besides the binding. */
export interface World {
  members: Members;
  release: Release;
  /** Reasons to doubt every prediction. */
  doubts: string[];
}

export interface Prediction {
  /** Where the binding settles. */
  after: Target[];
  impasse?: Impasse;
  hold?: Hold;
  /** Why the scheduler acts; absent when it leaves the binding alone. */
  cause?: Cause;
  passes: Pass[];
  /** Empty when the prediction is exact. */
  doubts: string[];
}

const MAX_PASSES = 10;

/** What the scheduler makes of a binding: as it stands, or after a trigger if `fresh` is set. */
export function predict(binding: Binding, world: World, { fresh = false } = {}): Prediction {
  const { placement, clusters = [] } = binding.spec;
  const hold = holdOn(binding);
  if (hold || !placement) return { after: tidy(clusters), hold, passes: [], doubts: [] };

  // A trigger counts only against an earlier scheduling.
  const isFresh = fresh ? binding.status?.lastScheduledTime !== undefined : isTriggered(binding);
  const cause = isFresh ? 'trigger' : steadyCause(binding, placement, world.members);
  const outcome = cause
    ? converge(binding, placement, world.members, isFresh)
    : { after: clusters, passes: [] };
  const doubts = [...world.doubts, ...doubtsAbout(binding, outcome.passes, world)];
  if (outcome.passes.length === MAX_PASSES) {
    doubts.push('the scheduler may never settle on one placement');
  }
  return { ...outcome, after: tidy(outcome.after), cause, doubts };
}

function steadyCause(binding: Binding, placement: Placement, members: Members): Cause | undefined {
  if (hasPolicyChanged(binding, placement)) return 'policy';
  return standingCause(binding, placement, binding.spec.clusters ?? [], members);
}

/** The scheduler's own write queues the binding again, until a pass changes nothing. */
function converge(binding: Binding, placement: Placement, members: Members, startsFresh: boolean) {
  const passes: Pass[] = [];
  let after: Target[] = binding.spec.clusters ?? [];
  let group = binding.status?.schedulerObservingAffinityName;
  let isFresh = startsFresh;
  for (;;) {
    const pass = runPass(members, requestFor(binding, placement, after, isFresh), group);
    passes.push(pass);
    const { targets, impasse, request } = pass.decisive;
    const before = after;
    after = targets ?? (impasse?.reason === 'NoClusterFit' ? [] : before);
    if (targets) {
      // Only a success disarms the trigger.
      isFresh = false;
      group = request.group?.affinityName;
    }
    const runsAgain = isFresh || standingCause(binding, placement, after, members) !== undefined;
    if (!runsAgain || isSamePlacement(before, after) || passes.length === MAX_PASSES) {
      return { after, impasse, passes };
    }
  }
}
