import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { formatDuration, parseDuration } from '../../src/kube/duration.ts';
import { assertProperty, assertThrowsOnlyFailures } from '../support/properties.js';

test('a duration is the sum of its parts, and whole seconds survive formatting', () => {
  assertProperty(fc.nat(500), fc.nat(99), fc.nat(99), (hours, minutes, seconds) => {
    const total = ((hours * 60 + minutes) * 60 + seconds) * 1000;
    assert.equal(parseDuration(`${hours}h${minutes}m${seconds}s`), total);
    assert.equal(parseDuration(formatDuration(total)), total);
  });
});

test('text that is not a duration gives a Failure, and no other error', () => {
  assertThrowsOnlyFailures(parseDuration);
});
