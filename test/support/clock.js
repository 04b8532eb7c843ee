import { setImmediate as nextTurn } from 'node:timers/promises';
import { Clock } from '../../src/base/clock.ts';
import { LONG_AGO } from './objects.js';

/** A clock that stands still until a test moves it. */
export function manualClock(start = Date.parse(LONG_AGO)) {
  const timers = new Set();
  let elapsed = 0;
  let skew = 0;
  const clock = new Clock({
    now: () => start + elapsed + skew,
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
        elapsed = Math.max(elapsed, timer.at);
        timer.fire();
        await nextTurn();
      }
      elapsed = end;
    },

    /** Lets time pass and fires no timer, as in a suspended process. `advance` resumes it. */
    freezeFor(milliseconds) {
      elapsed += milliseconds;
    },

    /** Sets the system's time forward or back. Timers and monotonic time do not notice. */
    shiftSystemTime(milliseconds) {
      skew += milliseconds;
    },
  });
}

/** Makes every back-off in this test as long as it can be. */
export function withoutJitter(t) {
  t.mock.method(Math, 'random', () => 1);
}
