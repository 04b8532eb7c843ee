import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { Unreachable } from '../../../src/kube/api/errors.ts';
import { Transport } from '../../../src/kube/api/transport.ts';
import { manualClock } from '../../support/clock.js';
import { NEVER } from '../../support/promises.js';

const reply = (status, headers) => (response) => response.writeHead(status, headers).end('{}');
const busy = (status, seconds) => reply(status, { 'retry-after': seconds });
const reset = (response) => response.destroy();

/** A transport to a server that expects one request for each answer. Its pauses pass at once. */
async function setUp(t, answers, { user = {}, requestTimeout = 0 } = {}) {
  const clock = manualClock();
  const pauses = [];
  const sleep = clock.sleep.bind(clock);
  t.mock.method(clock, 'sleep', (milliseconds, signal) => {
    pauses.push(milliseconds);
    return Promise.all([sleep(milliseconds, signal), clock.advance(milliseconds)]);
  });
  let requests = 0;
  const server = createServer((_request, response) => {
    requests += 1;
    (answers[requests - 1] ?? reply(400))(response, clock);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => {
    server.close().closeAllConnections();
    assert.equal(requests, answers.length, 'the number of requests');
  });
  const url = new URL(`http://127.0.0.1:${server.address().port}`);
  const transport = new Transport(
    { server: url, cluster: {}, user },
    { clock, env: {}, signal: NEVER, warn: assert.fail },
    { requestTimeout, userAgent: 'test' },
  );
  const send = (method, more) => transport.send({ method, path: '/api', ...more });
  return { transport, pauses, send };
}

test('a 429 or 5xx with Retry-After is sent again after that long, even a write', async (t) => {
  const { pauses, send } = await setUp(t, [busy(429, '2'), busy(500, '7'), reply(201)]);
  assert.deepEqual([(await send('POST')).status, pauses], [201, [2000, 7000]]);
});

for (const [name, status, answer] of [
  ['a 429 without Retry-After', 429, reply(429)],
  ['a 503 whose Retry-After is a date', 503, busy(503, 'Tue, 01 Jan 2030 00:00:00 GMT')],
  ['a 409 with Retry-After', 409, busy(409, '1')],
]) {
  test(`${name} is not retried`, async (t) => {
    const { send } = await setUp(t, [answer]);
    assert.equal((await send('GET')).status, status);
  });
}

test('after ten retries, a busy reply is the answer', async (t) => {
  const { send } = await setUp(t, Array(11).fill(busy(429, '1')));
  assert.equal((await send('GET')).status, 429);
});

test('a read whose connection is reset is sent again after 250 ms', async (t) => {
  const { pauses, send } = await setUp(t, [reset, reply(200)]);
  assert.deepEqual([(await send('GET')).status, pauses], [200, [250]]);
});

test('a read that fails in any other way is not sent again', async (t) => {
  const { send } = await setUp(t, [(response) => response.socket.end('not HTTP\r\n\r\n')]);
  await assert.rejects(send('GET'), Unreachable);
});

test('after ten retries, a reset is an error', async (t) => {
  const { send } = await setUp(t, Array(11).fill(reset));
  await assert.rejects(send('GET'), /cannot reach the server .*: the connection was reset/);
});

for (const method of ['POST', 'PUT', 'PATCH', 'DELETE']) {
  test(`a ${method} whose connection is reset is not sent again`, async (t) => {
    const { send } = await setUp(t, [reset]);
    await assert.rejects(send(method), Unreachable);
  });
}

test('the time limit ends a request that gets no answer', async (t) => {
  const silence = (_response, clock) => clock.advance(5000);
  const { send } = await setUp(t, [silence], { requestTimeout: 5000 });
  await assert.rejects(send('GET'), /no answer within 5s/);
});

test('the time limit covers the retries together', async (t) => {
  const { send } = await setUp(t, [busy(429, '3'), busy(429, '3')], { requestTimeout: 5000 });
  await assert.rejects(send('GET'), /no answer within 5s/);
});

test("an interrupted request throws the signal's reason", async (t) => {
  const stop = new AbortController();
  const { send } = await setUp(t, [() => stop.abort(new Error('stopped'))]);
  await assert.rejects(send('POST', { signal: stop.signal }), { message: 'stopped' });
});

test('a 401 is retried once if the credentials can change', async (t) => {
  // Any file will do, since no token is sent over plain HTTP.
  const user = { tokenFile: fileURLToPath(import.meta.url) };
  const { send } = await setUp(t, [reply(401), reply(401)], { user });
  assert.equal((await send('GET')).status, 401);
});

test('a 401 is not retried with a fixed token', async (t) => {
  const { send } = await setUp(t, [reply(401)], { user: { token: 'fixed' } });
  assert.equal((await send('GET')).status, 401);
});

test("the server's time is taken from its own answers, and not from a member's", async (t) => {
  const dates = ['2030-01-01T00:00:00Z', '2040-01-01T00:00:00Z'].map((text) => new Date(text));
  const answers = dates.map((date) => reply(200, { date: date.toUTCString() }));
  const { transport, send } = await setUp(t, answers);
  await send('GET');
  await send('GET', { isProxied: true });
  assert.equal(transport.serverClock.now(), dates[0].getTime());
});

test('a write follows a 307, and a 302 is its answer', async (t) => {
  const moved = (status) => reply(status, { location: '/elsewhere' });
  const { send } = await setUp(t, [moved(307), reply(201), moved(302)]);
  assert.deepEqual([(await send('POST')).status, (await send('POST')).status], [201, 302]);
});
