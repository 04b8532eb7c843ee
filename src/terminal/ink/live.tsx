import { line, textOf, toned, type Line } from '../lines.ts';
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
      // Wrapping at words wastes some of each row.
      const heightOf = (spans: Line) =>
        textOf(spans).length <= columns ? 1 : Math.ceil(textOf(spans).length / (columns * 0.85));
      let free = rows - 3;
      const firstHidden = lines.findIndex((spans) => (free -= heightOf(spans)) < 0);
      if (firstHidden === -1) return mounted.show(<Lines lines={lines} />);
      const more = `… and ${lines.length - firstHidden} more lines; choose fewer objects to see them`;
      mounted.show(<Lines lines={[...lines.slice(0, firstHidden), line(toned('muted', more))]} />);
    },
    close: () => mounted.unmount(),
  };
}
