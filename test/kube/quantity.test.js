import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { formatQuantity, parseQuantity } from '../../src/kube/quantity.ts';
import { assertProperty, assertThrowsOnlyFailures } from '../support/properties.js';

test('a quantity keeps its value through formatting', () => {
  const formats = fc.constantFrom('decimal', 'binary', 'exponent');
  assertProperty(
    fc.bigInt(-(10n ** 9n), 10n ** 9n),
    fc.nat(12),
    formats,
    (digits, zeros, format) => {
      const nanos = digits * 10n ** BigInt(zeros);
      assert.equal(parseQuantity(formatQuantity({ nanos, format })).nanos, nanos);
    },
  );
});

test('text that is not a quantity gives a Failure, and no other error', () => {
  assertThrowsOnlyFailures(parseQuantity);
});
