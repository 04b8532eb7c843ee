import { line, toned, type Line } from '../lines.ts';
import type { Terminal } from '../terminal.ts';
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
      const room = Math.max((terminal.output.rows || 24) - 2, 1);
      const more =
        lines.length > room
          ? [
              line(
                toned(
                  'muted',
                  `… and ${lines.length - room} more lines; choose fewer objects to see them`,
                ),
              ),
            ]
          : [];
      mounted.show(<Lines lines={[...lines.slice(0, room), ...more]} />);
    },
    close: () => mounted.unmount(),
  };
}
