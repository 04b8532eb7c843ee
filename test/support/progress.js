import { Clock, SYSTEM_CLOCK } from '../../src/base/clock.ts';

/** Options under which a command is on a terminal, and every look at the clock finds time gone. */
export function onSlowTerminal() {
  let elapsed = 0;
  const clock = new Clock({
    now: () => SYSTEM_CLOCK.now(),
    monotonic: () => (elapsed += 300),
    setTimer: (milliseconds, fire) => SYSTEM_CLOCK.setTimer(milliseconds, fire),
  });
  return { terminal: { columns: 80 }, clock };
}
