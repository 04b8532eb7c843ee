// Sends one HTTP request, and words network errors.
import http from 'node:http';
import https from 'node:https';
import { codeOf, messageOf } from '../../base/errors.ts';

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

/** Sends a request, and resolves once the headers of the answer are in. */
export function open(
  url: URL,
  options: https.RequestOptions,
  body?: string,
): Promise<http.IncomingMessage> {
  return new Promise((resolve, reject) => {
    const request = (url.protocol === 'https:' ? https : http).request(url, options, resolve);
    // Headers are flushed, and the request finishes, only on an established connection.
    const timer = setTimeout(
      () => request.destroy(new Error(NETWORK_PROBLEMS.ETIMEDOUT)),
      CONNECT_TIME_LIMIT,
    ).unref();
    request.once('finish', () => clearTimeout(timer));
    request.once('close', () => clearTimeout(timer));
    request.on('error', reject);
    request.end(body);
  });
}

export function describeNetworkError(error: unknown): string {
  return NETWORK_PROBLEMS[codeOf(error) ?? ''] ?? messageOf(error);
}
