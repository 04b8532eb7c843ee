import { stripVTControlCharacters } from 'node:util';
import { eventually } from './run.js';

export const ESCAPE = '\x1b';

/** Adds to a running `ui` the means to press keys and wait for a frame. */
export function driving(test, running) {
  const frame = () => {
    const text = stripVTControlCharacters(running.context.stdout.text);
    return text.slice(Math.max(text.lastIndexOf('[Workloads]'), text.lastIndexOf(' Workloads ')));
  };
  const shows = (pattern) =>
    eventually(
      () => pattern.test(frame()) && frame(),
      () => `${pattern} in:\n${frame()}`,
    );
  test.after(() => {
    running.interrupt();
    return running.done;
  });
  return {
    ...running,
    shows,
    type: running.press,
    async press(keys, pattern) {
      await running.press(keys);
      return shows(pattern);
    },
  };
}
