import assert from 'node:assert/strict';
import { getEventListeners } from 'node:events';
import { addAbortSignal, PassThrough } from 'node:stream';
import { test } from 'node:test';
import { Informer } from '../../../src/kube/api/informer.ts';
import { fields, integer, typeAndMetadata } from '../../../src/kube/schema.ts';
import { manualClock, withoutJitter } from '../../support/clock.js';
import { errorReply, fakeApi, inOrder, noAnswer, ok } from '../../support/fake-api.js';
import { track } from '../../support/promises.js';

const BOXES = { group: 'a.io', version: 'v1', kind: 'Box', plural: 'boxes', namespaced: true };
const PATH = '/apis/a.io/v1/namespaces/shop/boxes';
const [LIST, WATCH] = [`GET ${PATH}`, `WATCH ${PATH}`];
const FIRST_BACKOFF = 800;

const box = (name, version, size = 1) => ({
  apiVersion: 'a.io/v1',
  kind: 'Box',
  metadata: { namespace: 'shop', name, resourceVersion: String(version) },
  size,
});
const bookmark = (version) => ({ metadata: { resourceVersion: String(version) } });
const list = (version, ...items) => [LIST, ok({ ...bookmark(version), items })];

/** A watch that opens, and stays open until the test or the informer ends it. */
function openWatch() {
  const lines = new PassThrough({ objectMode: true });
  return {
    lines,
    step: [WATCH, ({ signal }) => addAbortSignal(signal, lines)],
    send: (type, object) => lines.write(JSON.stringify({ type, object })),
  };
}

/** Runs an informer against a server that expects exactly these requests. */
async function start(t, steps) {
  withoutJitter(t);
  const clock = manualClock();
  const { client, requests } = fakeApi(t, clock, inOrder(t, steps));
  const changes = [];
  const failures = [];
  const versionOf = (object) => object?.metadata.resourceVersion ?? 'none';
  const informer = new Informer(client, {
    resource: BOXES,
    namespace: 'shop',
    labelSelector: 'tier=front',
    schema: fields({ ...typeAndMetadata, size: integer }),
    onChange: (key, now, before) =>
      changes.push(`${key} ${versionOf(before)} to ${versionOf(now)}`),
    onFailure: ({ message }) => failures.push(message),
  });
  const stop = new AbortController();
  const running = track(informer.run(stop.signal));
  await clock.advance(0);
  const cached = () => [...informer.objects].map(([key, object]) => `${key} ${versionOf(object)}`);
  const watchedFrom = () =>
    requests.filter(({ line }) => line === WATCH).map(({ query }) => query.resourceVersion);
  return { clock, informer, requests, changes, failures, stop, running, cached, watchedFrom };
}

test("it lists, then watches from the list's version, both with its selector", async (t) => {
  const { informer, requests, changes, cached, watchedFrom } = await start(t, [
    list(5, box('a', 1), box('b', 2)),
    openWatch().step,
  ]);
  assert.deepEqual([informer.hasSynced, cached()], [true, ['shop/a 1', 'shop/b 2']]);
  assert.deepEqual(changes, ['shop/a none to 1', 'shop/b none to 2']);
  assert.deepEqual(watchedFrom(), ['5']);
  assert.deepEqual(
    requests.map(({ query }) => query.labelSelector),
    ['tier=front', 'tier=front'],
  );
});

test('each event changes the cache, and is reported with the object before and after', async (t) => {
  const watch = openWatch();
  const { clock, changes, cached } = await start(t, [list(5), watch.step]);
  watch.send('ADDED', box('a', 6));
  watch.send('ADDED', box('b', 7));
  watch.send('MODIFIED', box('a', 8));
  watch.send('DELETED', box('b', 9));
  await clock.advance(0);
  assert.deepEqual(cached(), ['shop/a 8']);
  assert.deepEqual(changes, [
    'shop/a none to 6',
    'shop/b none to 7',
    'shop/a 6 to 8',
    'shop/b 7 to none',
  ]);
});

test('a watch that ends resumes from its last event or bookmark, without a list', async (t) => {
  const [first, second] = [openWatch(), openWatch()];
  const steps = [list(5), first.step, second.step, openWatch().step];
  const { clock, changes, failures, watchedFrom } = await start(t, steps);
  first.send('ADDED', box('a', 6));
  first.lines.end();
  second.send('BOOKMARK', bookmark(9));
  second.lines.end();
  await clock.advance(3 * FIRST_BACKOFF);
  assert.deepEqual(watchedFrom(), ['5', '6', '9']);
  assert.deepEqual([changes, failures], [['shop/a none to 6'], []]);
});

