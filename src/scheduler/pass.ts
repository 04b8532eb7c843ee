// One pass of the scheduler: filter, select and divide, for each affinity group until one works.
import type { Target } from '../karmada/api/binding.ts';
import { count } from '../base/text.ts';
import { isImpasse, rank, type Candidate, type Impasse } from './candidates.ts';
import { divide, targetsOf, type Division } from './assign/divide.ts';
import { judge, type Verdict } from './filter/filters.ts';
import type { Members } from './members.ts';
import { overflows, type Request } from './request.ts';
import { select, spreads, type Selection } from './spread/select.ts';

/** The trace of one affinity group's try. It has either targets or an impasse. */
export interface Attempt {
  request: Request;
  verdicts: Verdict[];
  candidates: Candidate[];
  selection?: Selection;
  divisions: Division[];
  targets?: Target[];
  impasse?: Impasse;
}

/** Whether the clusters' free room can change the answer. */
export function weighsRoom(request: Request): boolean {
  const dividesByRoom = request.strategy === 'dynamic' || request.strategy === 'aggregated';
  return spreads(request) || (request.hasShares && (dividesByRoom || overflows(request)));
}

function attempt(members: Members, request: Request): Attempt {
  const verdicts = judge(members, request);
  const candidates = rank(verdicts, request, weighsRoom(request));
  const trace = { request, verdicts, candidates, divisions: [] };
  if (candidates.length === 0) {
    const message = `no cluster fits: 0 of ${count(members.size, 'cluster')} can be used`;
    return { ...trace, impasse: { reason: 'NoClusterFit', message } };
  }
  const selection = spreads(request) ? select(candidates, request) : undefined;
  if (selection && isImpasse(selection)) return { ...trace, impasse: selection };

  const chosen = selection?.chosen ?? candidates;
  if (!request.hasShares) {
    return { ...trace, selection, targets: chosen.map(({ name }) => ({ name })) };
  }
  const divisions = divide(chosen, request);
  if (isImpasse(divisions)) return { ...trace, selection, impasse: divisions };
  return { ...trace, selection, divisions, targets: targetsOf(divisions) };
}

export interface Pass {
  attempts: Attempt[];
  /** The attempt that succeeded; if none did, the first, whose error stands. */
  decisive: Attempt;
}

/** A steady pass resumes at the group that it last used; a fresh one starts at the first. */
export function runPass(members: Members, request: Request, lastGroup: string | undefined): Pass {
  const groups = request.placement.clusterAffinities ?? [];
  const resumeAt = groups.findIndex(({ affinityName }) => affinityName === lastGroup);
  const [group, ...fallbacks] = groups.slice(request.isFresh ? 0 : Math.max(resumeAt, 0));
  const first = attempt(members, { ...request, group });
  const attempts = [first];
  for (const fallback of fallbacks) {
    if (attempts.at(-1)?.targets) break;
    attempts.push(attempt(members, { ...request, group: fallback }));
  }
  return { attempts, decisive: attempts.find(({ targets }) => targets) ?? first };
}
