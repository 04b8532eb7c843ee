import { stripVTControlCharacters } from 'node:util';
import { eventually, start } from './run.js';

export const ESCAPE = '\x1b';

/** Adds to a running `ui` the means to press keys and wait for a frame. */
export function driving(test, running) {
  const frame = () => {
    const text = stripVTControlCharacters(running.context.stdout.text);
    return text.slice(Math.max(text.lastIndexOf('1[Workloads]'), text.lastIndexOf('1 Workloads ')));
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

/** Opens `ui` on a fleet file that holds these objects. */
export function uiOn(test, items, terminal = { columns: 80, rows: 24 }) {
  const files = { 'fleet.json': { apiVersion: 'v1', kind: 'List', items } };
  return driving(test, start('ui --snapshot fleet.json', { files, terminal }));
}
