import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Failure } from '../../src/base/errors.ts';

export const SEEDED = { seed: 8, numRuns: 300 };

export const assertProperty = (...property) => fc.assert(fc.property(...property), SEEDED);

/** Gives the parser random text, which it may accept, or refuse with a Failure. */
export function assertThrowsOnlyFailures(parse) {
  const text = fc.string({
    unit: fc.constantFrom(...'0123.+-eEmsKih =!,()n'.split('')),
    maxLength: 10,
  });
  assertProperty(text, (each) => {
    try {
      parse(each);
    } catch (error) {
      assert.ok(error instanceof Failure, error.stack);
    }
  });
}
