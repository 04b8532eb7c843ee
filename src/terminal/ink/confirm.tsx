// Asks a yes-or-no question.
import { useInput, type Key } from 'ink';
import { useEffect, useState } from 'react';
import { line, toned } from '../lines.ts';
import type { Terminal } from '../terminal.ts';
import { Lines } from './lines.tsx';
import { ask } from './mount.tsx';

export type Answer = 'yes' | 'no' | 'interrupted';

export function answerTo(input: string, key: Partial<Key>): Answer | undefined {
  if (key.ctrl) return input === 'c' || input === 'd' ? 'interrupted' : undefined;
  if (/^y(es)?\s*$/i.test(input)) return 'yes';
  return /^[nq]/i.test(input) || key.return || key.escape ? 'no' : undefined;
}

function Confirm({ question, onAnswer }: { question: string; onAnswer: (a: Answer) => void }) {
  const [answer, setAnswer] = useState<Answer>();
  useInput((input, key) => setAnswer(answerTo(input, key)), { isActive: answer === undefined });
  useEffect(() => answer && onAnswer(answer), [answer, onAnswer]);

  const shown = answer === 'interrupted' ? '^C' : answer;
  return <Lines lines={[line(toned('strong', question), toned('muted', ' [y/N] '), shown)]} />;
}

export function confirm(question: string, terminal: Terminal): Promise<Answer> {
  return ask((answer) => <Confirm question={question} onAnswer={answer} />, terminal);
}
