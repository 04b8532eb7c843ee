// Looks again and again until a wait is over, and shows how it stands meanwhile.
import { setMaxListeners } from 'node:events';
import { catchFailure, Failure } from '../../base/errors.ts';
import { openProgress } from '../../cli/interaction.ts';
import type { Session } from '../../cli/session.ts';
import type { WaitRound } from '../../diagnosis/wait/waiter.ts';
import { describeWorkload } from '../../karmada/api/binding.ts';
import { isTransient } from '../../kube/api/errors.ts';
import { line, textOf, toned, type Line } from '../../terminal/lines.ts';
import { standingLine } from '../../views/status/wait.ts';

const FIRST_PAUSE = 100;
const LONGEST_PAUSE = 1000;

export interface Loop {
  look: () => Promise<WaitRound>;
  /** Gets each look, and each failure to look. */
  onLook: (look: WaitRound | Failure) => void;
  signal: AbortSignal;
}

function isOver({ waitStates, fleetStatus }: WaitRound): boolean {
  const hasArrived = waitStates.every(({ waitsFor }) => waitsFor === undefined);
  return (
    hasArrived || waitStates.some(({ isStuck }) => isStuck) || Boolean(fleetStatus?.missing.length)
  );
}

/** A terminal gets spinners, and a pipe a line for each change. */
async function openDisplay(session: Session) {
  const progress = await openProgress(session);
  const isDrawn = session.printer.terminal('stderr') !== undefined;
  let shown = new Map<string, string>();
  return {
    close: () => progress.close(),
    show(lines: Map<string, Line>): void {
      progress.waiting([...lines.values()]);
      const changed = [...lines].filter(([key, spans]) => shown.get(key) !== textOf(spans));
      if (!isDrawn && changed.length > 0) progress.log(changed.map(([, spans]) => spans));
      shown = new Map(Array.from(lines, ([key, spans]) => [key, textOf(spans)]));
    },
  };
}

function linesOf(look: WaitRound | Failure): Map<string, Line> {
  if (look instanceof Failure) {
    return new Map([['', line(toned('warn', `trying again: ${look.message}`))]]);
  }
  const pending = look.waitStates.filter(({ waitsFor }) => waitsFor !== undefined);
  return new Map(pending.map((each) => [describeWorkload(each.workload), standingLine(each)]));
}

/** A request that hangs must not outlast the time limit. */
function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason as Error);
    signal.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Once it has seen the server, it waits out whatever goes wrong there. */
export async function lookUntilOver(
  { look, onLook, signal }: Loop,
  session: Session,
): Promise<void> {
  // Each request to a member listens for it.
  setMaxListeners(0, signal);
  const display = await openDisplay(session);
  let hasSeen = false;
  try {
    for (let pause = FIRST_PAUSE; ; pause = Math.min(pause * 1.2, LONGEST_PAUSE)) {
      signal.throwIfAborted();
      const result = await untilAborted(catchFailure(look()), signal);
      if (result instanceof Failure && !hasSeen && !isTransient(result)) throw result;
      onLook(result);
      if (!(result instanceof Failure) && isOver(result)) return;
      hasSeen ||= !(result instanceof Failure);
      display.show(linesOf(result));
      await session.host.clock.sleep(pause, signal);
    }
  } finally {
    await display.close();
  }
}