for (const form of ['event', 'status']) {
  test(`after a 410 ${form} it lists again, and reports only what changed or was deleted`, async (t) => {
    const watch = openWatch();
    watch.send('ERROR', { code: 410 });
    const { clock, changes, failures, cached, watchedFrom } = await start(t, [
      list(5, box('same', 1), box('changed', 2), box('deleted', 3)),
      form === 'event' ? watch.step : [WATCH, errorReply(410)],
      list(20, box('same', 1), box('changed', 11), box('new', 12)),
      openWatch().step,
    ]);
    changes.length = 0;
    await clock.advance(FIRST_BACKOFF);
    assert.deepEqual(cached(), ['shop/same 1', 'shop/changed 11', 'shop/new 12']);
    assert.deepEqual(changes, [
      'shop/deleted 3 to none',
      'shop/changed 2 to 11',
      'shop/new none to 12',
    ]);
    assert.deepEqual([watchedFrom(), failures], [['5', '20'], []]);
  });
}

test('the back-off doubles from 800 ms to 30 s, and a watch that lasts resets it', async (t) => {
  const pauses = [800, 1600, 3200, 6400, 12_800, 25_600, 30_000, 30_000];
  const watch = openWatch();
  const steps = [...pauses.map(() => [LIST, errorReply(500)]), list(5), watch.step];
  const { clock, informer } = await start(t, steps);
  for (const pause of pauses) {
    assert.deepEqual([clock.pending(), informer.hasSynced], [[pause], false]);
    await clock.advance(pause);
  }
  await clock.advance(30_001);
  watch.lines.end();
  await clock.advance(0);
  assert.deepEqual(clock.pending(), [FIRST_BACKOFF / 2]);
});

test('a watch is replaced after 90 s without an event or bookmark', async (t) => {
  const watch = openWatch();
  const { clock, failures, watchedFrom } = await start(t, [list(5), watch.step, openWatch().step]);
  await clock.advance(60_000);
  watch.send('BOOKMARK', bookmark(9));
  await clock.advance(89_999);
  assert.equal(watch.lines.destroyed, false);
  await clock.advance(1);
  assert.equal(watch.lines.destroyed, true);
  await clock.advance(FIRST_BACKOFF);
  assert.deepEqual([watchedFrom(), failures], [['5', '9'], []]);
});

test('a watch that has ended leaves no listener on the signal', async (t) => {
  const watch = openWatch();
  const { clock, stop } = await start(t, [list(5), watch.step, openWatch().step]);
  const listeners = () => getEventListeners(stop.signal, 'abort').length;
  const before = listeners();
  watch.lines.end();
  await clock.advance(FIRST_BACKOFF);
  assert.equal(listeners(), before);
});

test('a watch that never opens is a fault, and is replaced after 90 s', async (t) => {
  const { clock, failures, watchedFrom } = await start(t, [
    list(5),
    [WATCH, noAnswer],
    openWatch().step,
  ]);
  await clock.advance(90_000 + FIRST_BACKOFF);
  assert.deepEqual(watchedFrom(), ['5', '5']);
  assert.deepEqual(failures, ['the server does not answer a watch of boxes']);
});

test('a malformed object is reported and left out until it is corrected, and is no fault', async (t) => {
  const watch = openWatch();
  const { clock, informer, failures, cached } = await start(t, [
    list(5, box('a', 1), box('b', 2, 'large')),
    watch.step,
  ]);
  assert.deepEqual(cached(), ['shop/a 1']);
  watch.send('MODIFIED', box('a', 6, 'small'));
  watch.send('MODIFIED', box('b', 7));
  await clock.advance(0);
  assert.deepEqual([cached(), informer.fault], [['shop/b 7'], undefined]);
  assert.deepEqual(failures, [
    'Box shop/b is malformed: size must be a whole number, and is the string "large"',
    'Box shop/a is malformed: size must be a whole number, and is the string "small"',
  ]);
});

test('a fault keeps the cache, has the latest error and the first time, and ends when a watch opens', async (t) => {
  const { clock, informer, failures, cached } = await start(t, [
    list(5, box('a', 1)),
    [WATCH, errorReply(500)],
    [WATCH, errorReply(403)],
    openWatch().step,
  ]);
  const since = clock.now();
  await clock.advance(FIRST_BACKOFF);
  assert.deepEqual([informer.fault.failure.status, informer.fault.since], [403, since]);
  assert.deepEqual([cached(), failures.length], [['shop/a 1'], 2]);
  await clock.advance(2 * FIRST_BACKOFF);
  assert.equal(informer.fault, undefined);
});

test('a broken connection is a fault that names the resource', async (t) => {
  const watch = openWatch();
  const { clock, informer } = await start(t, [list(5), watch.step]);
  watch.lines.destroy(new Error('aborted'));
  await clock.advance(0);
  assert.equal(informer.fault.failure.message, 'the watch of boxes broke: aborted');
});

for (const [during, steps] of Object.entries({
  'a list': () => [[LIST, noAnswer]],
  'a watch': () => [list(5), openWatch().step],
  'a back-off': () => [list(5), [WATCH, errorReply(410)]],
})) {
  test(`stopping during ${during} ends the run, with no failure and no timer`, async (t) => {
    const { clock, failures, stop, running } = await start(t, steps());
    stop.abort();
    await clock.advance(0);
    assert.deepEqual([running.state, failures, clock.pending()], ['fulfilled', [], []]);
  });
}
