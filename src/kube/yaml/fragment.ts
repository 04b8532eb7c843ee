// Writes a value that goes into a user's file, where long lines and emoji should stay as they are.
import { Document, visit } from 'yaml';
import { REORDERING_MARK } from '../../base/escapes.ts';
import type { Json } from '../../base/json.ts';
import { escape, readsAsAnotherType } from './write-scalar.ts';

// Kubernetes reads YAML 1.1, in which `yes` needs quotes.
const OPTIONS = { version: '1.1', aliasDuplicateObjects: false } as const;
const LAYOUT = { lineWidth: 0, blockQuote: 'literal', doubleQuotedAsJSON: true } as const;

/** What the library and JSON leave bare, and Kubernetes refuses or takes for a line break. */
const UNREADABLE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/u;
const NEEDS_ESCAPE = new RegExp(`${UNREADABLE.source}|${REORDERING_MARK.source}`, 'gu');

/** As JSON, which is valid wherever a YAML value is. */
export function asFlow(value: Json): string {
  return JSON.stringify(value).replace(NEEDS_ESCAPE, escape);
}

export function asBlock(value: Json): string {
  const document = new Document(value, OPTIONS);
  visit(document, {
    Scalar(_key, scalar) {
      const text = scalar.value;
      if (typeof text !== 'string') return;
      // The library's block loses a text that has only white space.
      const needsQuotes =
        text.trim() === '' || text.search(NEEDS_ESCAPE) >= 0 || readsAsAnotherType(text);
      if (needsQuotes) scalar.type = 'QUOTE_DOUBLE';
    },
  });
  return document.toString(LAYOUT).replace(NEEDS_ESCAPE, escape);
}
