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

export const dataRisk = (message: string): Risk => ({ key: 'data', message });

export function vacatedClusters({ before, after }: Pick<Move, 'before' | 'after'>): string[] {
  const isVacated = (cluster: string) => !after.some(({ name }) => name === cluster);
  return before.map(({ name }) => name).filter(isVacated);
}

export function distinctRisks(risks: readonly Risk[]): Risk[] {
  const byMessage = new Map<string, Risk>();
  for (const risk of risks) byMessage.set(risk.message, risk);
  return [...byMessage.values()];
}
