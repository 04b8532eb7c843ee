// What evict, undo and release have in common: choose, preview, confirm, and run in waves.
import { EXIT } from '../../cli/command.ts';
import type { Values } from '../../cli/flags.ts';
import type { Session } from '../../cli/session.ts';
import { observe } from '../../failover/observe.ts';
import { planOperation, toMoveAction } from '../../failover/operations/action.ts';
import type { FailoverOperation } from '../../failover/operations/operation.ts';
import { isBulk, type Selection } from '../../karmada/fleet/selection.ts';
import type { Move } from '../../moves/move.ts';
import { addOvercommitRisks } from '../../moves/overcommit.ts';
import { confirmMoves, printPlan } from '../shared/confirm.ts';
import { executeMoves } from '../shared/execute.ts';
import type { WaveFlags } from '../shared/move-flags.ts';
import { loadPlanInputs } from '../shared/plan-inputs.ts';
import { requireClusters, type MODEL_FLAGS } from '../shared/selection.ts';

export interface OperationCommand {
  operation: FailoverOperation;
  /** As in "Evict 3 workloads?". */
  verb: string;
  success: (workload: string) => string;
  /** A member that must exist. */
  cluster?: string;
  /** Runs after the confirmation, before any workload is touched. */
  prepare?: () => Promise<void>;
}

type Flags = WaveFlags & Values<typeof MODEL_FLAGS>;

export async function runOperation(
  command: OperationCommand,
  selection: Selection,
  flags: Flags,
  session: Session,
) {
  const { operation, verb, success, cluster } = command;
  const inputs = await loadPlanInputs(selection, flags, session);
  const { fleet, selected, clusterState, readClusterState, dependencies, hasFailures } = inputs;

  const bindings = selected.objects.filter(
    (each) => !isBulk(selection) || operation.concerns(each, dependencies.of(each)),
  );
  const isMentioned = bindings.some((each) => operation.concerns(each, []));
  if (clusterState && cluster !== undefined && !isMentioned) {
    requireClusters([cluster], clusterState);
  }
  if (bindings.length === 0 && selected.objects.length > 0) {
    session.printer.note(`There is nothing to ${verb.toLowerCase()}.`);
  }
  const moves: Move[] = [];
  for (const binding of bindings) {
    const observation = await observe(fleet, binding, dependencies.of(binding));
    moves.push(planOperation(operation, observation, clusterState));
  }
  const planned = addOvercommitRisks(moves, clusterState);

  if (flags.dryRun !== 'none' || flags.snapshot.length > 0) {
    await printPlan(planned, flags, session);
    return hasFailures ? EXIT.failure : EXIT.success;
  }
  const confirmed = await confirmMoves(verb, planned, isBulk(selection), flags, session);
  if (confirmed.length > 0 || isBulk(selection)) await command.prepare?.();
  const live = await session.karmada();
  const poll = { client: live.client, timeout: flags.timeout, signal: session.host.signal };
  const { warn } = session.printer;
  const action = toMoveAction(operation, {
    fleet: live,
    poll,
    dependencies,
    readClusterState,
    warn,
  });
  const { code } = await executeMoves(
    { action, client: live.client, planned, confirmed, success },
    flags,
    session,
  );
  return hasFailures ? EXIT.failure : code;
}
