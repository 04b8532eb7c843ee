import { count } from '../base/text.ts';
import { indent, line, table, toned, type Line, type Part } from '../terminal/lines.ts';

export interface ShareChange {
  name: string;
  /** Undefined is absent; zero is present without replicas. */
  before: number | undefined;
  after: number | undefined;
}

export interface MoveView {
  workload: string;
  changes: ShareChange[];
  moved: number;
  /** In place of a count of replicas: why nothing moves, or what else happens. */
  headline?: string;
  warnings: string[];
  refusal?: string;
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

export function changeLines(changes: ShareChange[]): Line[] {
  const largest = Math.max(0, ...changes.flatMap(({ before = 0, after = 0 }) => [before, after]));
  return table(
    changes.map((change) => changeRow(change, largest, String(largest).length)),
    2,
  );
}

export function moveTitle({ workload, headline, moved }: MoveView): Line {
  const what = headline ?? `${count(moved, 'replica')} ${moved === 1 ? 'moves' : 'move'}`;
  return line(toned('strong', workload), `: ${what}`);
}

export function warningLines(warnings: string[]): Line[] {
  return warnings.map((warning) => line(toned('warn', '! '), warning));
}

export function moveDetails({ changes, warnings, refusal }: MoveView): Line[] {
  const refused = refusal === undefined ? [] : [line(toned('bad', '✗ refused: '), refusal)];
  return indent([...changeLines(changes), ...warningLines(warnings), ...refused]);
}

export function moveLines(view: MoveView): Line[] {
  return [moveTitle(view), ...moveDetails(view), []];
}

export const UNSEEN_NOTE = line(
  toned('muted', 'A scheduler estimator or flag, which a client cannot see, could change this.'),
);
