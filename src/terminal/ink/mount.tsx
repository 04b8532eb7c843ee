// Starts and stops Ink on a terminal.
import type { ReactNode } from 'react';
import { sizeOf, type Terminal } from '../terminal.ts';
import { discardTypedAhead } from '../typed-ahead.ts';
import { HasColor } from './lines.tsx';

// Ink is awaited, not imported above, because the bundle loads its layout engine on demand.
const loadInk = () => import('ink');

export async function printView(view: ReactNode, { output, hasColor }: Terminal): Promise<void> {
  const { renderToString } = await loadInk();
  const { columns } = sizeOf(output);
  output.write(`${renderToString(<HasColor value={hasColor}>{view}</HasColor>, { columns })}\n`);
}

export interface Mounted {
  show(view: ReactNode): void;
  /** Leaves the last frame on the screen, and gives the terminal back. */
  unmount(): Promise<void>;
}

export async function mount(view: ReactNode, terminal: Terminal): Promise<Mounted> {
  const { render } = await loadInk();
  // Ink would draw nothing on a terminal without a size.
  Object.assign(terminal.output, sizeOf(terminal.output));
  const themed = (content: ReactNode) => <HasColor value={terminal.hasColor}>{content}</HasColor>;
  const resumeMeter = terminal.suspendMeter();
  const instance = render(themed(view), {
    stdin: terminal.input as NodeJS.ReadStream,
    stdout: terminal.output as NodeJS.WriteStream,
    exitOnCtrlC: false,
    patchConsole: false,
  });
  const exited = instance.waitUntilExit();
  return {
    show: (next) => instance.rerender(themed(next)),
    unmount: async () => {
      instance.unmount();
      await exited.finally(resumeMeter);
    },
  };
}

/** Shows a view until it answers, or until the command is interrupted. */
export async function ask<T>(view: (answer: (value: T) => void) => ReactNode, terminal: Terminal) {
  const { signal } = terminal;
  let answer: (value: T | undefined) => void = () => {};
  const answered = new Promise<T | undefined>((resolve) => (answer = resolve));
  const giveUp = () => answer(undefined);
  const mounted = await mount(view(answer), terminal);
  signal.addEventListener('abort', giveUp);
  try {
    signal.throwIfAborted();
    const value = await answered;
    signal.throwIfAborted();
    return value as T;
  } finally {
    signal.removeEventListener('abort', giveUp);
    await mounted.unmount();
  }
}

/** The same, for a question that no earlier key may answer. */
export async function prompt<T>(
  view: (answer: (value: T) => void) => ReactNode,
  terminal: Terminal,
) {
  // Keys can be typed while Ink loads.
  await loadInk();
  await discardTypedAhead(terminal.input);
  return ask(view, terminal);
}
