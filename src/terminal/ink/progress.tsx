// Shows a log that stays, above spinners for what is still under way.
import { Box, Static } from 'ink';
import { useEffect, useState } from 'react';
import type { Line } from '../lines.ts';
import { spinnerAt, type Terminal } from '../terminal.ts';
import { Lines, Spans, Toned } from './lines.tsx';
import { mount } from './mount.tsx';

const FRAME_MILLISECONDS = 100;
const MAX_WAITING_ROWS = 12;

export interface ProgressView {
  /** Adds lines that stay. */
  log(lines: Line[]): void;
  /** Replaces the lines that spin. */
  waiting(lines: Line[]): void;
  close(): Promise<void>;
}

function Spinner({ lines }: { lines: Line[] }) {
  const [frame, setFrame] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setFrame((shown) => shown + 1), FRAME_MILLISECONDS);
    return () => clearInterval(timer);
  }, []);
  return lines.slice(0, MAX_WAITING_ROWS).map((spans, index) => (
    <Box key={index}>
      <Box width={2} flexShrink={0}>
        <Toned tone="accent">{spinnerAt(frame)}</Toned>
      </Box>
      <Spans spans={spans} />
    </Box>
  ));
}

export async function showProgress(terminal: Terminal): Promise<ProgressView> {
  const mounted = await mount(null, terminal);
  let logged: Line[][] = [];
  let spinning: Line[] = [];
  const draw = () =>
    mounted.show(
      <>
        <Static items={logged} style={{ width: '100%' }}>
          {(lines, index) => <Lines key={index} lines={lines} />}
        </Static>
        <Spinner lines={spinning} />
      </>,
    );
  const waiting = (lines: Line[]) => {
    spinning = lines;
    draw();
  };
  return {
    waiting,
    log(lines) {
      logged = [...logged, lines];
      draw();
    },
    close() {
      waiting([]);
      return mounted.unmount();
    },
  };
}
