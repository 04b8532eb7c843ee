// Asks a yes-or-no question.
import { useInput, type Key } from 'ink';
import { useEffect, useReducer } from 'react';
import { line, toned, type Line } from '../lines.ts';
import type { Terminal } from '../terminal.ts';
import { promptKeystrokes, type Keystroke } from './keys.ts';
import { Lines } from './lines.tsx';
import { prompt } from './mount.tsx';

export type Answer = 'yes' | 'no' | 'interrupted';

export function answerTo(input: string, key: Partial<Key>): Answer | undefined {
  if (key.ctrl) return input === 'c' || input === 'd' ? 'interrupted' : undefined;
  if (/^y(es)?\s*$/i.test(input)) return 'yes';
  return /^[nq]/i.test(input) || key.return || key.escape ? 'no' : undefined;
}

/** A way of doing it that is chosen until its key is pressed. */
export interface PromptToggle {
  key: string;
  label: string;
}

export interface PromptReply {
  answer: Answer;
  isOptionOn: boolean;
}

export function optionLines(option: PromptToggle | undefined, isOn: boolean): Line[] {
  return option
    ? [line(isOn ? '[x] ' : '[ ] ', option.label, toned('muted', `  (${option.key} to change)`))]
    : [];
}

interface Props {
  question: string;
  option: PromptToggle | undefined;
  onReply: (reply: PromptReply) => void;
}

function Confirm({ question, option, onReply }: Props) {
  const afterKey = (state: { answer?: Answer; isOptionOn: boolean }, { input, key }: Keystroke) => {
    if (state.answer) return state;
    if (input === option?.key) return { isOptionOn: !state.isOptionOn };
    return { ...state, answer: answerTo(input, key) };
  };
  const [{ answer, isOptionOn }, press] = useReducer(afterKey, {
    isOptionOn: option !== undefined,
  });
  useInput((input, key) => promptKeystrokes(input, key).forEach(press), {
    isActive: answer === undefined,
  });
  useEffect(() => answer && onReply({ answer, isOptionOn }), [answer, isOptionOn, onReply]);

  const shown = answer === 'interrupted' ? '^C' : answer;
  const asked = line(toned('strong', question), toned('muted', ' [y/N] '), shown);
  return <Lines lines={[...optionLines(option, isOptionOn), asked]} />;
}

export function confirm(
  question: string,
  option: PromptToggle | undefined,
  terminal: Terminal,
): Promise<PromptReply> {
  return prompt(
    (reply) => <Confirm question={question} option={option} onReply={reply} />,
    terminal,
  );
}
