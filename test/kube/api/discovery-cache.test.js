import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { DiscoveryCache } from '../../../src/kube/api/discovery-cache.ts';
import { matchResource } from '../../../src/kube/resource-names.ts';
import { manualClock } from '../../support/clock.js';
import { errorReply, fakeApi, ok } from '../../support/fake-api.js';

const HOUR = 3_600_000;

const search = (cache, type, group) =>
  cache.search((all) => matchResource(type, all, assert.fail), group);
const kindOf = async (cache, type) => (await search(cache, type))?.kind;

/** A server, and `open`, which gives the cache as a new command would find it. */
function setUp(t) {
  const clock = manualClock();
  const directory = mkdtempSync(path.join(tmpdir(), 'kubectl-karmada-test-'));
  t.after(() => rmSync(directory, { recursive: true }));
  const server = { kinds: ['Stall'], version: 'v1', isDown: false, isStale: false, discoveries: 0 };
  const answer = (line) => {
    if (line === 'GET /api') return ok({ items: [] });
    if (line !== 'GET /apis') return undefined;
    server.discoveries += 1;
    if (server.isDown) return errorReply(503);
    const resources = server.kinds.map((kind) => ({
      resource: `${kind.toLowerCase()}s`,
      responseKind: { kind },
      scope: 'Namespaced',
    }));
    const entry = server.isStale ? { freshness: 'Stale' } : { resources };
    const versions = [{ version: server.version, ...entry }];
    return ok({ items: [{ metadata: { name: 'a.io' }, versions }] });
  };
  const open = (address) =>
    new DiscoveryCache(fakeApi(t, clock, answer, address).client, directory);
  return { clock, directory, server, open };
}

/** The same, after a command has written the cache's file at the clock's time. */
async function setUpCached(t) {
  const setup = setUp(t);
  await setup.open().current();
  const folder = path.join(setup.directory, 'kubectl-karmada');
  const file = path.join(folder, readdirSync(folder)[0]);
  const now = new Date(setup.clock.now());
  utimesSync(file, now, now);
  setup.server.discoveries = 0;
  return { ...setup, file };
}

test('the searches of one command share one discovery', async (t) => {
  const { server, open } = setUp(t);
  const cache = open();
  const kinds = await Promise.all(['stalls', 'kiosks'].map((type) => kindOf(cache, type)));
  assert.deepEqual(kinds, ['Stall', undefined]);
  assert.deepEqual([await kindOf(cache, 'carts'), server.discoveries], [undefined, 1]);
});

test('the file answers for six hours, and then the server does', async (t) => {
  const { clock, server, open } = await setUpCached(t);
  await clock.advance(6 * HOUR);
  assert.deepEqual([await kindOf(open(), 'stalls'), server.discoveries], ['Stall', 0]);
  await clock.advance(1);
  assert.deepEqual([await kindOf(open(), 'stalls'), server.discoveries], ['Stall', 1]);
});

test('a kind that is newer than the file is found on the server, and saved', async (t) => {
  const { server, open } = await setUpCached(t);
  server.kinds.push('Kiosk');
  assert.equal(await kindOf(open(), 'kiosks'), 'Kiosk');
  assert.deepEqual([await kindOf(open(), 'kiosks'), server.discoveries], ['Kiosk', 1]);
});

test('once the server has been asked, its answer replaces what the file held', async (t) => {
  const { server, open } = await setUpCached(t);
  const cache = open();
  server.kinds = [];
  assert.equal(await kindOf(cache, 'stalls'), 'Stall');
  assert.deepEqual((await cache.current()).resources, []);
  assert.equal(await kindOf(cache, 'stalls'), undefined);
});

test('each server has its own file', async (t) => {
  const { server, open } = await setUpCached(t);
  server.kinds = [];
  assert.equal(await kindOf(open('https://karmada.test:6443'), 'stalls'), undefined);
  assert.equal(await kindOf(open(), 'stalls'), 'Stall');
});

for (const content of ['', '[{"plural":', '{}', '[null]', '[{"plural":"stalls"}]']) {
  test(`a file that holds '${content}' is ignored, and replaced`, async (t) => {
    const { server, open, file } = await setUpCached(t);
    writeFileSync(file, content);
    assert.equal(await kindOf(open(), 'stalls'), 'Stall');
    assert.deepEqual([await kindOf(open(), 'stalls'), server.discoveries], ['Stall', 1]);
  });
}

test('a file that cannot be written is no error', async (t) => {
  const { directory, open } = setUp(t);
  writeFileSync(path.join(directory, 'kubectl-karmada'), 'not a directory');
  assert.equal(await kindOf(open(), 'stalls'), 'Stall');
});

test('a discovery that fails is not remembered', async (t) => {
  const { server, open } = setUp(t);
  const cache = open();
  server.isDown = true;
  await assert.rejects(search(cache, 'stalls'), { status: 503 });
  server.isDown = false;
  assert.equal(await kindOf(cache, 'stalls'), 'Stall');
});

test('a process that keeps running asks again for an unknown kind after a minute', async (t) => {
  const { clock, server, open } = setUp(t);
  const cache = open();
  assert.equal(await kindOf(cache, 'kiosks'), undefined);
  server.kinds.push('Kiosk');
  await clock.advance(59_999);
  assert.equal(await kindOf(cache, 'kiosks'), undefined);
  await clock.advance(1);
  assert.equal(await kindOf(cache, 'kiosks'), 'Kiosk');
  assert.equal(server.discoveries, 2);
});

test('a known kind is answered at once, and looked up again after a minute', async (t) => {
  const { clock, server, open } = await setUpCached(t);
  const cache = open();
  server.version = 'v2';
  await clock.advance(59_999);
  assert.deepEqual([(await search(cache, 'stalls')).version, server.discoveries], ['v1', 0]);
  await clock.advance(1);
  assert.equal((await search(cache, 'stalls')).version, 'v1');
  assert.equal(server.discoveries, 1);
  await cache.current();
  assert.deepEqual([(await search(cache, 'stalls')).version, server.discoveries], ['v2', 1]);
});

for (const fault of ['isDown', 'isStale']) {
  test(`a known kind outlasts a discovery where the server ${fault}`, async (t) => {
    const { clock, server, open } = await setUpCached(t);
    const cache = open();
    await search(cache, 'stalls');
    server[fault] = true;
    await clock.advance(60_000);
    await Promise.allSettled([cache.current()]);
    assert.deepEqual([await kindOf(cache, 'stalls'), server.discoveries], ['Stall', 1]);
  });
}

test('a kind whose group is down is not called absent, and is asked for again in 2 s', async (t) => {
  const { clock, server, open } = setUp(t);
  const cache = open();
  server.isStale = true;
  await assert.rejects(search(cache, 'stalls', 'a.io'), /cannot discover a\.io\/v1/);
  assert.equal(await search(cache, 'carts', 'b.io'), undefined);
  server.isStale = false;
  await clock.advance(2000);
  assert.deepEqual(
    [(await search(cache, 'stalls', 'a.io')).kind, server.discoveries],
    ['Stall', 2],
  );
});
