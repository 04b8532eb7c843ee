// Carries confirmed moves out in waves, and plans each again when its turn comes.
import pLimit from 'p-limit';
import { reusedFor } from '../base/clock.ts';
import { catchFailure, Failure } from '../base/errors.ts';
import { describeWorkloadOf, type Binding, type Target } from '../karmada/api/binding.ts';
import { sortedTargets } from '../karmada/api/targets.ts';
import { reread, type PollOptions } from '../karmada/fleet/poll.ts';
import type { ClusterState } from '../scheduler/cluster-state.ts';
import { CLUSTERS_LIFETIME, type MoveAction, type WaveCandidate } from './action.ts';
import { awaitServing, awaitSummaries, summariesShowWave } from './between-waves.ts';
import { worseThanConfirmed } from './move.ts';
import type { Plan } from './plan.ts';
import { fitsWave, inRunOrder, splitIntoWaves, type WaveLimits } from './waves.ts';

export interface MoveOutcome {
  /** The latest plan. */
  move: Plan;
  result: 'done' | 'failed' | 'left out' | 'skipped' | 'not started';
  actual?: Target[];
  failure?: Failure;
}

export interface WaveRunOptions {
  limits: WaveLimits;
  keepGoing: boolean;
  poll: PollOptions;
  /** Moved by an interrupted run, and to be healthy before this one starts. */
  earlier: Binding[];
  onWave: (size: number, remaining: number) => void;
  /** Without a binding, the whole run waits. Without a reason, the wait is over. */
  onWait: (binding: Binding | undefined, reason: string | undefined) => void;
  onNote: (binding: Binding, note: string) => void;
  onOutcome: (outcome: MoveOutcome) => void;
  onFailure: (failure: Failure) => void;
}

const READS_AT_ONCE = 16;

class LeftOut extends Failure {}

export class WaveRun {
  private readonly action: MoveAction;
  private readonly options: WaveRunOptions;
  private readonly queue: Plan[];
  private hasFailed = false;

  constructor(confirmed: readonly Plan[], action: MoveAction, options: WaveRunOptions) {
    this.queue = inRunOrder(confirmed);
    this.action = action;
    this.options = options;
  }

  private get goesOn(): boolean {
    return this.queue.length > 0 && (this.options.keepGoing || !this.hasFailed);
  }

  /** Says whether every move had its turn. */
  async run(): Promise<boolean> {
    const { earlier, onOutcome, onWave } = this.options;
    // Their triggers may still be pending, so they are waited for even if nothing follows.
    const wereEarlierHealthy = await this.awaitHealth(
      earlier.map((binding) => ({ binding, before: [] })),
    );
    if (earlier.length > 0) await this.waitForSummaries(() => Promise.resolve(false));
    while (this.goesOn) {
      const clusterState = await this.action.readClusterState({ readsNodes: true });
      const wave = await this.nextWave(clusterState);
      if (wave.length === 0) continue;
      onWave(wave.length, this.queue.length);
      const outcomes = await Promise.all(
        wave.map((each) => this.carryOut(each.move, each.confirmed)),
      );
      const done = outcomes.filter(({ result }) => result === 'done');
      const changes = done.map(({ move, actual }) => ({
        before: move.before,
        after: actual ?? move.after,
      }));
      if (!this.goesOn || done.length === 0) continue;
      await this.awaitHealth(done.map(({ move }) => move));
      await this.waitForSummaries(async () => {
        const now = await this.action.readClusterState();
        return (
          !clusterState || !now || summariesShowWave(changes, clusterState.members, now.members)
        );
      });
    }
    for (const move of this.queue) onOutcome({ move, result: 'not started' });
    return this.queue.length === 0 && (wereEarlierHealthy || this.options.keepGoing);
  }

