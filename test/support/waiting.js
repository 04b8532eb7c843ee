// Runs `wait` on a clock that moves only while a test lets it, and only through its pauses.
import assert from 'node:assert/strict';
import { manualClock } from './clock.js';
import { eventually } from './run.js';

const LONGEST_PAUSE = 1000;
/** Longer than anything that `wait` believes only once it has lasted. */
const A_GOOD_WHILE = 15_000;

/** `start` takes the line and the options of a command. */
export function waiting(start, line, options) {
  const clock = manualClock(Date.now());
  const command = start(`wait ${line}`, { ...options, clock });
  let result;
  void command.done.then((ended) => (result = ended));

  const runUntil = (isEnough, what) =>
    eventually(
      async () => {
        if (result || isEnough()) return true;
        const [next] = clock.pending();
        if (Math.floor(next) <= LONGEST_PAUSE) await clock.advance(next);
        return false;
      },
      () => `${what} in:\n${command.output()}`,
    );

  return {
    ...command,
    /** It comes to say this, and is still waiting a good while later. */
    async waitsFor(pattern, milliseconds = A_GOOD_WHILE) {
      const lastLine = () => command.output().trimEnd().split('\n').at(-1);
      await runUntil(() => pattern.test(lastLine()), pattern);
      const since = clock.monotonic();
      await runUntil(() => clock.monotonic() - since >= milliseconds, 'time to pass');
      assert.equal(result, undefined, `it has ended, and should wait for ${pattern}`);
    },
    /** Its result, with the seconds that it has taken. */
    async ends() {
      await runUntil(() => false, 'its end');
      return { ...result, seconds: clock.monotonic() / 1000 };
    },
  };
}
