// Prints lines once, in colour and wrapped to the terminal.
import type { Line } from '../lines.ts';
import type { Terminal } from '../terminal.ts';
import { Lines } from './lines.tsx';
import { printView } from './mount.tsx';

export function printLines(lines: Line[], terminal: Terminal): Promise<void> {
  return printView(<Lines lines={lines} />, terminal);
}
