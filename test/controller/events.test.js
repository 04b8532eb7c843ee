import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Interrupted } from '../../src/base/errors.ts';
import { Recorder } from '../../src/controller/events.ts';
import { manualClock } from '../support/clock.js';
import { errorReply, fakeApi, ok } from '../support/fake-api.js';

const MINUTE = 60_000;
const NOW = '2030-01-01T00:00:00Z';
const TYPE = { apiVersion: 'apps/v1', kind: 'Deployment' };
const WEB = { ...TYPE, metadata: { namespace: 'shop', name: 'web', uid: '1' } };

const warning = (message) => ({ type: 'Warning', reason: 'Stuck', message });

function setUp(t, { namespace = 'shop', reply = () => ok({}), dryRun = false } = {}) {
  const clock = manualClock(Date.parse(NOW));
  const create = `POST /api/v1/namespaces/${namespace}/events`;
  const { client, requests } = fakeApi(t, clock, (line) => line === create && reply());
  const logged = [];
  const log = (...entry) => logged.push(entry);
  const recorder = new Recorder(dryRun ? undefined : client, 'failover', log, clock);
  const events = () => requests.map(({ body }) => body.value);
  const messages = () => events().map(({ message }) => message);
  return { clock, recorder, logged, events, messages };
}

test('an Event names its object, its source and the time, and is also logged', async (t) => {
  const { recorder, logged, events } = setUp(t);
  await recorder.record(WEB, warning('no room'));
  assert.deepEqual(logged, [['warning', 'no room', { reason: 'Stuck', object: 'shop/web' }]]);
  assert.deepEqual(events(), [
    {
      apiVersion: 'v1',
      kind: 'Event',
      metadata: { namespace: 'shop', generateName: 'web-' },
      involvedObject: { ...TYPE, ...WEB.metadata },
      source: { component: 'failover' },
      ...warning('no room'),
      firstTimestamp: NOW,
      lastTimestamp: NOW,
      count: 1,
    },
  ]);
});

test("a cluster-scoped object's Event goes to default, and a long name is cut to a valid prefix", async (t) => {
  const { recorder, events } = setUp(t, { namespace: 'default' });
  const prefix = 'a'.repeat(49);
  await recorder.record({ ...TYPE, metadata: { name: `${prefix}.example` } }, warning('a'));
  assert.deepEqual(events()[0].metadata, { namespace: 'default', generateName: `${prefix}-` });
});

test('record repeats a message every time', async (t) => {
  const { recorder, messages } = setUp(t);
  await recorder.record(WEB, warning('a'));
  await recorder.record(WEB, warning('a'));
  assert.deepEqual(messages(), ['a', 'a']);
});

test('recordOnce repeats each message 30 minutes after it was last recorded', async (t) => {
  const { clock, recorder, logged, messages } = setUp(t);
  const recordBoth = async () => {
    await recorder.recordOnce(WEB, warning('a'));
    await recorder.recordOnce(WEB, warning('b'));
  };
  await recorder.recordOnce(WEB, warning('a'));
  await clock.advance(30 * MINUTE - 1);
  await recordBoth();
  assert.deepEqual(messages(), ['a', 'b']);
  await clock.advance(1);
  await recordBoth();
  assert.deepEqual([messages(), logged.length], [['a', 'b', 'a'], 3]);
});

test('recordOnce takes an object that was created again for a new one', async (t) => {
  const { recorder, messages } = setUp(t);
  await recorder.recordOnce(WEB, warning('a'));
  await recorder.recordOnce({ ...WEB, metadata: { ...WEB.metadata, uid: '2' } }, warning('a'));
  assert.deepEqual(messages(), ['a', 'a']);
});

test('a dry run only logs', async (t) => {
  const { recorder, logged, events } = setUp(t, { dryRun: true });
  await recorder.record(WEB, { type: 'Normal', reason: 'Evicted', message: 'moved' });
  assert.deepEqual(logged, [['info', 'moved', { reason: 'Evicted', object: 'shop/web' }]]);
  assert.deepEqual(events(), []);
});

test('an Event that is refused gives a warning, not an error', async (t) => {
  const { recorder, logged } = setUp(t, { reply: () => errorReply(403) });
  await recorder.record(WEB, warning('a'));
  assert.match(logged[1].join(' '), /^warning could not record an Event: forbidden to create/);
});

test('an Event that is interrupted gives no warning', async (t) => {
  const { recorder, logged } = setUp(t, { reply: () => Promise.reject(new Interrupted()) });
  await recorder.record(WEB, warning('a'));
  assert.equal(logged.length, 1);
});
