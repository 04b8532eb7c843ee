const ITEMS_PER_PIECE = 200;
const OPENING = '{\n  "items": [';
const CLOSING = '\n  ]\n}';

const asJson = (value: object) => JSON.stringify(value, null, 2);

/** `{"items": [...]}`, indented. For a large fleet, one string of it would be too long to hold. */
export function* jsonInPieces(items: unknown[], beside: object): Generator<string> {
  let first = 0;
  yield OPENING;
  for (; first + ITEMS_PER_PIECE < items.length; first += ITEMS_PER_PIECE) {
    const piece = asJson({ items: items.slice(first, first + ITEMS_PER_PIECE) });
    yield `${piece.slice(OPENING.length, -CLOSING.length)},`;
  }
  yield `${asJson({ items: items.slice(first), ...beside }).slice(OPENING.length)}\n`;
}
