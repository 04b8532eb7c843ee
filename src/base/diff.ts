// Compares two JSON values field by field.
import { isDeepStrictEqual } from 'node:util';
import { describePath, fieldAt, isObject, type Json, type Path } from './json.ts';
import { compareText } from './text.ts';

/** A side is absent where that value has no such field. */
export interface Difference {
  path: string;
  before?: Json;
  after?: Json;
}

export function differences(
  before: Json | undefined,
  after: Json | undefined,
  path: Path = [],
): Difference[] {
  if (isObject(before) && isObject(after)) {
    const keys = [...new Set([...Object.keys(before), ...Object.keys(after)])].sort(compareText);
    return keys.flatMap((key) =>
      differences(fieldAt(before, key), fieldAt(after, key), [...path, key]),
    );
  }
  if (Array.isArray(before) && Array.isArray(after)) {
    const longer = before.length > after.length ? before : after;
    return longer.flatMap((_, index) => differences(before[index], after[index], [...path, index]));
  }
  // The first test makes 0 equal to -0.
  const isSame = before === after || isDeepStrictEqual(before, after);
  return isSame ? [] : [{ path: describePath(path), before, after }];
}
