// The limit of --max-evictions.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { RateLimit } from '../../../src/failover/controller/rate-limit.ts';
import { MINUTE } from '../../support/decisions.js';

test("taking back an eviction that has aged out frees no other's place", () => {
  const limit = new RateLimit(1, []);
  const takeBackFirst = limit.take(0);
  const takeBackSecond = limit.take(2 * MINUTE);
  takeBackFirst();
  assert.equal(limit.nextAllowedAt, 3 * MINUTE);
  takeBackSecond();
  assert.equal(limit.nextAllowedAt, -Infinity);
});
