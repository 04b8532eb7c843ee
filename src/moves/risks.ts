// The risks of a move that a preview warns of, and that a confirmation accepts.
import type { Move } from './move.ts';

export interface Risk {
  /** The same for the same risk, however the figures in its message change. */
  key: string;
  message: string;
  /** It only explains the outcome, so a confirmed move goes on if it appears later. */
  isRemark?: boolean;
}

/** None without a message, so that a risk can be conditional. */
export function riskIf(key: string, message: string | false | undefined): Risk[] {
  return message ? [{ key, message }] : [];
}

export function vacatedClusters({ before, after }: Pick<Move, 'before' | 'after'>): string[] {
  const stays = (name: string) => after.some((target) => target.name === name);
  return before.map(({ name }) => name).filter((name) => !stays(name));
}

export function distinctRisks(risks: readonly Risk[]): Risk[] {
  return [...new Map(risks.map((risk) => [risk.message, risk])).values()];
}
