// The real Client over a transport that a test answers, with no socket and so no waiting.
import assert from 'node:assert/strict';
import { Client } from '../../src/kube/api/client.ts';

export const ok = (body) => ({ status: 200, headers: {}, text: JSON.stringify(body) });
export const errorReply = (status, message = 'no') => ({ ...ok({ message }), status });

/** Gives no answer, and fails as a real request does when its signal aborts. */
export function noAnswer({ signal }) {
  return new Promise((_resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason));
  });
}

/**
 * `answer` gets a line such as `GET /api` or `WATCH /api/v1/pods`, and the request. It gives a
 * reply, or a watch's lines. A request that it gives nothing for fails the test, even if the code
 * under test catches the error.
 */
export function fakeApi(t, clock, answer, address = 'https://karmada.test:5443') {
  const requests = [];
  const unexpected = [];
  const handle = async (verb, request) => {
    const line = `${verb} ${request.path}`;
    requests.push({ line, ...request });
    const reply = await answer(line, request);
    if (reply) return reply;
    unexpected.push(line);
    throw new Error(`unexpected request: ${line}`);
  };
  t.after(() => assert.deepEqual(unexpected, [], 'there were unexpected requests'));
  const client = new Client({
    clock,
    address,
    serverClock: clock,
    send: (request) => handle(request.method, request),
    stream: (request) => handle('WATCH', request),
  });
  return { client, requests };
}

/** An `answer` that expects exactly these `[line, reply]` pairs. A reply may be a function. */
export function inOrder(t, steps) {
  const remaining = [...steps];
  t.after(() => assert.deepEqual(remaining, [], 'some expected requests were not made'));
  return (line, request) => {
    if (remaining[0]?.[0] !== line) return undefined;
    const [, reply] = remaining.shift();
    return typeof reply === 'function' ? reply(request) : reply;
  };
}
