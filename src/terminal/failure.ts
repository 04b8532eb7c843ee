// Formats an error: its message, the line of the file, and the hint.
import { describeFailure, type Failure, type Location } from '../base/errors.ts';
import { line, toned, type Line } from './lines.ts';

const MAX_EXCERPT_LENGTH = 160;

function excerpt({ line: number, text }: Location): Line[] {
  const code = text?.trim();
  if (!code) return [];
  const shown = code.length > MAX_EXCERPT_LENGTH ? `${code.slice(0, MAX_EXCERPT_LENGTH)}…` : code;
  return [line(toned('muted', `  ${number} | `), shown)];
}

/** The offending line of the file, and the hint. */
export function failureDetails({ location, hint }: Pick<Failure, 'location' | 'hint'>): Line[] {
  return [
    ...(location ? excerpt(location) : []),
    ...(hint ? [line(toned('accent', 'hint: '), hint)] : []),
  ];
}

export function failureLines(failure: Failure): Line[] {
  return [line(toned('bad', 'error: '), describeFailure(failure)), ...failureDetails(failure)];
}
