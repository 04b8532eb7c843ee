// Puts frames on the terminal, and hands keys to the store.
import { Box, useInput } from 'ink';
import { useSyncExternalStore } from 'react';
import { line, textOf, toned, type Line } from '../../terminal/lines.ts';
import type { Reaction, ScreenState } from './state.ts';
import { ScreenStore } from './store.ts';
import type { Dashboard } from './tab.ts';
import type { Terminal } from '../../terminal/terminal.ts';
import { keystrokes } from '../../terminal/ink/keys.ts';
import { Lines, Spans } from '../../terminal/ink/lines.tsx';
import { ask } from '../../terminal/ink/mount.tsx';

const ENTER_FULL_SCREEN = '\x1b[?1049h\x1b[H';
const LEAVE_FULL_SCREEN = '\x1b[?1049l';

function Screen({
  store,
  onLeave,
}: {
  store: ScreenStore;
  onLeave: (reaction: Required<Reaction>) => void;
}) {
  const lines = useSyncExternalStore(store.subscribe, store.lines);
  useInput((input, key) => {
    const reaction = store.press(keystrokes(input, key));
    if (reaction) onLeave(reaction);
  });

  const filled = (spans: Line) => (textOf(spans) === '' ? [{ text: ' ' }] : spans);
  return (
    <Box flexDirection="column">
      {lines.map((spans, index) => (
        <Spans key={index} spans={filled(spans)} wrap="truncate" />
      ))}
    </Box>
  );
}

/** Holds the whole terminal until a key asks for something that the screen cannot do itself. */
export async function showScreen(dashboard: Dashboard, first: ScreenState, terminal: Terminal) {
  terminal.output.write(ENTER_FULL_SCREEN);
  try {
    const store = new ScreenStore(dashboard, first, terminal.output);
    return await ask<Required<Reaction>>(
      (answer) => <Screen store={store} onLeave={answer} />,
      terminal,
    );
  } finally {
    terminal.output.write(LEAVE_FULL_SCREEN);
  }
}

function Pause({ onKey }: { onKey: () => void }) {
  useInput(onKey);
  return <Lines lines={[[], line(toned('muted', 'Press any key to go back.'))]} />;
}

export function waitForKey(terminal: Terminal): Promise<void> {
  return ask<void>((answer) => <Pause onKey={() => answer()} />, terminal);
}
