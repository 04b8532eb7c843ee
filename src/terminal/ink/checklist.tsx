// Asks which of several workloads to go ahead with.
import { Box, useInput } from 'ink';
import { useEffect, useReducer } from 'react';
import { toggled } from '../../base/collections.ts';
import { line, toned, type Line } from '../lines.ts';
import { sizeOf, type Terminal } from '../terminal.ts';
import {
  answerTo,
  optionLines,
  type Answer,
  type PromptToggle,
  type PromptReply,
} from './confirm.tsx';
import { promptKeystrokes, type Keystroke } from './keys.ts';
import { Lines, Spans } from './lines.tsx';
import { prompt } from './mount.tsx';

export interface ChecklistEntry {
  title: Line;
  /** Shown while the cursor is on it. */
  details: Line[];
  hasWarning: boolean;
  startsUnticked?: boolean;
}

export interface Choice extends PromptReply {
  /** The positions of the entries that stay ticked. */
  ticked: Set<number>;
}

interface Props {
  verb: string;
  entries: ChecklistEntry[];
  option: PromptToggle | undefined;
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
  optionKey: string | undefined;
  isOptionOn: boolean;
  answer?: Answer;
}

function afterKey(state: State, { input, key }: Keystroke): State {
  const { length, cursor, ticked } = state;
  if (state.answer) return state;
  if (key.upArrow || input === 'k') return { ...state, cursor: Math.max(cursor - 1, 0) };
  if (key.downArrow || input === 'j') return { ...state, cursor: Math.min(cursor + 1, length - 1) };
  if (input === ' ') return { ...state, ticked: toggled(ticked, cursor) };
  if (input === state.optionKey) return { ...state, isOptionOn: !state.isOptionOn };
  if (input === 'a') {
    return { ...state, ticked: new Set(ticked.size < length ? Array(length).keys() : []) };
  }
  return { ...state, answer: answerTo(input, key) };
}

function Checklist({ verb, entries, option, rows, onChoice }: Props) {
  // Keys can arrive together, so each is applied to the state that the one before it left.
  const [{ cursor, ticked, isOptionOn, answer }, press] = useReducer(afterKey, {
    length: entries.length,
    cursor: 0,
    ticked: new Set([...entries.keys()].filter((position) => !entries[position]?.startsUnticked)),
    optionKey: option?.key,
    isOptionOn: option !== undefined,
  });
  useInput((input, key) => promptKeystrokes(input, key).forEach(press), {
    isActive: answer === undefined,
  });
  useEffect(
    () => answer && onChoice({ answer, ticked, isOptionOn }),
    [answer, ticked, isOptionOn, onChoice],
  );

  const question = line(
    toned('strong', `${verb} ${ticked.size} of ${entries.length} workloads?`),
    toned('muted', ' [y/N] '),
    answer,
  );
  const offer = optionLines(option, isOptionOn);
  if (answer) return <Lines lines={[...offer, question]} />;

  const height = Math.max(Math.floor((rows - 6 - offer.length) / 2), 3);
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
      <Lines lines={[...offer, line(toned('muted', KEYS)), question]} />
    </Box>
  );
}

export function choose(
  verb: string,
  entries: ChecklistEntry[],
  option: PromptToggle | undefined,
  terminal: Terminal,
): Promise<Choice> {
  const { rows } = sizeOf(terminal.output);
  return prompt(
    (answer) => (
      <Checklist verb={verb} entries={entries} option={option} rows={rows} onChoice={answer} />
    ),
    terminal,
  );
}
