import { indent, line, table, toned, type Line, type Part } from '../terminal/lines.ts';
import { changeLines, warningLines, type MoveView } from './move.ts';

interface ClusterRow {
  name: string;
  eligible: boolean;
  selected: boolean;
  verdict: string;
  room?: number;
  limitedBy?: string;
}

interface DivisionView {
  summary: string;
  shares: { name: string; weight: number; exactShare: number; kept: number; replicas: number }[];
}

export interface WhyView {
  workload: string;
  facts: [label: string, text: string][];
  /** Whose eyes the reasoning is through. */
  viewpoint: string;
  reasoning?: {
    groups: string[];
    clusters: ClusterRow[];
    roomMatters: boolean;
    spread: string[];
    divisions: DivisionView[];
  };
  ineffectiveSettings: string[];
  warnings: string[];
  rebalance: MoveView;
}

function section(title: string, lines: Line[]): Line[] {
  return lines.length === 0 ? [] : [[], line(toned('strong', title)), ...indent(lines)];
}

function clusterLine({ name, eligible, selected, verdict, room, limitedBy }: ClusterRow): Line {
  const passedOver = eligible ? toned('muted', '· ') : toned('bad', '✗ ');
  const capacity = room !== undefined && `; room for ${room} more (limit: ${limitedBy})`;
  return line(selected ? toned('good', '✓ ') : passedOver, `${name} ${verdict}`, capacity);
}

function divisionLines({ summary, shares }: DivisionView): Line[] {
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
  const rounding =
    "Shares are rounded by Webster's method; a tie goes by cluster name and the workload's UID.";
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
      'Affinity groups, in the order that they are tried',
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

export function whyLines(view: WhyView): Line[] {
  const { workload, facts, ineffectiveSettings, warnings, rebalance } = view;
  const outcome = rebalance.headline ?? `moves ${rebalance.moved} of its replicas`;
  return [
    line(toned('strong', workload)),
    ...indent(
      table(
        facts.map(([label, text]) => [toned('muted', `${label}:`), text]),
        1,
      ),
    ),
    ...indent(warningLines(warnings)),
    ...reasoningLines(view),
    ...section(
      'Settings that have little or no effect',
      ineffectiveSettings.map((text) => line(text)),
    ),
    ...section('A rebalance', [
      line(outcome),
      ...changeLines(rebalance.changes),
      ...warningLines(rebalance.warnings),
    ]),
  ];
}
