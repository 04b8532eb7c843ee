// Asks which of several workloads to go ahead with.
import { Box, useInput } from 'ink';
import { useEffect, useReducer } from 'react';
import { toggled } from '../../base/collections.ts';
import { line, toned, type Line } from '../lines.ts';
import { sizeOf, type Terminal } from '../terminal.ts';
import { answerTo, type Answer } from './confirm.tsx';
import { keystrokes, type Keystroke } from './keys.ts';
import { Lines, Spans } from './lines.tsx';
import { ask } from './mount.tsx';

export interface ChecklistEntry {
  title: Line;
  /** Shown while the cursor is on it. */
  details: Line[];
  hasWarning: boolean;
}

export interface Choice {
  answer: Answer;
  /** The positions of the entries that stay ticked. */
  ticked: Set<number>;
}

interface Props {
  verb: string;
  entries: ChecklistEntry[];
  rows: number;
  onChoice: (choice: Choice) => void;
}

const KEYS = '↑↓ move  space tick  a all  y go  n cancel';

/** The first row of a window that keeps the cursor in its middle. */
function windowStart(cursor: number, length: number, height: number): number {
  return Math.max(Math.min(cursor - Math.floor(height / 2), length - height), 0);
}

interface State {
  length: number;
  cursor: number;
  ticked: Set<number>;
  answer?: Answer;
}

function afterKey(state: State, { input, key }: Keystroke): State {
  const { length, cursor, ticked } = state;
  if (state.answer) return state;
  if (key.upArrow || input === 'k') return { ...state, cursor: Math.max(cursor - 1, 0) };
  if (key.downArrow || input === 'j') return { ...state, cursor: Math.min(cursor + 1, length - 1) };
  if (input === ' ') return { ...state, ticked: toggled(ticked, cursor) };
  if (input === 'a') {
    return { ...state, ticked: new Set(ticked.size < length ? Array(length).keys() : []) };
  }
  return { ...state, answer: answerTo(input, key) };
}

function Checklist({ verb, entries, rows, onChoice }: Props) {
  // Keys can arrive together, so each is applied to the state that the one before it left.
  const [{ cursor, ticked, answer }, press] = useReducer(afterKey, {
    length: entries.length,
    cursor: 0,
    ticked: new Set(entries.keys()),
  });
  useInput((input, key) => keystrokes(input, key).forEach(press), {
    isActive: answer === undefined,
  });
  useEffect(() => answer && onChoice({ answer, ticked }), [answer, ticked, onChoice]);

  const question = line(
    toned('strong', `${verb} ${ticked.size} of ${entries.length} workloads?`),
    toned('muted', ' [y/N] '),
    answer,
  );
  if (answer) return <Lines lines={[question]} />;

  const height = Math.max(Math.floor((rows - 6) / 2), 3);
  const first = windowStart(cursor, entries.length, height);
  const focused = entries[cursor];
  return (
    <Box flexDirection="column">
      {entries.slice(first, first + height).map((entry, offset) => {
        const pointer = toned('accent', first + offset === cursor ? '❯ ' : '  ');
        const box = ticked.has(first + offset) ? '[x] ' : '[ ] ';
        const flag = entry.hasWarning && toned('warn', ' !');
        return (
          <Spans
            key={first + offset}
            wrap="truncate-end"
            spans={line(pointer, box, entry.title, flag)}
          />
        );
      })}
      <Box marginY={1} flexDirection="column">
        {(focused?.details ?? []).slice(0, height).map((spans, index) => (
          <Spans key={index} wrap="truncate-end" spans={spans} />
        ))}
      </Box>
      <Lines lines={[line(toned('muted', KEYS)), question]} />
    </Box>
  );
}

export function choose(
  verb: string,
  entries: ChecklistEntry[],
  terminal: Terminal,
): Promise<Choice> {
  const { rows } = sizeOf(terminal.output);
  return ask(
    (answer) => <Checklist verb={verb} entries={entries} rows={rows} onChoice={answer} />,
    terminal,
  );
}
