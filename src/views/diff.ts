import type { Difference } from '../base/diff.ts';
import { line, toned, type Line } from '../terminal/lines.ts';

export function diffLines(found: readonly Difference[]): Line[] {
  return found.flatMap(({ path, before, after }) => [
    ...(before === undefined ? [] : [line(toned('bad', `- ${path}: ${JSON.stringify(before)}`))]),
    ...(after === undefined ? [] : [line(toned('good', `+ ${path}: ${JSON.stringify(after)}`))]),
  ]);
}
