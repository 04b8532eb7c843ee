// Why a template has the policy that it has, or none.
import { describeWorkload } from '../karmada/api/binding.ts';
import { describeObject, priorityOf } from '../karmada/api/policy.ts';
import {
  advantageOf,
  contendersFor,
  outranks,
  type Contender,
} from '../propagation/policy-choice.ts';
import { isClaimedBy } from '../propagation/claim.ts';
import { RANK, type Rank } from '../propagation/selectors.ts';
import { nearMisses, onlyFollows } from './claim-link.ts';
import type { WorkloadStatus } from './diagnose.ts';
import type { DiagnosisContext } from './facts.ts';

const MAX_MISSES = 3;

const SELECTS_BY: Record<Rank, string> = {
  [RANK.none]: 'nothing',
  [RANK.kind]: 'kind',
  [RANK.labels]: 'labels',
  [RANK.name]: 'name',
};

export interface PolicyVerdict {
  role: 'holder' | 'loser' | 'miss';
  text: string;
}

function whyItLoses(loser: Contender, holder: Contender): string {
  switch (advantageOf(holder, loser)) {
    case 'scope':
      return 'a policy of the namespace comes before a cluster-wide one';
    case 'priority':
      return `its priority, ${priorityOf(loser.policy)}, is below ${priorityOf(holder.policy)}`;
    case 'rank':
      return `it selects by ${SELECTS_BY[loser.rank]}, and ${SELECTS_BY[holder.rank]} counts for more`;
    default:
      return 'they tie, and its name sorts later';
  }
}

function whyItCameTooLate({ policy }: Contender, holder: Contender['policy']): string {
  const edge =
    priorityOf(policy) > priorityOf(holder)
      ? `has the higher priority, ${priorityOf(policy)}`
      : 'would win a fresh choice';
  if (!outranks(policy, holder)) return `${edge}, but a claim sticks`;
  if (policy.spec.preemption !== 'Always') {
    return `${edge}, but a claim sticks unless preemption is Always`;
  }
  return `${edge}, but preempts only with the gate PropagationPolicyPreemption, and only when it is created or edited`;
}

export function explainClaim(
  { facts, policy: claim }: WorkloadStatus,
  context: DiagnosisContext,
): PolicyVerdict[] {
  const { template, decision, binding } = facts;
  if (!decision) {
    return claim ? [{ role: 'holder', text: `${describeWorkload(claim)} holds it` }] : [];
  }
  const { policy } = decision;
  if (!policy) {
    const misses = onlyFollows(binding) ? [] : nearMisses(facts, context).slice(0, MAX_MISSES);
    return misses.map(({ subject, difference }) => ({
      role: 'miss',
      text: `${describeObject(subject)} ${difference}`,
    }));
  }
  const contenders = contendersFor(template, context.state);
  const position = contenders.findIndex((each) => each.policy === policy);
  const holder = contenders[position];
  const holds = isClaimedBy(template, policy) ? 'holds it' : 'is next to claim it';
  const how = holder
    ? `, selecting by ${SELECTS_BY[holder.rank]} at priority ${priorityOf(policy)}`
    : ', and no longer matches it';
  const others = contenders.flatMap((each, index): PolicyVerdict[] => {
    if (each === holder) return [];
    const cause =
      holder && index > position
        ? `loses: ${whyItLoses(each, holder)}`
        : whyItCameTooLate(each, policy);
    return [{ role: 'loser', text: `${describeObject(each.policy)} matches too, and ${cause}` }];
  });
  return [{ role: 'holder', text: `${describeObject(policy)} ${holds}${how}` }, ...others];
}
