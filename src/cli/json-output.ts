// Writes -o json a piece at a time.
import { batchesOf } from '../base/collections.ts';

const ITEMS_PER_PIECE = 25;
const OPENING = '{\n  "items": [';
const CLOSING = '\n  ]\n}';

const asJson = (value: object) => JSON.stringify(value, null, 2);

/** `{"items": [...]}`, indented. For a large fleet, one string of it would be too long to hold. */
export function* jsonInPieces(items: Iterable<unknown>, beside: object): Generator<string> {
  let last: unknown[] | undefined;
  yield OPENING;
  for (const batch of batchesOf(items, ITEMS_PER_PIECE)) {
    if (last) yield* [asJson({ items: last }).slice(OPENING.length, -CLOSING.length), ','];
    last = batch;
  }
  yield `${asJson({ items: last ?? [], ...beside }).slice(OPENING.length)}\n`;
}
