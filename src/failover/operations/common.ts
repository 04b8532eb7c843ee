// What the failover operations have in common.
import { Failure } from '../../base/errors.ts';
import { describeWorkloadOf, type Binding } from '../../karmada/api/binding.ts';
import type { Plan } from '../../moves/plan.ts';
import { riskIf } from '../../moves/risks.ts';
import { evictionsOf, malformedRecord, type Eviction } from '../protocol/eviction.ts';

export function nothingTo(verb: string, plan: Plan): Plan {
  const refusal = new Failure(
    `${describeWorkloadOf(plan.binding)} has no eviction by kubectl karmada to ${verb}`,
  );
  return { ...plan, refusal };
}

/** `only` narrows them to one cluster. */
export function evictionsFrom(binding: Binding, only: string | undefined): Eviction[] {
  return evictionsOf(binding).filter(({ cluster }) => only === undefined || cluster === only);
}

export function withMalformedRisk(plan: Plan): Plan {
  const malformed = riskIf('malformed', malformedRecord(plan.observation)?.message);
  return { ...plan, risks: [...plan.risks, ...malformed] };
}
