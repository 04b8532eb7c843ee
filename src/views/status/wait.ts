// How one workload stands in a wait.
import type { WaitState } from '../../diagnosis/wait/waiter.ts';
import { describeWorkload } from '../../karmada/api/binding.ts';
import { line, toned, type Line } from '../../terminal/lines.ts';
import type { WorkloadItem } from '../move.ts';
import { statusItem, type StatusItem } from './items.ts';
import { describeCounts } from './verdict.ts';

/** With `--for deleted` there is no status. */
export interface WaitItem extends Partial<StatusItem> {
  workload: WorkloadItem;
  /** What it still lacked when the wait ended. */
  waitingFor?: string;
}

export function waitItem({ workload, status, waitsFor }: WaitState): WaitItem {
  return { workload, ...(status && statusItem(status)), waitingFor: waitsFor };
}

export function standingLine({ workload, status, waitsFor }: WaitState): Line {
  return line(
    toned('strong', describeWorkload(workload)),
    status && ` (${describeCounts(status)})`,
    `: ${waitsFor}`,
  );
}
