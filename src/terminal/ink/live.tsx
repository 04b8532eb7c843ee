// Keeps a report current on a terminal, for `--watch`.
import { heightOf } from '../fit.ts';
import { line, toned, type Line } from '../lines.ts';
import { sizeOf, type Terminal } from '../terminal.ts';
import { Lines } from './lines.tsx';
import { mount } from './mount.tsx';

export interface LiveView {
  show(lines: Line[]): void;
  close(): Promise<void>;
}

/** Redraws in place. What does not fit on the screen is counted. */
export async function showLive(terminal: Terminal): Promise<LiveView> {
  const mounted = await mount(null, terminal);
  return {
    show(lines) {
      const { rows, columns } = sizeOf(terminal.output);
      let free = rows - 3;
      const firstHidden = lines.findIndex((spans) => (free -= heightOf(spans, columns)) < 0);
      if (firstHidden === -1) return mounted.show(<Lines lines={lines} />);
      const more = `… and ${lines.length - firstHidden} more lines; choose fewer objects to see them`;
      mounted.show(<Lines lines={[...lines.slice(0, firstHidden), line(toned('muted', more))]} />);
    },
    close: () => mounted.unmount(),
  };
}
