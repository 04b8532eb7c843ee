// One pass of Karmada's scheduler: filter, score, select and assign, for each affinity group in turn.
import { count } from '../base/text.ts';
import type { Target } from '../karmada/api/binding.ts';
import { divide } from './assign/divide.ts';
import { targetsOf, type Division } from './assign/division.ts';
import { rank, type Candidate } from './candidates.ts';
import { isSchedulingFailure, type SchedulingFailure } from './failure.ts';
import { filterAdmitted, filterClusters, type FilterResult } from './filter/filters.ts';
import type { Members } from './members.ts';
import { overflows, type ScheduleRequest } from './request.ts';
import { selectClusters, spreads, type SpreadSelection } from './spread/select.ts';

/** The trace of one affinity group's try. It has either targets or a failure. */
export interface Attempt {
  request: ScheduleRequest;
  members: Members;
  /** The filters' results for the clusters that the affinity admits. */
  admitted: FilterResult[];
  candidates: Candidate[];
  selection?: SpreadSelection;
  divisions: Division[];
  targets?: Target[];
  failure?: SchedulingFailure;
}

/** Whether the clusters' free room can change the answer. */
export function usesAvailableReplicas(request: ScheduleRequest): boolean {
  const dividesByRoom = request.strategy === 'dynamic' || request.strategy === 'aggregated';
  return spreads(request) || (request.hasShares && (dividesByRoom || overflows(request)));
}

/** Takes the attempt through selection and assignment, as far as it gets. */
function place(trace: Attempt): Target[] | SchedulingFailure {
  const { request, candidates, members } = trace;
  if (candidates.length === 0) {
    const message = `no cluster fits: 0 of ${count(members.size, 'cluster')} can be used`;
    return { reason: 'NoClusterFit', message };
  }
  const selection = spreads(request) ? selectClusters(candidates, request) : undefined;
  if (selection && isSchedulingFailure(selection)) return selection;
  trace.selection = selection;

  const chosen = selection?.chosen ?? candidates;
  if (!request.hasShares) return chosen.map(({ name }) => ({ name }));
  const divisions = divide(chosen, request);
  if (isSchedulingFailure(divisions)) return divisions;
  trace.divisions = divisions;
  return targetsOf(divisions);
}

function attempt(members: Members, request: ScheduleRequest): Attempt {
  const admitted = filterAdmitted(members, request);
  const candidates = rank(admitted, request, usesAvailableReplicas(request));
  const trace: Attempt = { request, members, admitted, candidates, divisions: [] };
  const result = place(trace);
  if (isSchedulingFailure(result)) trace.failure = result;
  else trace.targets = result;
  return trace;
}

/** What the filters made of every cluster. Only an explanation needs that. */
export function filterResultsOf({ members, request }: Attempt): FilterResult[] {
  return filterClusters(members, request);
}

export interface Pass {
  attempts: Attempt[];
  /** The attempt that succeeded; if none did, the first, whose error stands. */
  decisive: Attempt;
}

/** A steady pass resumes at the group that it last used; in newer releases, a fresh one starts over. */
export function runPass(
  members: Members,
  request: ScheduleRequest,
  lastGroup: string | undefined,
): Pass {
  const groups = request.placement.clusterAffinities ?? [];
  if (groups.length === 0) {
    const only = attempt(members, request);
    return { attempts: [only], decisive: only };
  }
  const resumeAt = groups.findIndex(({ affinityName }) => affinityName === lastGroup);
  const startsOver = request.isFresh && request.release.restartsAtFirstGroup;
  const [group, ...fallbacks] = groups.slice(startsOver ? 0 : Math.max(resumeAt, 0));
  const first = attempt(members, { ...request, group });
  const attempts = [first];
  for (const fallback of fallbacks) {
    if (attempts.at(-1)?.targets) break;
    attempts.push(attempt(members, { ...request, group: fallback }));
  }
  return { attempts, decisive: attempts.find(({ targets }) => targets) ?? first };
}

/** The first group's error stands, although a later group's is often the one to fix. */
export function failureOf({
  attempts,
  decisive: { failure },
}: Pass): SchedulingFailure | undefined {
  if (!failure) return undefined;
  const later = attempts
    .slice(1)
    .map((each) => `in the group "${each.request.group?.affinityName}", ${each.failure?.message}`);
  return { ...failure, message: [failure.message, ...later].join('; ') };
}
