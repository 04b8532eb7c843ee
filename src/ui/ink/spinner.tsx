import { Box } from 'ink';
import { useEffect, useState } from 'react';
import type { Line } from '../lines.ts';
import type { Terminal } from '../terminal.ts';
import { Spans, Toned } from './lines.tsx';
import { mount } from './mount.tsx';

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MILLISECONDS = 100;

export function Spinner({ lines }: { lines: Line[] }) {
  const [frame, setFrame] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setFrame((shown) => shown + 1), FRAME_MILLISECONDS);
    return () => clearInterval(timer);
  }, []);
  return lines.map((spans, index) => (
    <Box key={index}>
      <Box width={2} flexShrink={0}>
        <Toned tone="accent">{FRAMES[frame % FRAMES.length]}</Toned>
      </Box>
      <Spans spans={spans} />
    </Box>
  ));
}

/** Spins beside each line that `work` last reported, and leaves nothing behind. */
export async function withSpinner<T>(
  terminal: Terminal,
  work: (report: (lines: Line[]) => void) => Promise<T>,
): Promise<T> {
  const mounted = await mount(null, terminal);
  try {
    return await work((lines) => mounted.show(<Spinner lines={lines} />));
  } finally {
    mounted.show(null);
    mounted.clear();
    await mounted.unmount();
  }
}
