import { count, listed } from '../base/text.ts';
import {
  describeWorkloadOf,
  policyOf,
  schedulerSays,
  type Binding,
} from '../karmada/api/binding.ts';
import { describePlacement } from '../karmada/api/targets.ts';
import { describeKey } from '../kube/objects.ts';
import { changesPlacement, moveFrom, warningsOf, type Move } from '../moves/move.ts';
import { ownersOf, type Dependencies } from '../propagation/dependencies.ts';
import { planRebalance } from '../rebalance/plan.ts';
import type { ClusterState } from '../scheduler/cluster-state.ts';
import { ineffectiveSettings } from '../scheduler/explain/ineffective-settings.ts';
import { SCHEDULE_REASONS, SKIP_REASONS } from '../scheduler/explain/messages.ts';
import { describeStrategy, reasoningOf } from '../scheduler/explain/reasoning.ts';
import { predict, type Prediction } from '../scheduler/predict.ts';
import { moveView } from './preview.ts';
import type { WhyView } from './why.ts';

function describePolicy(binding: Binding): string {
  const policy = policyOf(binding);
  return policy ? `${policy.kind} ${describeKey(policy)}` : 'none';
}

export function rebalanceOf(
  binding: Binding,
  clusterState: ClusterState,
  dependencies: Dependencies,
): Move {
  return planRebalance(binding, clusterState, {
    isBulk: false,
    force: false,
    deleteData: false,
    dependencies,
  });
}

/** A dependency has no clusters of its own: it is wherever its owners are. */
export function describeWhereabouts(binding: Binding): string {
  const { clusters = [], requiredBy = [] } = binding.spec;
  if (clusters.length > 0 || requiredBy.length === 0) return describePlacement(clusters);
  const names = new Set(
    requiredBy.flatMap((owner) => owner.clusters ?? []).map(({ name }) => name),
  );
  return `${[...names].join(', ') || 'nowhere'} (follows ${listed(ownersOf(binding))})`;
}

function describeNext(move: Move, { skipReason, scheduleReason }: Prediction): string {
  if (skipReason) return `the scheduler leaves it alone, because ${SKIP_REASONS[skipReason]}`;
  if (!scheduleReason)
    return 'it stays: Karmada moves nothing until the policy or the replicas change';
  const outcome = changesPlacement(move)
    ? `it goes to ${describePlacement(move.after)}`
    : 'it stays';
  const result = move.unschedulable
    ? `scheduling fails (${move.unschedulable}), and ${outcome}`
    : outcome;
  return `${result}; the scheduler looks at it because ${SCHEDULE_REASONS[scheduleReason]}`;
}

function describeSize({ spec }: Binding): string | undefined {
  const requests = Object.entries(spec.replicaRequirements?.resourceRequest ?? {});
  const each = requests.map(([resource, amount]) => `${amount} ${resource}`).join(', ');
  return spec.replicas
    ? `${count(spec.replicas, 'replica')}${each && `, each asking for ${each}`}`
    : undefined;
}

export function whyView(
  binding: Binding,
  clusterState: ClusterState,
  dependencies: Dependencies,
): WhyView {
  const prediction = predict(binding, clusterState);
  const next = moveFrom(binding, prediction);
  // A binding at rest gives the scheduler nothing to do, so a fresh run shows the reasoning.
  const [pass] = (
    prediction.scheduleReason ? prediction : predict(binding, clusterState, { fresh: true })
  ).passes;
  const facts = Object.entries({
    Policy: describePolicy(binding),
    Size: describeSize(binding),
    Strategy: describeStrategy(binding),
    Now: describeWhereabouts(binding),
    Reported: schedulerSays(binding),
    Next: describeNext(next, prediction),
  });
  return {
    workload: describeWorkloadOf(binding),
    facts: facts.filter((fact): fact is [string, string] => fact[1] !== undefined),
    viewpoint: prediction.scheduleReason
      ? 'as the scheduler sees them now'
      : 'as a fresh scheduling would see them',
    reasoning: pass && reasoningOf(pass),
    ineffectiveSettings: ineffectiveSettings(binding, clusterState.members),
    warnings: prediction.skipReason ? [] : warningsOf(next),
    rebalance: moveView(rebalanceOf(binding, clusterState, dependencies)),
  };
}
