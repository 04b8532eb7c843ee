import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../test/support/run.js';

export const BINARY = path.join(ROOT, 'dist', 'kubectl-karmada');

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The most memory that a running process has held so far. Only Linux tells. */
export function peakMebibytes(pid) {
  try {
    return Math.round(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024);
  } catch {
    return undefined;
  }
}

/** Gives that peak once the process has ended, as of the last look. */
export async function followPeak(child, milliseconds) {
  let peak;
  const looking = setInterval(() => (peak = peakMebibytes(child.pid) ?? peak), milliseconds);
  await once(child, 'exit');
  clearInterval(looking);
  return peak;
}