  /** The front of the queue, as far as it fits one wave by its confirmed plans. */
  private async rereadFront(): Promise<WaveCandidate[]> {
    const { poll, limits } = this.options;
    const [front = []] = splitIntoWaves(this.queue, limits);
    const candidates = await pLimit(READS_AT_ONCE).map(front, async (confirmed) => {
      const binding = await catchFailure(reread(poll.client, confirmed.binding, poll.signal));
      if (!(binding instanceof Failure)) return { confirmed, binding };
      this.queue.splice(this.queue.indexOf(confirmed), 1);
      this.fail(confirmed, binding);
      return [];
    });
    return candidates.flat();
  }

  /** Plans and checks the front of the queue again from fresh state. */
  private async nextWave(clusterState: ClusterState | undefined) {
    const candidates = await this.rereadFront();
    const wave: { confirmed: Plan; move: Plan }[] = [];
    const plans = this.goesOn ? await this.action.plan(candidates, clusterState) : [];
    for (const [index, move] of plans.entries()) {
      const confirmed = candidates[index]?.confirmed ?? move;
      const taken = wave.map((each) => each.move);
      if (!fitsWave(taken, move, this.options.limits)) break;
      this.queue.splice(this.queue.indexOf(confirmed), 1);
      const failure = leftOutFailure(confirmed, move);
      if (move.skipped !== undefined) this.report({ move, result: 'skipped' });
      else if (failure) this.fail(move, failure);
      else wave.push({ confirmed, move });
    }
    return wave;
  }

  private async carryOut(planned: Plan, confirmed: Plan): Promise<MoveOutcome> {
    const { onWait, onNote } = this.options;
    let move = planned;
    const objection = (current: Plan) => {
      move = current;
      return leftOutFailure(confirmed, current);
    };
    const moveRun = {
      objection,
      onWait: (reason: string) => onWait(planned.binding, reason),
      onNote: (note: string) => onNote(planned.binding, note),
    };
    const result = await catchFailure(this.action.carryOut(planned, moveRun));
    onWait(planned.binding, undefined);
    if (result instanceof Failure) return this.fail(move, result);
    return this.report({
      move,
      result: 'done',
      actual: result && sortedTargets(result.spec.clusters),
    });
  }

  /** Says whether all of them became healthy. */
  private async awaitHealth(moves: Pick<Plan, 'binding' | 'before'>[]): Promise<boolean> {
    const { poll, onWait, onFailure } = this.options;
    const readClusters = reusedFor(
      CLUSTERS_LIFETIME,
      poll.client.clock,
      this.action.readClusterState,
    );
    const results = moves.map(async (move) => {
      const { binding } = move;
      const result = await catchFailure(
        awaitServing(move, poll, readClusters, (reason) => onWait(binding, reason)),
      );
      onWait(binding, undefined);
      if (result instanceof Failure) onFailure(result);
      return !(result instanceof Failure);
    });
    const areHealthy = (await Promise.all(results)).every(Boolean);
    this.hasFailed ||= !areHealthy;
    return areHealthy;
  }

  private async waitForSummaries(hasCaughtUp: () => Promise<boolean>): Promise<void> {
    const { poll, onWait } = this.options;
    if (!this.goesOn) return;
    onWait(undefined, "the clusters' summaries to catch up");
    await awaitSummaries(hasCaughtUp, poll);
    onWait(undefined, undefined);
  }

  private fail(move: Plan, failure: Failure): MoveOutcome {
    const isLeftOut = failure instanceof LeftOut;
    // What an earlier run left open must be finished before anything more is moved.
    this.hasFailed ||= !isLeftOut || move.isResumed === true;
    return this.report({ move, result: isLeftOut ? 'left out' : 'failed', failure });
  }

  private report(outcome: MoveOutcome): MoveOutcome {
    this.options.onOutcome(outcome);
    return outcome;
  }
}

function leftOutFailure(confirmed: Plan, now: Plan): Failure | undefined {
  const reason = worseThanConfirmed(confirmed, now);
  if (reason === undefined) return undefined;
  const workload = describeWorkloadOf(now.binding);
  return new LeftOut(`${workload} is left out, because its plan is now worse: ${reason}`, {
    hint: 'run the command again to see the new plan',
  });
}
