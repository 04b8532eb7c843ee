import type { IncomingMessage } from 'node:http';
import { Failure } from '../../base/errors.ts';
import { createAgent } from '../api/agent.ts';
import { describeNetworkError, open } from '../api/http.ts';
import { proxyFromEnvironment } from '../api/proxy.ts';
import type { Host } from '../host.ts';
import { readLimited } from './bytes.ts';

const MAX_REDIRECTS = 10;
const TIME_LIMIT = 60_000;

/** Fetches a file without cluster credentials. Node's `fetch` would ignore the proxy variables. */
export async function download(address: string, host: Host, maxBytes: number): Promise<Buffer> {
  const failure = (reason: string) => new Failure(`cannot read ${address}: ${reason}`);
  const limit = {
    milliseconds: TIME_LIMIT,
    signal: host.signal,
    exceeded: () => failure('no answer within a minute'),
  };
  return host.clock.withTimeLimit(limit, async (signal) => {
    try {
      const response = await follow(new URL(address), { ...host, signal }, MAX_REDIRECTS);
      if (response.statusCode === 200) {
        return await readLimited(response, { name: address, maxBytes, signal });
      }
      response.destroy();
      throw failure(`the server answered ${response.statusCode} ${response.statusMessage}`);
    } catch (error) {
      signal.throwIfAborted();
      throw error instanceof Failure ? error : failure(describeNetworkError(error));
    }
  });
}

async function follow(url: URL, host: Host, redirectsLeft: number): Promise<IncomingMessage> {
  const agent = createAgent(url, proxyFromEnvironment(url, host.env));
  const response = await open(url, { agent, signal: host.signal });
  const { location } = response.headers;
  const isRedirect = location !== undefined && String(response.statusCode).startsWith('3');
  if (!isRedirect || redirectsLeft === 0) return response;
  response.destroy();
  return follow(new URL(location, url), host, redirectsLeft - 1);
}
