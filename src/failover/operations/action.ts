// A failover operation, as an action that waves can carry out with no controller running.
import { Failure, type Warn } from '../../base/errors.ts';
import { describeWorkloadOf, resourceOf, type Binding } from '../../karmada/api/binding.ts';
import type { LiveFleet } from '../../karmada/fleet/live-fleet.ts';
import { rereadAll, type PollOptions } from '../../karmada/fleet/poll.ts';
import { formatDuration } from '../../kube/duration.ts';
import type { MoveAction, MoveRun } from '../../moves/action.ts';
import type { Move } from '../../moves/move.ts';
import { riskIf } from '../../moves/risks.ts';
import { runToCompletion } from '../../moves/step-runner.ts';
import type { Step, Write } from '../../moves/step.ts';
import { isSchedulerBusy, PATIENCE_WITH_SCHEDULER, SCHEDULER_BUSY } from '../../moves/trigger.ts';
import { listDependencies, type Dependencies } from '../../propagation/dependencies.ts';
import type { ClusterState } from '../../scheduler/cluster-state.ts';
import { observe } from '../observe.ts';
import { malformedRecord, type Observation } from '../protocol/observation.ts';
import { isData } from '../protocol/pinning.ts';
import type { FailoverOperation } from './operation.ts';

export function planOperation(
  operation: FailoverOperation,
  observation: Observation,
  clusterState: ClusterState | undefined,
): Move {
  const move = operation.plan(observation, clusterState);
  const malformed = riskIf('malformed', malformedRecord(observation)?.message);
  return { ...move, risks: [...move.risks, ...malformed] };
}

export interface OperationSetup {
  fleet: LiveFleet;
  poll: PollOptions;
  dependencies: Dependencies;
  readClusterState: MoveAction['readClusterState'];
  warn: Warn;
}

async function carryOut(
  operation: FailoverOperation,
  move: Move,
  run: MoveRun,
  setup: OperationSetup,
) {
  const { fleet, poll, warn } = setup;
  const { binding } = move;
  const { namespace } = binding.metadata;
  // A dependency may have come since the preview.
  const listed = namespace ? await listDependencies(fleet, namespace, warn) : undefined;
  const dependencies = listed?.of(binding) ?? [];
  const patienceEnds = fleet.clock.monotonic() + PATIENCE_WITH_SCHEDULER;

  const nextStep = async (current: Binding, signal: AbortSignal): Promise<Step> => {
    const observation = await observe(
      fleet,
      current,
      await rereadAll(fleet.client, dependencies, signal),
    );
    const step = operation.decide(observation, run.clusterState, move, run);
    const couldBeOverwritten = step.kind === 'write' && step.relocates && isSchedulerBusy(current);
    return couldBeOverwritten && fleet.clock.monotonic() < patienceEnds ? SCHEDULER_BUSY : step;
  };
  const send = async ({ target, changes, summary, event }: Write, signal: AbortSignal) => {
    await fleet.client.patch(resourceOf(target), target, changes, { signal });
    if (event || isData(target)) run.onNote(summary);
  };
  const timedOut = (waitingFor: string) => {
    const problem = `timed out after ${formatDuration(poll.timeout)} waiting for ${waitingFor}`;
    return new Failure(`${describeWorkloadOf(binding)}: ${problem}`, {
      hint: 'nothing is lost; run the same command again to carry on',
    });
  };
  return runToCompletion(binding, { poll, nextStep, send, onWait: run.onWait, timedOut });
}

export function toMoveAction(operation: FailoverOperation, setup: OperationSetup): MoveAction {
  const { fleet, dependencies, readClusterState } = setup;
  return {
    readClusterState,
    async plan(binding, clusterState) {
      const observation = await observe(fleet, binding, dependencies.of(binding));
      return planOperation(operation, observation, clusterState);
    },
    carryOut: (move, run) => carryOut(operation, move, run, setup),
  };
}
