import { useInput } from 'ink';
import { useEffect, useState } from 'react';
import { line, toned } from '../lines.ts';
import type { Terminal } from '../terminal.ts';
import { Lines } from './lines.tsx';
import { ask } from './mount.tsx';

export type Answer = 'yes' | 'no' | 'interrupted';

function Confirm({ question, onAnswer }: { question: string; onAnswer: (a: Answer) => void }) {
  const [answer, setAnswer] = useState<Answer>();
  useInput(
    (input, key) => {
      if (key.ctrl) setAnswer(input === 'c' || input === 'd' ? 'interrupted' : undefined);
      else if (/^y(es)?\s*$/i.test(input)) setAnswer('yes');
      else if (/^[nq]/i.test(input) || key.return || key.escape) setAnswer('no');
    },
    { isActive: answer === undefined },
  );
  useEffect(() => answer && onAnswer(answer), [answer, onAnswer]);

  const shown = answer === 'interrupted' ? '^C' : answer;
  return <Lines lines={[line(toned('strong', question), toned('muted', ' [y/N] '), shown)]} />;
}

export function confirm(question: string, terminal: Terminal): Promise<Answer> {
  return ask((answer) => <Confirm question={question} onAnswer={answer} />, terminal);
}
