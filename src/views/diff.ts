// The differences between two values, field by field.
import type { Difference } from '../base/diff.ts';
import type { Json } from '../base/json.ts';
import { line, toned, type Line } from '../terminal/lines.ts';

/** A side is absent where that value has no such field. */
export interface DifferenceItem {
  path: string;
  before?: Json;
  after?: Json;
}

export function differenceItem({ path, before, after }: Difference): DifferenceItem {
  return { path, before, after };
}

export function diffLines(found: readonly Difference[]): Line[] {
  return found.flatMap(({ path, before, after }) => [
    ...(before === undefined ? [] : [line(toned('bad', `- ${path}: ${JSON.stringify(before)}`))]),
    ...(after === undefined ? [] : [line(toned('good', `+ ${path}: ${JSON.stringify(after)}`))]),
  ]);
}
