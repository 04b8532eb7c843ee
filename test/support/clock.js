import { setImmediate as nextTurn } from 'node:timers/promises';
import { Clock } from '../../src/base/clock.ts';
import { LONG_AGO } from './objects.js';

/** A clock that stands still until a test moves it. */
export function manualClock(start = Date.parse(LONG_AGO)) {
  const timers = new Set();
  let elapsed = 0;
  const clock = new Clock({
    now: () => start + elapsed,
    monotonic: () => elapsed,
    setTimer(milliseconds, fire) {
      const timer = { at: elapsed + Math.max(milliseconds, 0), fire };
      timers.add(timer);
      return () => void timers.delete(timer);
    },
  });
  const byTime = () => [...timers].sort((a, b) => a.at - b.at);

  return Object.assign(clock, {
    /** The milliseconds until each timer fires, soonest first. */
    pending: () => byTime().map(({ at }) => at - elapsed),

    /** Fires the timers that fall due, in order. What each one wakes runs before the next. */
    async advance(milliseconds) {
      const end = elapsed + milliseconds;
      await nextTurn();
      for (let [timer] = byTime(); timer?.at <= end; [timer] = byTime()) {
        timers.delete(timer);
        elapsed = timer.at;
        timer.fire();
        await nextTurn();
      }
      elapsed = end;
    },
  });
}
