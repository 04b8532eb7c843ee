import { Box, useInput } from 'ink';
import { useEffect, useState } from 'react';
import { line, toned } from '../lines.ts';
import { moveDetails, moveTitle, type MoveView } from '../preview.ts';
import type { Terminal } from '../terminal.ts';
import { answerTo, type Answer } from './confirm.tsx';
import { Lines, Spans } from './lines.tsx';
import { ask } from './mount.tsx';

export interface Choice {
  answer: Answer;
  /** The positions of the moves that stay ticked. */
  ticked: Set<number>;
}

interface Props {
  verb: string;
  moves: MoveView[];
  rows: number;
  onChoice: (choice: Choice) => void;
}

const KEYS = '↑↓ move  space tick  a all  y go  n cancel';

/** The first row of a window that keeps the cursor in its middle. */
export function windowStart(cursor: number, length: number, height: number): number {
  return Math.max(Math.min(cursor - Math.floor(height / 2), length - height), 0);
}

export function Checklist({ verb, moves, rows, onChoice }: Props) {
  const [cursor, setCursor] = useState(0);
  const [ticked, setTicked] = useState(() => new Set(moves.keys()));
  const [answer, setAnswer] = useState<Answer>();
  useInput(
    (input, key) => {
      if (key.upArrow || input === 'k') setCursor((at) => Math.max(at - 1, 0));
      else if (key.downArrow || input === 'j')
        setCursor((at) => Math.min(at + 1, moves.length - 1));
      else if (input === ' ') setTicked((before) => toggled(before, cursor));
      else if (input === 'a')
        setTicked((before) => new Set(before.size < moves.length ? moves.keys() : []));
      else setAnswer(answerTo(input, key));
    },
    { isActive: answer === undefined },
  );
  useEffect(() => answer && onChoice({ answer, ticked }), [answer, ticked, onChoice]);

  const question = line(
    toned('strong', `${verb} ${ticked.size} of ${moves.length} workloads?`),
    toned('muted', ' [y/N] '),
    answer,
  );
  if (answer) return <Lines lines={[question]} />;

  const height = Math.max(Math.floor((rows - 6) / 2), 3);
  const first = windowStart(cursor, moves.length, height);
  const focused = moves[cursor];
  return (
    <Box flexDirection="column">
      {moves.slice(first, first + height).map((move, offset) => {
        const pointer = toned('accent', first + offset === cursor ? '❯ ' : '  ');
        const box = ticked.has(first + offset) ? '[x] ' : '[ ] ';
        const flag = move.warnings.length > 0 && toned('warn', ' !');
        return (
          <Spans
            key={first + offset}
            wrap="truncate-end"
            spans={line(pointer, box, moveTitle(move), flag)}
          />
        );
      })}
      <Box marginY={1} flexDirection="column">
        {(focused ? moveDetails(focused) : []).slice(0, height).map((spans, index) => (
          <Spans key={index} wrap="truncate-end" spans={spans} />
        ))}
      </Box>
      <Lines lines={[line(toned('muted', KEYS)), question]} />
    </Box>
  );
}

export function toggled<T>(set: ReadonlySet<T>, member: T): Set<T> {
  const next = new Set(set);
  if (!next.delete(member)) next.add(member);
  return next;
}

export function choose(verb: string, moves: MoveView[], terminal: Terminal): Promise<Choice> {
  const rows = terminal.output.rows || 24;
  return ask(
    (answer) => <Checklist verb={verb} moves={moves} rows={rows} onChoice={answer} />,
    terminal,
  );
}
