// The part of `why` that is about placement: its facts, and the scheduler's reasoning.
import type { JsonObject } from '../base/json.ts';
import { count, listed } from '../base/text.ts';
import { observedGroup, schedulerSays, type Binding } from '../karmada/api/binding.ts';
import { ownersOf } from '../karmada/api/pins.ts';
import { describePlacement } from '../karmada/api/targets.ts';
import {
  changesPlacement,
  moveFrom,
  predictOrAssume,
  warningsOf,
  type Move,
} from '../moves/move.ts';
import type { Observation } from '../moves/observation.ts';
import { previewRebalance } from '../rebalance/plan.ts';
import { ineffectiveSettings } from '../scheduler/explain/ineffective-settings.ts';
import { SCHEDULE_REASONS, SKIP_REASONS } from '../scheduler/explain/messages.ts';
import {
  describeStrategy,
  reasoningOf,
  type ClusterVerdict,
  type DivisionSteps,
  type Reasoning,
} from '../scheduler/explain/reasoning.ts';
import type { Prediction } from '../scheduler/predict.ts';
import { copiesOf, describeCopy } from '../status/copy.ts';
import { indent, line, table, toned, type Line, type Part } from '../terminal/lines.ts';
import {
  changeLines,
  estimatorNote,
  moveView,
  refusalLines,
  warningLines,
  type MoveView,
} from './move.ts';

export interface WhyView {
  facts: [label: string, text: string][];
  /** Which scheduling the reasoning describes. */
  viewpoint: string;
  reasoning?: Reasoning;
  ineffectiveSettings: string[];
  warnings: string[];
  /** Absent where the clusters are unknown. */
  rebalance?: MoveView;
  moves: Move[];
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
  if (!scheduleReason) {
    return 'it stays: Karmada moves nothing until the policy or the replicas change';
  }
  const outcome = changesPlacement(move)
    ? `it goes to ${describePlacement(move.after)}`
    : 'it stays';
  const result = move.unschedulable
    ? `scheduling fails (${move.unschedulable}), and ${outcome}`
    : outcome;
  return `${result}; it is scheduled again because ${SCHEDULE_REASONS[scheduleReason]}`;
}

function describeSize({ spec }: Binding): string | undefined {
  const requests = Object.entries(spec.replicaRequirements?.resourceRequest ?? {});
  const each = requests.map(([resource, amount]) => `${amount} ${resource}`).join(', ');
  return spec.replicas
    ? `${count(spec.replicas, 'replica')}${each && `, each asking for ${each}`}`
    : undefined;
}

function describeGroup(binding: Binding): string | undefined {
  const name = observedGroup(binding);
  const groups = binding.spec.placement?.clusterAffinities ?? [];
  return groups.some(({ affinityName }) => affinityName === name)
    ? `"${name}", which Karmada last used, and from which it resumes`
    : undefined;
}

export function whyView(observation: Observation, template?: JsonObject): WhyView {
  const { binding, clusterState } = observation;
  const copies = copiesOf(binding, clusterState?.members);
  const prediction = predictOrAssume(binding, clusterState);
  const next = moveFrom(binding, prediction);
  const rebalance = clusterState && previewRebalance(observation);
  // A binding at rest gives the scheduler nothing to do, so a fresh run shows the reasoning.
  const [pass] = (
    prediction.scheduleReason ? prediction : predictOrAssume(binding, clusterState, { fresh: true })
  ).passes;
  const facts = Object.entries({
    Size: describeSize(binding),
    Strategy: describeStrategy(binding),
    Now: describeWhereabouts(binding),
    Group: describeGroup(binding),
    // The problems above have quoted any refusal.
    Members:
      copies.map((copy) => describeCopy({ ...copy, applyError: undefined })).join('; ') ||
      undefined,
    Reported: schedulerSays(binding),
    Next: clusterState && describeNext(next, prediction),
  });
  return {
    facts: facts.filter((fact): fact is [string, string] => fact[1] !== undefined),
    viewpoint: prediction.scheduleReason
      ? 'as the scheduler sees them now'
      : 'as a fresh scheduling would see them',
    reasoning: pass && reasoningOf(pass),
    ineffectiveSettings: ineffectiveSettings(binding, clusterState, template),
    warnings: prediction.skipReason || !clusterState ? [] : warningsOf(next),
    rebalance: rebalance && {
      ...moveView(rebalance),
      refusal: prediction.skipReason ? undefined : rebalance.refusal?.message,
    },
    moves: rebalance ? [next, rebalance] : [],
  };
}

