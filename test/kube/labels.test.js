import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { describeSelector, matches, parseSelector } from '../../src/kube/labels.ts';
import { assertProperty, assertThrowsOnlyFailures } from '../support/properties.js';

test('a selector matches the same labels after it is written and read', () => {
  const [key, value] = [
    fc.constantFrom('app', 'a.io/tier', 'in'),
    fc.constantFrom('x', 'y-1', 'notin'),
  ];
  const requirement = fc.oneof(
    fc.record({
      key,
      operator: fc.constantFrom('In', 'NotIn'),
      values: fc.array(value, { minLength: 1 }),
    }),
    fc.record({ key, operator: fc.constantFrom('Exists', 'DoesNotExist') }),
  );
  assertProperty(
    fc.array(requirement, { minLength: 1, maxLength: 2 }),
    fc.dictionary(key, value),
    (selector, labels) => {
      assert.equal(
        matches(labels, parseSelector(describeSelector(selector))),
        matches(labels, selector),
      );
    },
  );
});

test('text that is not a selector gives a Failure, and no other error', () => {
  assertThrowsOnlyFailures(parseSelector);
});

test('a key that every map inherits is no label', () => {
  const holds = (text) => matches({ app: 'web' }, parseSelector(text));
  assert.deepEqual(['constructor', '!constructor', 'constructor=x', 'constructor!=x'].map(holds), [
    false,
    true,
    false,
    true,
  ]);
});
