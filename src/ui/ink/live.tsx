import { line, textOf, toned, type Line } from '../lines.ts';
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
      const { rows = 24, columns = 80 } = terminal.output;
      // Wrapping at words wastes some of each row.
      const heightOf = (spans: Line) =>
        textOf(spans).length <= columns ? 1 : Math.ceil(textOf(spans).length / (columns * 0.85));
      let free = (rows || 24) - 3;
      const firstHidden = lines.findIndex((spans) => (free -= heightOf(spans)) < 0);
      const room = firstHidden === -1 ? lines.length : firstHidden;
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
