import assert from 'node:assert/strict';
import { test } from 'node:test';
import { nextTriggerStep, outcomeOf } from '../../src/moves/trigger.ts';
import { binding, condition, LONG_AGO } from '../support/objects.js';

const LAST = Date.parse(LONG_AGO);
const NEXT_SECOND = '2024-01-01T00:00:01Z';
const unobserved = { metadata: { generation: 2 } };
const failing = (message) => ({
  conditions: [condition('Scheduled', 'False', 'NoClusterFit', message)],
});

test("the trigger is the second after the last scheduling, by the server's clock", () => {
  assert.equal(nextTriggerStep(binding('web'), LAST).kind, 'wait');
  for (const now of [LAST + 1000, LAST + 1e9]) {
    assert.deepEqual(nextTriggerStep(binding('web'), now), {
      kind: 'write',
      triggeredAt: NEXT_SECOND,
    });
  }
});

test('an unobserved binding is waited for, unless it is failing or already triggered', () => {
  const stepOf = (options) =>
    nextTriggerStep(binding('web', { ...unobserved, ...options }), LAST + 1e9).kind;
  assert.equal(stepOf({}), 'wait');
  assert.equal(stepOf({ status: failing('no room') }), 'write');
  assert.equal(stepOf({ spec: { rescheduleTriggeredAt: NEXT_SECOND } }), 'pending');
});

test('a complaint from before the trigger is no outcome', () => {
  const spec = { rescheduleTriggeredAt: NEXT_SECOND };
  const before = binding('web', { ...unobserved, spec, status: failing('old') });
  const outcome = (options) =>
    outcomeOf({ binding: before, at: NEXT_SECOND }, binding('web', { spec, ...options }));
  assert.equal(outcome({ ...unobserved, status: failing('old') }), undefined);
  assert.equal(outcome({ ...unobserved, status: failing('new') }), 'failed');
  assert.equal(outcome({}), undefined);
  assert.equal(outcome({ status: { lastScheduledTime: NEXT_SECOND } }), 'scheduled');
  assert.equal(outcome({ spec: {}, status: { lastScheduledTime: NEXT_SECOND } }), undefined);
});
