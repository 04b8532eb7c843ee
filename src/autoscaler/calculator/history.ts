// The recent proposals and scale events that windows and policies need, kept in an annotation.
import { number, type InferOutput } from 'valibot';
import { Failure } from '../../base/errors.ts';
import { describePath, isObject, parseJson } from '../../base/json.ts';
import { OUR_PREFIX } from '../../karmada/api/resources.ts';
import { validate, fields, integer, listOf, optional } from '../../kube/schema.ts';
import { ALGORITHMS, type Algorithm } from './defects.ts';
import type { Autoscaler } from '../schemas.ts';

export const HISTORY = `${OUR_PREFIX}/fhpa-history`;
export const ALGORITHM = `${OUR_PREFIX}/fhpa-algorithm`;

/** `at` is in milliseconds since 1970. For a proposal it is the last time that it was made. */
const entries = listOf(fields({ at: number(), replicas: integer }));
const historySchema = fields({
  proposals: entries,
  added: entries,
  removed: entries,
  /** When old pods last took load, for as long as samples may show that. */
  overlappedAt: optional(number()),
});

export type History = InferOutput<typeof historySchema>;

export const NO_HISTORY: History = { proposals: [], added: [], removed: [] };

/** As on a controller's first sync, where the current count is taken as a proposal. */
export function firstHistory(current: number, now: number): History {
  return { ...NO_HISTORY, proposals: [{ at: now, replicas: current }] };
}

export function withProposal(
  history: History,
  replicas: number,
  now: number,
  longestWindow: number,
): History {
  const earlier = history.proposals.filter(
    (each) => each.at >= now - longestWindow && each.replicas !== replicas,
  );
  return { ...history, proposals: [...earlier, { at: now, replicas }] };
}

/** Like Karmada, overwrites the last event in this direction that is too old for any policy. */
export function withChange(
  history: History,
  change: number,
  now: number,
  longestPeriod: number,
): History {
  const list = change > 0 ? 'added' : 'removed';
  const entry = { at: now, replicas: Math.abs(change) };
  const slot = history[list].findLastIndex(({ at }) => at < now - longestPeriod);
  return {
    ...history,
    [list]: slot === -1 ? [...history[list], entry] : history[list].with(slot, entry),
  };
}

/** False when only the time of the last proposal or overlap differs, which saves a write on most syncs. */
export function isWorthSaving(saved: History | undefined, history: History): boolean {
  const withoutTimes = ({ proposals, added, removed, overlappedAt }: History) =>
    JSON.stringify([proposals.at(-1)?.replicas, added, removed, overlappedAt === undefined]);
  return !saved || withoutTimes(saved) !== withoutTimes(history);
}

function parseHistory({ metadata }: Autoscaler): History | Failure | undefined {
  const text = metadata.annotations?.[HISTORY];
  if (text === undefined) return undefined;
  const value = parseJson(text);
  if (!isObject(value)) return new Failure('it is not a JSON object');
  const history = validate(historySchema, value);
  if (!(history instanceof Failure)) return history;
  return new Failure(`${describePath(history.path)} ${history.problem}`);
}

/**
 * Undefined when the annotation is absent or malformed; `historyWarnings` tells which.
 *
 * A repeated proposal is not saved again, so the last one's time may be too early. It is taken to
 * be now, which can make a stabilization window last longer, but never end early. So is an overlap's.
 */
export function savedHistory(autoscaler: Autoscaler, now: number): History | undefined {
  const history = parseHistory(autoscaler);
  if (!history || history instanceof Failure) return undefined;
  const last = history.proposals.at(-1);
  if (!last) return undefined;
  return {
    ...history,
    proposals: history.proposals.with(-1, { ...last, at: now }),
    overlappedAt: history.overlappedAt === undefined ? undefined : now,
  };
}

export function historyWarnings(autoscaler: Autoscaler): string[] {
  const history = parseHistory(autoscaler);
  if (!(history instanceof Failure)) return [];
  return [
    `the annotation ${HISTORY} is malformed, so earlier proposals and scale events are left out: ${history.message}`,
  ];
}

export function algorithmWarnings(autoscaler: Autoscaler): string[] {
  const text = autoscaler.metadata.annotations?.[ALGORITHM];
  if (text === undefined || recordedAlgorithm(autoscaler)) return [];
  return [`the annotation ${ALGORITHM} is ignored: "${text}" is not ${ALGORITHMS.join(' or ')}`];
}

export function recordedAlgorithm({ metadata }: Autoscaler): Algorithm | undefined {
  return ALGORITHMS.find((algorithm) => algorithm === metadata.annotations?.[ALGORITHM]);
}

/** The one that the user chose, or else the one that is in charge of this FederatedHPA. */
export function algorithmFor(autoscaler: Autoscaler, chosen: Algorithm | undefined): Algorithm {
  return chosen ?? recordedAlgorithm(autoscaler) ?? 'karmada';
}
