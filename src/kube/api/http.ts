// Sends one HTTP request, follows its redirects, and words network errors.
import http from 'node:http';
import https from 'node:https';
import { codeOf, Failure, messageOf } from '../../base/errors.ts';
import type { Connections } from './connections.ts';

export interface HttpRequest {
  url: URL;
  method: string;
  headers?: http.OutgoingHttpHeaders;
  body?: string;
  signal: AbortSignal;
}

const NETWORK_PROBLEMS: Record<string, string> = {
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was reset',
  ENOTFOUND: 'no such host',
  EAI_AGAIN: 'the host name could not be looked up',
  ETIMEDOUT: 'the connection timed out',
  EHOSTUNREACH: 'there is no route to the host',
  ENETUNREACH: 'the network is unreachable',
  EPROTO: 'the TLS handshake failed',
};

const CONNECT_TIME_LIMIT = 30_000;
// Node's 16 KiB is too little for the cookies of some single sign-on proxies.
const MAX_HEADER_BYTES = 1024 * 1024;
const MAX_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];
const REDIRECTS_THAT_KEEP_THE_METHOD = [307, 308];

/** Sends a request, and resolves once the headers of the answer are in. */
export async function open(
  { url, method, headers, body, signal }: HttpRequest,
  connections: Connections,
): Promise<http.IncomingMessage> {
  const connection = await connections.optionsFor(url);
  const options = { ...connection, method, headers, signal, maxHeaderSize: MAX_HEADER_BYTES };
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const request = (url.protocol === 'https:' ? https : http).request(url, options, resolve);
    // A request that still waits for its proxy reports nothing when it is destroyed.
    const fail = (error: Error) => {
      request.destroy(error);
      stopWaiting();
      reject(error);
    };
    const abort = () => fail(signal.reason as Error);
    const timeOut = () => fail(new Error(NETWORK_PROBLEMS.ETIMEDOUT));
    const timer = setTimeout(timeOut, CONNECT_TIME_LIMIT).unref();
    const stopWaiting = () => {
      clearTimeout(timer);
      signal.removeEventListener('abort', abort);
    };
    signal.addEventListener('abort', abort);
    // Headers are flushed, and the request finishes, only on an established connection.
    request.once('finish', stopWaiting).once('close', stopWaiting);
    // The agent would pass a proxy's 403 or 404 off as the server's.
    request.once('proxyConnect', ({ statusCode, statusText }: Record<string, unknown>) => {
      const answer = `${String(statusCode)} ${String(statusText)}`;
      if (statusCode !== 200) fail(new Error(`the proxy answered ${answer}`));
    });
    request.on('error', reject);
    request.end(body);
  });
}

/** A redirect that would turn a write into a read is the answer: the write has not been made. */
export async function openFollowingRedirects(
  request: HttpRequest,
  connections: Connections,
): Promise<http.IncomingMessage> {
  const followed = request.method === 'GET' ? REDIRECTS : REDIRECTS_THAT_KEEP_THE_METHOD;
  let { url } = request;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects += 1) {
    const response = await open({ ...request, url }, connections);
    const { location } = response.headers;
    if (location === undefined || !followed.includes(response.statusCode ?? 0)) return response;
    response.destroy();
    const next = new URL(location, url);
    if (next.protocol !== 'https:' && request.headers?.authorization) {
      throw new Failure(`${url.origin} redirects to ${next.origin}, which is not https`, {
        hint: 'credentials are never sent in the clear',
      });
    }
    url = next;
  }
  throw new Failure(`${request.url.origin} redirects more than ${MAX_REDIRECTS} times`);
}

export function describeNetworkError(error: unknown): string {
  return NETWORK_PROBLEMS[codeOf(error) ?? ''] ?? messageOf(error);
}
