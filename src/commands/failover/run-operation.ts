// What evict, undo, release and restore have in common: choose, preview, confirm, and run in waves.
import { EXIT } from '../../cli/command.ts';
import type { Values } from '../../cli/flags.ts';
import { canAsk, requireAgreement } from '../../cli/interaction.ts';
import type { Session } from '../../cli/session.ts';
import { skipRefusedIfStateful } from '../../failover/plan/skip-stateful.ts';
import { clustersWithRecords } from '../../failover/protocol/advance.ts';
import { isPlacedOn } from '../../karmada/api/binding.ts';
import { pinsOn } from '../../karmada/api/pins.ts';
import type { LiveFleet } from '../../karmada/fleet/live-fleet.ts';
import type { Selection } from '../../karmada/fleet/selection.ts';
import { toMoveAction } from '../../moves/action.ts';
import { isRunnable } from '../../moves/move.ts';
import type { Observation } from '../../moves/observation.ts';
import { addOvercommitRisks } from '../../moves/overcommit.ts';
import { planAll } from '../../moves/planner.ts';
import type { ClusterState } from '../../scheduler/cluster-state.ts';
import { confirmMoves, printPlan } from '../shared/confirm.ts';
import { executeMoves } from '../shared/execute.ts';
import type { MODEL_FLAGS } from '../shared/model-flags.ts';
import type { WaveFlags } from '../shared/move-flags.ts';
import { loadPlanInputs, type PlanInputs } from '../shared/plan-inputs.ts';
import { requireClusters } from '../shared/selection.ts';
import type { MoveOperation } from '../../moves/operation.ts';

export interface OperationCommand {
  operation: MoveOperation;
  /** As in "Evict 3 workloads?". */
  verb: string;
  success: (workload: string) => string;
  /** Members that must exist, unless a binding still names them. */
  clusters?: string[];
  /** What the preview says of the run as a whole. */
  notes?: (clusterState: ClusterState | undefined) => string[];
  /** Runs after the confirmation, before any workload is touched. */
  prepare?: {
    run: () => Promise<void>;
    /** Asked if there is no workload to ask about. Undefined if nothing would change. */
    question: (clusterState: ClusterState | undefined) => string | undefined;
  };
  /** Runs once the results have been printed. */
  report?: (fleet: LiveFleet) => Promise<void>;
}

type Flags = WaveFlags & Values<typeof MODEL_FLAGS>;

function isMentioned(cluster: string, observation: Observation): boolean {
  const { binding } = observation;
  const pinned = pinsOn(binding).map((pin) => pin.cluster);
  return (
    isPlacedOn(binding, cluster) ||
    [...clustersWithRecords(observation), ...pinned].includes(cluster)
  );
}

async function planOperation(
  { operation, verb, clusters = [] }: OperationCommand,
  inputs: PlanInputs,
  session: Session,
) {
  const { observations, clusterState, observer } = inputs;
  const { consent, concerns = () => true } = operation;
  const chosen = consent.isBulk ? observations.filter(concerns) : observations;
  const unmentioned = clusters.filter(
    (cluster) => !chosen.some((each) => isMentioned(cluster, each)),
  );
  if (clusterState) requireClusters(unmentioned, clusterState);
  if (chosen.length === 0 && observations.length > 0) {
    session.printer.note(`There is nothing to ${verb.toLowerCase()}.`);
  }
  const plans = await planAll(
    operation,
    chosen.map((observation) => ({ observation })),
    observer,
  );
  return addOvercommitRisks(await skipRefusedIfStateful(operation, plans, observer), clusterState);
}

export async function runOperation(
  command: OperationCommand,
  selection: Selection,
  flags: Flags,
  session: Session,
) {
  const { operation, verb, success, prepare } = command;
  const inputs = await loadPlanInputs(selection, flags, session);
  const { clusterState, readClusterState, observer, hasFailures } = inputs;
  const planned = await planOperation(command, inputs, session);
  const notes = planned.length > 0 ? command.notes?.(clusterState) : undefined;

  if (flags.dryRun !== 'none' || flags.snapshot.length > 0) {
    await printPlan(planned, flags, session, notes);
    return hasFailures ? EXIT.failure : EXIT.success;
  }
  const { isBulk } = operation.consent;
  const confirmed = await confirmMoves({ verb, isBulk, notes }, planned, flags, session);
  if (prepare && (confirmed.length > 0 || isBulk)) {
    const isUnasked = !flags.yes && canAsk(session) && !planned.some(isRunnable);
    const question = isUnasked ? prepare.question(clusterState) : undefined;
    if (question) await requireAgreement(session, question);
    await prepare.run();
  }
  const fleet = await session.karmada();
  const { client } = fleet;
  const poll = { client, timeout: flags.timeout, signal: session.host.signal };
  const action = toMoveAction(operation, {
    fleet,
    poll,
    confirmed,
    readClusterState,
    karmadaVersion: observer.karmadaVersion,
    warn: observer.warn,
  });
  const { code } = await executeMoves(
    { action, client, planned, confirmed, success },
    flags,
    session,
  );
  await command.report?.(fleet);
  return hasFailures ? EXIT.failure : code;
}
