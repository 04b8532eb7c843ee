// One move: its item for scripts, and its before and after in lines.
import { count, listed } from '../base/text.ts';
import { describeWorkloadOf, isDivided, isWorkload, workloadOf } from '../karmada/api/binding.ts';
import { changesBetween, totalReplicas, type ShareChange } from '../karmada/api/targets.ts';
import { changesPlacement, warningsOf, type Move } from '../moves/move.ts';
import type { Plan } from '../moves/plan.ts';
import { Refusal } from '../moves/refusals.ts';
import { roomForSurge, type SurgeRoom } from '../moves/surge/room.ts';
import { indent, line, table, toned, type Line, type Part } from '../terminal/lines.ts';

export interface WorkloadItem {
  apiVersion: string;
  kind: string;
  namespace?: string;
  name: string;
}

export interface TargetItem {
  name: string;
  replicas?: number;
}

/** Scripts rely on this. Fields may be added, and never renamed or taken away. */
export interface MoveItem {
  workload: WorkloadItem;
  binding: { namespace?: string; name: string };
  before: TargetItem[];
  after: TargetItem[];
  unschedulable?: string;
  skipped?: string;
  exact: boolean;
  warnings: string[];
}

export function moveItem(move: Move): MoveItem {
  const { binding, before, after, unschedulable } = move;
  const { namespace, name } = binding.metadata;
  return {
    workload: workloadOf(binding),
    binding: { namespace, name },
    before,
    after,
    unschedulable,
    skipped: move.skipped?.message ?? move.refusal?.message,
    exact: move.uncertainties.length === 0,
    warnings: warningsOf(move),
  };
}

export interface PlanItem extends MoveItem {
  /** Why it is refused or skipped, as one word. */
  reason?: string;
  surge?: SurgeRoom;
}

const surgeRoomOf = (plan: Plan) =>
  plan.isSurge && changesPlacement(plan) ? roomForSurge(plan) : undefined;

export function planItem(plan: Plan): PlanItem {
  const { skipped, refusal } = plan;
  const reason = skipped?.kind ?? (refusal instanceof Refusal ? refusal.reason : undefined);
  return Object.assign(moveItem(plan), { reason, surge: surgeRoomOf(plan) });
}

export function describeSurge({ peakReplicas, gains }: SurgeRoom): string {
  const needs = gains.map(
    ({ cluster, replicas, room }) =>
      `${replicas} on ${cluster}${room === undefined ? '' : ` (${room} fit)`}`,
  );
  return `it peaks at ${count(peakReplicas, 'replica')}${needs.length > 0 ? `, and needs room for ${listed(needs)}` : ''}`;
}

export interface MoveView {
  workload: string;
  changes: ShareChange[];
  moved: number;
  /** In place of a count of replicas: why nothing moves, or what else happens. */
  headline?: string;
  surge?: string;
  warnings: string[];
  refusal?: string;
}

function headlineOf(move: Move): string | undefined {
  if (move.unchangedReason) return `nothing would move: ${move.unchangedReason}`;
  if (move.unschedulable) return `scheduling would fail: ${move.unschedulable}`;
  if (!changesPlacement(move)) return 'no move is predicted';
  if (move.moved === 0) return 'its copies change';
  const growth = totalReplicas(move.after) - totalReplicas(move.before);
  if (growth === 0 || isDivided(move.binding)) return undefined;
  const changed = Math.abs(growth);
  const fate = `${count(changed, 'replica')} ${changed === 1 ? 'is' : 'are'} ${growth < 0 ? 'lost' : 'added'}`;
  return changed === move.moved ? fate : `${fate}, and ${move.moved - changed} more move`;
}

export function moveView(move: Move): MoveView {
  return {
    workload: describeWorkloadOf(move.binding),
    changes: changesBetween(move.before, move.after),
    moved: move.moved,
    headline: headlineOf(move),
    warnings: warningsOf(move),
  };
}

export function planView(plan: Plan): MoveView {
  const room = surgeRoomOf(plan);
  return Object.assign(moveView(plan), { surge: room && describeSurge(room) });
}

const BAR_WIDTH = 20;

/** Solid is what stays, light is what leaves, dark is what arrives. It needs no colour. */
function changeBar({ before = 0, after = 0 }: ShareChange, largest: number): Line {
  const cells = (replicas: number) => Math.ceil(replicas * Math.min(BAR_WIDTH / largest, 1)) || 0;
  const staying = cells(Math.min(before, after));
  const changing = Math.max(cells(Math.max(before, after)) - staying, Number(before !== after));
  const change =
    after > before ? toned('good', '▓'.repeat(changing)) : toned('bad', '░'.repeat(changing));
  return line(toned('accent', '█'.repeat(staying)), changing > 0 && change);
}

function changeRow(change: ShareChange, largest: number, digits: number): Part[] {
  const { name, before, after } = change;
  if (largest === 0) {
    if (before === undefined) return [name, toned('good', 'gets a copy')];
    return [name, after === undefined ? toned('bad', 'loses its copy') : 'keeps its copy'];
  }
  const growth = (after ?? 0) - (before ?? 0);
  const pad = (replicas = 0) => String(replicas).padStart(digits);
  const signed =
    growth !== 0 && toned(growth > 0 ? 'good' : 'bad', `${growth > 0 ? '+' : ''}${growth}`);
  return [name, `${pad(before)} → ${pad(after)}`, signed, changeBar(change, largest)];
}

export function changeRows(changes: ShareChange[]): Part[][] {
  const largest = Math.max(0, ...changes.flatMap(({ before = 0, after = 0 }) => [before, after]));
  return changes.map((change) => changeRow(change, largest, String(largest).length));
}

export const changeLines = (changes: ShareChange[]) => table(changeRows(changes), 2);

export function moveTitle({ workload, headline, moved }: MoveView): Line {
  const what = headline ?? `${count(moved, 'replica')} ${moved === 1 ? 'moves' : 'move'}`;
  return line(toned('strong', workload), `: ${what}`);
}

export function warningLines(warnings: string[]): Line[] {
  return warnings.map((warning) => line(toned('warn', '! '), warning));
}

export function refusalLines(refusal: string | undefined): Line[] {
  return refusal === undefined ? [] : [line(toned('bad', '✗ refused: '), refusal)];
}

export function moveDetails({ changes, surge, warnings, refusal }: MoveView): Line[] {
  const surging = surge === undefined ? [] : [line(`by surge: ${surge}`)];
  return indent([
    ...changeLines(changes),
    ...surging,
    ...warningLines(warnings),
    ...refusalLines(refusal),
  ]);
}

export function moveLines(view: MoveView): Line[] {
  return [moveTitle(view), ...moveDetails(view), []];
}

/** Only where the clusters' summaries have decided some answer. */
export function estimatorNote(moves: readonly Move[]): Line[] {
  const isBySummary = ({ dependsOnRoom, isByEstimators, binding }: Move) =>
    dependsOnRoom && !isByEstimators && isWorkload(binding);
  const note = 'A scheduler estimator could change this; --estimator says that you have them.';
  return moves.some(isBySummary) ? [line(toned('muted', note))] : [];
}
