// What the loss of some clusters would do to each workload.
import { count, listed } from '../base/text.ts';
import type { SimulatedMove, Simulation } from '../failover/plan/simulate.ts';
import { describeWorkloadOf } from '../karmada/api/binding.ts';
import { describePlacement } from '../karmada/api/targets.ts';
import { changesPlacement, type Move } from '../moves/move.ts';
import { describeOvercommit, isOvercommitRisk } from '../moves/overcommit.ts';
import { fittedTable, line, toned, type Line, type Part } from '../terminal/lines.ts';
import { estimatorNote, moveItem, warningLines, type MoveItem } from './move.ts';

export interface SimulatedMoveItem extends MoveItem {
  stranded: boolean;
  noFallback: boolean;
}

export function simulatedMoveItem({
  move,
  isStranded,
  hasNoFallback,
}: SimulatedMove): SimulatedMoveItem {
  return Object.assign(moveItem(move), { stranded: isStranded, noFallback: hasNoFallback });
}

function simulatedMoveRow({
  move,
  isStranded,
  staysPending,
  hasNoFallback,
}: SimulatedMove): Part[] {
  const uncertainty = move.uncertainties.length > 0 && ' (not exact)';
  const after = changesPlacement(move) ? describePlacement(move.after) : 'stays';
  const cause =
    move.unschedulable ?? (staysPending ? 'no node takes it' : 'it is not being scheduled');
  const stranded = isStranded && toned('bad', `stranded: ${cause}`);
  const note = stranded || (hasNoFallback && toned('warn', 'no fallback left'));
  return [
    describeWorkloadOf(move.binding),
    describePlacement(move.before),
    line(after, uncertainty),
    note,
  ];
}

/** An overfilled cluster is reported once, for all of them. */
function moveWarnings({ binding, risks }: Move): string[] {
  const own = risks.filter((risk) => !isOvercommitRisk(risk));
  return own.map(({ message }) => `${describeWorkloadOf(binding)}: ${message}`);
}

export function simulationLines(
  failed: string[],
  { simulatedMoves, overcommits }: Simulation,
  width: number,
): Line[] {
  const stranded = simulatedMoves.filter(({ isStranded }) => isStranded);
  const exposed = simulatedMoves.filter(({ hasNoFallback }) => hasNoFallback);
  const header = ['WORKLOAD', 'NOW', 'AFTER', 'NOTE'].map((title) => toned('strong', title));
  const placed = simulatedMoves.filter(({ isStranded }) => !isStranded);
  const rows = [...stranded, ...placed].map(simulatedMoveRow);
  const warnings = simulatedMoves.flatMap(({ move }) => moveWarnings(move));
  const note = estimatorNote(simulatedMoves.map(({ move }) => move));
  const summary = `${count(simulatedMoves.length, 'workload')} affected, ${stranded.length} stranded, ${exposed.length} left with no fallback`;
  return [
    line(
      toned('strong', `If ${listed(failed)} ${failed.length === 1 ? 'fails' : 'fail'}`),
      `: ${summary}.`,
    ),
    ...warningLines(overcommits.map((each) => describeOvercommit(each))),
    ...(rows.length > 0 ? [[], ...fittedTable([header, ...rows], width)] : []),
    ...(warnings.length > 0 ? [[], ...warningLines(warnings)] : []),
    ...(note.length > 0 ? [[], ...note] : []),
  ];
}
