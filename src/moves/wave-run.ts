// Carries confirmed moves out in waves, and plans each again when its turn comes.
import { catchFailure, Failure } from '../base/errors.ts';
import { describeWorkloadOf, type Binding, type Target } from '../karmada/api/binding.ts';
import { sortedTargets } from '../karmada/api/targets.ts';
import { reread, type PollOptions } from '../karmada/fleet/poll.ts';
import type { ClusterState } from '../scheduler/cluster-state.ts';
import type { MoveAction } from './action.ts';
import { awaitHealthy, awaitSummaries, summariesShowWave } from './between-waves.ts';
import { worseThanConfirmed, type Move } from './move.ts';
import { fitsWave, inRunOrder, type WaveLimits } from './waves.ts';

export interface Outcome {
  /** The latest plan. */
  move: Move;
  result: 'done' | 'failed' | 'left out' | 'skipped' | 'not started';
  actual?: Target[];
  failure?: Failure;
}

export interface RunOptions {
  limits: WaveLimits;
  keepGoing: boolean;
  poll: PollOptions;
  /** Moved by an interrupted run, and to be healthy before this one starts. */
  earlier: Binding[];
  onWave: (size: number, remaining: number) => void;
  /** Without a binding, the whole run waits. Without a reason, the wait is over. */
  onWait: (binding: Binding | undefined, reason: string | undefined) => void;
  onNote: (binding: Binding, note: string) => void;
  onOutcome: (outcome: Outcome) => void;
  onFailure: (failure: Failure) => void;
}

class LeftOut extends Failure {}

export class WaveRun {
  private readonly action: MoveAction;
  private readonly options: RunOptions;
  private readonly queue: Move[];
  private hasFailed = false;

  constructor(confirmed: readonly Move[], action: MoveAction, options: RunOptions) {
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
    const wereEarlierHealthy = await this.awaitHealth(earlier);
    if (earlier.length > 0) await this.waitForSummaries(() => Promise.resolve(false));
    while (this.goesOn) {
      const clusterState = await this.action.readClusterState();
      const wave = await this.nextWave(clusterState);
      if (wave.length === 0) continue;
      onWave(wave.length, this.queue.length);
      const outcomes = await Promise.all(
        wave.map((each) => this.carryOut(each.move, each.confirmed, clusterState)),
      );
      const done = outcomes.filter(({ result }) => result === 'done');
      const changes = done.map(({ move, actual }) => ({
        before: move.before,
        after: actual ?? move.after,
      }));
      if (!this.goesOn || done.length === 0) continue;
      await this.awaitHealth(done.map(({ move }) => move.binding));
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

  /** Plans the front of the queue again from fresh state, until the wave is full. */
  private async nextWave(clusterState: ClusterState | undefined) {
    const { poll, limits } = this.options;
    const wave: { confirmed: Move; move: Move }[] = [];
    for (let confirmed = this.queue[0]; confirmed && this.goesOn; confirmed = this.queue[0]) {
      const current = await catchFailure(reread(poll.client, confirmed.binding, poll.signal));
      const move =
        current instanceof Failure ? confirmed : await this.action.plan(current, clusterState);
      const taken = wave.map((each) => each.move);
      if (!fitsWave(taken, move, limits)) break;
      this.queue.shift();
      const failure = current instanceof Failure ? current : leftOutFailure(confirmed, move);
      if (move.skipped !== undefined) this.report({ move, result: 'skipped' });
      else if (failure) this.fail(move, failure);
      else wave.push({ confirmed, move });
    }
    return wave;
  }

  private async carryOut(
    planned: Move,
    confirmed: Move,
    clusterState: ClusterState | undefined,
  ): Promise<Outcome> {
    const { onWait, onNote } = this.options;
    let move = planned;
    const approve = (current: Move) => {
      move = current;
      const failure = leftOutFailure(confirmed, move);
      if (failure) throw failure;
    };
    const moveRun = {
      clusterState,
      approve,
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
  private async awaitHealth(bindings: Binding[]): Promise<boolean> {
    const { poll, onWait, onFailure } = this.options;
    const results = bindings.map(async (binding) => {
      const result = await catchFailure(
        awaitHealthy(binding, poll, (reason) => onWait(binding, reason)),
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

  private fail(move: Move, failure: Failure): Outcome {
    if (failure instanceof LeftOut) return this.report({ move, result: 'left out', failure });
    this.hasFailed = true;
    return this.report({ move, result: 'failed', failure });
  }

  private report(outcome: Outcome): Outcome {
    this.options.onOutcome(outcome);
    return outcome;
  }
}

function leftOutFailure(confirmed: Move, now: Move): Failure | undefined {
  const reason = worseThanConfirmed(confirmed, now);
  if (reason === undefined) return undefined;
  const workload = describeWorkloadOf(now.binding);
  return new LeftOut(`${workload} is left out, because its plan is now worse: ${reason}`, {
    hint: 'run the command again to see the new plan',
  });
}