export function section(title: string, lines: Line[]): Line[] {
  return lines.length === 0 ? [] : [[], line(toned('strong', title)), ...indent(lines)];
}

function clusterLine(cluster: ClusterVerdict): Line {
  const { name, eligible, selected, verdict, room, limitedBy, explanation } = cluster;
  const passedOver = eligible ? toned('muted', '· ') : toned('bad', '✗ ');
  const capacity = room !== undefined && `; room for ${room} more (limit: ${limitedBy})`;
  return line(
    selected ? toned('good', '✓ ') : passedOver,
    `${name} ${verdict}`,
    capacity,
    explanation && `: ${explanation}`,
  );
}

function divisionLines({ summary, rounding, shares }: DivisionSteps): Line[] {
  if (shares.length === 0) return [line(summary)];
  const keepsAny = shares.some(({ kept }) => kept > 0);
  const columns = (cells: Part[]) => cells.filter((_, column) => column !== 3 || keepsAny);
  const header = ['CLUSTER', 'WEIGHT', 'EXACT SHARE', 'KEEPS', 'GETS'].map((title) =>
    toned('muted', title),
  );
  const rows = shares.map(({ name, weight, exactShare, kept, replicas }) =>
    [name, weight, exactShare.toFixed(2), kept, replicas].map(String),
  );
  const isRounded = shares.some(({ exactShare }) => !Number.isInteger(exactShare));
  return [
    line(summary),
    ...table([header, ...rows].map(columns)),
    ...(isRounded ? [line(toned('muted', rounding))] : []),
  ];
}

function reasoningLines({ reasoning, viewpoint }: WhyView): Line[] {
  if (!reasoning) return [];
  const { groups, clusters, roomMatters, spread, divisions } = reasoning;
  const ignoresRoom = !roomMatters && clusters.some(({ room }) => room !== undefined);
  const roomNote = ignoresRoom
    ? [line(toned('muted', 'Room plays no part under this policy.'))]
    : [];
  return [
    ...section(
      `Affinity groups, in order, ${viewpoint}`,
      groups.map((text) => line(text)),
    ),
    ...section(`Clusters, ${viewpoint}`, [...clusters.map(clusterLine), ...roomNote]),
    ...section(
      'Spread',
      spread.map((text) => line(text)),
    ),
    ...section('Division', divisions.flatMap(divisionLines)),
  ];
}

function rebalanceLines(rebalance: MoveView): Line[] {
  return [
    line(rebalance.headline ?? `moves ${rebalance.moved} of its replicas`),
    ...changeLines(rebalance.changes),
    ...warningLines(rebalance.warnings),
    ...refusalLines(rebalance.refusal),
  ];
}

export function placementLines(view: WhyView): Line[] {
  const { facts, warnings, rebalance, moves } = view;
  const rows = facts.map(([label, text]) => [toned('muted', `${label}:`), text]);
  const note = estimatorNote(moves);
  return [
    ...section('Placement', [...table(rows, 1), ...warningLines(warnings)]),
    ...reasoningLines(view),
    ...section(
      'Settings that have little or no effect',
      view.ineffectiveSettings.map((text) => line(text)),
    ),
    ...section('A rebalance', rebalance ? rebalanceLines(rebalance) : []),
    ...(note.length > 0 ? [[], ...note] : []),
  ];
}
