// The one loop in which a command carries a move out: read the binding, ask for a step, take it.
import type { Failure } from '../base/errors.ts';
import type { Binding } from '../karmada/api/binding.ts';
import { pollUntil, reread, type PollOptions } from '../karmada/fleet/poll.ts';
import { isConflict, isTransient } from '../kube/api/errors.ts';
import type { Step } from './step.ts';

export interface StepRun<W> {
  poll: PollOptions;
  /** It may throw to stop. */
  nextStep: (current: Binding, signal: AbortSignal) => Promise<Step<W>> | Step<W>;
  send?: (write: W, signal: AbortSignal) => Promise<unknown>;
  /** Whether a write that may or may not have arrived is safe to work out again. Default: true. */
  isRepeatable?: boolean;
  onWait: (reason: string) => void;
  timedOut: (waitingFor: string) => Failure;
}

/** Gives the binding as it was last read, once nothing is left to do or the last write is made. */
export function runToCompletion<W extends { kind: 'write'; isLast?: boolean } = never>(
  binding: Binding,
  { poll, nextStep, send, isRepeatable = true, onWait, timedOut }: StepRun<W>,
): Promise<Binding> {
  let waitingFor = 'the server';
  let isSending = false;

  const advance = async (current: Binding, signal: AbortSignal): Promise<Binding | undefined> => {
    const step = await nextStep(current, signal);
    if (step.kind === 'done') return current;
    if (step.kind === 'refuse') throw step.failure;
    if (step.kind === 'wait') {
      waitingFor = step.reason;
      onWait(waitingFor);
      return undefined;
    }
    isSending = true;
    await send?.(step, signal);
    isSending = false;
    if (step.isLast) return current;
    return advance(await reread(poll.client, current, signal), signal);
  };

  const retryLater = (error: unknown): undefined => {
    const mayRepeat = isRepeatable || !isSending;
    isSending = false;
    if (isConflict(error)) waitingFor = 'others to stop changing its binding';
    else if (!isTransient(error) || !mayRepeat) throw error;
    return undefined;
  };
  const look = (current: Binding, signal: AbortSignal) =>
    advance(current, signal).catch(retryLater);
  return pollUntil(binding, poll, () => timedOut(waitingFor), look);
}
