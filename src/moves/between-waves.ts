// What must be true before the next wave starts.
import { Failure } from '../base/errors.ts';
import { describeWorkloadOf, schedulerSays, type Binding } from '../karmada/api/binding.ts';
import { changesBetween, growthOf } from '../karmada/api/targets.ts';
import type { PollOptions } from '../karmada/fleet/poll.ts';
import { formatDuration } from '../kube/duration.ts';
import type { ClusterState } from '../scheduler/cluster-state.ts';
import type { Members } from '../scheduler/members.ts';
import type { Move } from './move.ts';
import { isPlacementSettled, replacementOf, waitFor } from './replacement.ts';
import { runToCompletion } from './step-runner.ts';
import { DONE, type Step } from './step.ts';

// Karmada refreshes a cluster's summary every 10 s.
const SUMMARY_PERIOD = 12_000;
const PAUSE = 1000;

/** Waits until what has been gained since `before` serves. */
export function awaitServing(
  { binding, before }: Pick<Move, 'binding' | 'before'>,
  poll: PollOptions,
  readClusters: () => Promise<ClusterState | undefined>,
  onWait: (reason: string) => void,
): Promise<Binding> {
  const nextStep = async (current: Binding): Promise<Step<never>> => {
    if (!isPlacementSettled(current)) {
      return { kind: 'wait', reason: schedulerSays(current) ?? 'the scheduler' };
    }
    const replacement = replacementOf(current, before, (await readClusters())?.members);
    return replacement.serves ? DONE : waitFor(replacement);
  };
  const timedOut = (waitingFor: string) => {
    const problem = `is not healthy after ${formatDuration(poll.timeout)}`;
    return new Failure(
      `${describeWorkloadOf(binding)} ${problem}: still waiting for ${waitingFor}`,
    );
  };
  return runToCompletion(binding, { poll, nextStep, onWait, timedOut });
}

/** Whether each cluster's free pod slots have changed by at least what the wave moved. */
export function summariesShowWave(
  wave: readonly Pick<Move, 'before' | 'after'>[],
  before: Members,
  now: Members,
): boolean {
  const growth = new Map<string, number>();
  for (const change of wave.flatMap((move) => changesBetween(move.before, move.after))) {
    if (growthOf(change) === 0) continue;
    growth.set(change.name, (growth.get(change.name) ?? 0) + growthOf(change));
  }
  const freePods = (members: Members, name: string) => members.get(name)?.capacity?.freePods ?? 0;
  return [...growth].every(([name, pods]) => {
    const taken = freePods(before, name) - freePods(now, name);
    return pods !== 0 && taken / pods >= 1;
  });
}

/** Other pods come and go, so a summary that never shows the wave is current after one period. */
export async function awaitSummaries(
  hasCaughtUp: () => Promise<boolean>,
  { client: { clock }, signal }: PollOptions,
): Promise<void> {
  const deadline = clock.now() + SUMMARY_PERIOD;
  while (clock.now() < deadline && !(await hasCaughtUp())) await clock.sleep(PAUSE, signal);
}
