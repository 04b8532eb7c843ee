// A plan as a comment on a pull request: the totals, the dangers, and then folded details.
import { count } from '../../base/text.ts';
import { describeWorkload } from '../../karmada/api/binding.ts';
import type { PlanFinding } from '../../plan/findings/finding.ts';
import type { PlannedWorkload } from '../../plan/planner.ts';
import { escapeLine } from '../../terminal/escape.ts';
import { textOf } from '../../terminal/lines.ts';
import { codeBlock, folded, inlineText } from '../markdown.ts';
import { diffsOf, objectLine, remarksOn, summaryLines } from './lines.ts';
import {
  describeTotals,
  describeUncertainties,
  detailedWorkloads,
  type PlanView,
} from './model.ts';
import { describeNamespaces } from './namespaces.ts';

/** GitHub refuses a longer comment. */
const MAX_CHARACTERS = 65_536;
/** For the headings, and for the lines that say what is left out. */
const RESERVE = 1500;
const MAX_MESSAGE = 1500;
const MAX_OBJECTS = 100;

/** Takes pieces for as long as they fit. */
class Budget {
  private left = MAX_CHARACTERS - RESERVE;

  fits(piece: string): boolean {
    // Bytes are never fewer than characters, however those are counted.
    const size = Buffer.byteLength(piece) + 1;
    if (size > this.left) return false;
    this.left -= size;
    return true;
  }

  take<T>(items: readonly T[], write: (item: T) => string): string[] {
    const pieces: string[] = [];
    for (const item of items) {
      const piece = write(item);
      if (!this.fits(piece)) break;
      pieces.push(piece);
    }
    return pieces;
  }
}

function leftOut(amount: number, noun: string): string[] {
  return amount > 0 ? [`\n_Left out for length: ${count(amount, noun)}._\n`] : [];
}

function listing<T>(
  items: readonly T[],
  noun: string,
  budget: Budget,
  write: (item: T) => string,
): string[] {
  const pieces = budget.take(items, write);
  return [...pieces, ...leftOut(items.length - pieces.length, noun)];
}

const shortened = (text: string) =>
  text.length > MAX_MESSAGE ? `${text.slice(0, MAX_MESSAGE)}…` : text;

function bullet({ reason, message, hint }: PlanFinding): string {
  return `- **${reason}**: ${inlineText(shortened(hint ? `${message}; ${hint}` : message))}`;
}

function details(planned: PlannedWorkload, view: PlanView, diffs = ''): string {
  const summary = summaryLines(planned, view).map(textOf);
  const body = codeBlock('text', summary.length > 0 ? summary : ['not propagated']);
  return folded(describeWorkload(planned.workload) + remarksOn(planned), body + diffs);
}

function diffBlocks(planned: PlannedWorkload, view: PlanView): string {
  const blocks = diffsOf(planned, view).map(({ clusters, lines }) =>
    codeBlock('diff', [`@@ ${clusters.map(escapeLine).join(', ')} @@`, ...lines.map(textOf)]),
  );
  return blocks.join('');
}

/** Every workload gets its summary before any gets its diff. */
function workloadPieces(view: PlanView, budget: Budget): string[] {
  const workloads = detailedWorkloads(view);
  const pieces = budget.take(workloads, (planned) => details(planned, view));
  let omittedDiffs = 0;
  for (const [index, planned] of workloads.slice(0, view.showsDiff ? pieces.length : 0).entries()) {
    const diffs = diffBlocks(planned, view);
    if (budget.fits(diffs)) pieces[index] = details(planned, view, diffs);
    else omittedDiffs += 1;
  }
  return [
    ...pieces,
    ...leftOut(workloads.length - pieces.length, 'workload'),
    ...leftOut(omittedDiffs, 'diff'),
  ];
}

function objectPieces({ objects }: PlanView, budget: Budget): string[] {
  const lines = objects.slice(0, MAX_OBJECTS).map(objectLine).map(textOf);
  if (objects.length > MAX_OBJECTS) lines.push(`and ${objects.length - MAX_OBJECTS} more`);
  const block = folded(count(objects.length, 'object'), codeBlock('diff', lines));
  return objects.length > 0 && budget.fits(block) ? [block] : [];
}

const section = (title: string, pieces: string[]) =>
  pieces.length > 0 ? [`#### ${title}\n`, ...pieces, ''] : [];

export function planComment(view: PlanView, caveat?: string): string {
  const budget = new Budget();
  const uncertainties = describeUncertainties(view.workloads);
  return [
    `**${describeTotals(view.totals)}**\n`,
    ...budget.take(caveat ? [caveat] : [], (text) => `Note: ${inlineText(text)}.\n`),
    ...section('Dangers', listing(view.dangers, 'danger', budget, bullet)),
    ...section('Surprises', listing(view.surprises, 'surprise', budget, bullet)),
    ...section(
      'Not exact',
      listing(uncertainties, 'cause', budget, (text) => `- ${inlineText(shortened(text))}`),
    ),
    ...section('Details', [
      ...objectPieces(view, budget),
      ...budget.take(describeNamespaces(view.workloads), (text) => `- ${inlineText(text)}\n`),
      ...workloadPieces(view, budget),
    ]),
  ].join('\n');
}
