// Makes a command show its progress line, and reads that line back.
import { Clock } from '../../src/base/clock.ts';
import { manualClock } from './clock.js';

const ERASE = '\r\x1b[K';

/** Every look at it finds that time has passed, as on a slow machine. */
export function hurryingClock(step = 120) {
  const still = manualClock();
  let elapsed = 0;
  return new Clock({
    now: () => still.now(),
    monotonic: () => (elapsed += step),
    setTimer: (milliseconds, fire) => still.setTimer(milliseconds, fire),
  });
}

/** What was drawn and then erased, and what was left. */
export async function stderrOf(running) {
  const { code, stdout } = await running.done;
  const pieces = running.context.stderr.text.split(ERASE);
  const drawn = pieces.filter((piece) => /^[⠀-⣿] [^\n]*$/.test(piece));
  const left = pieces.filter((piece, at) => at === pieces.length - 1 || !drawn.includes(piece));
  return { code, stdout, drawn, left: left.join('') };
}
