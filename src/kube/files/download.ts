// Reads an input that is given as a URL.
import { Failure } from '../../base/errors.ts';
import { Connections } from '../api/connections.ts';
import { describeNetworkError, openFollowingRedirects } from '../api/http.ts';
import type { Host } from '../host.ts';
import { readLimited } from './bytes.ts';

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
      const request = { url: new URL(address), method: 'GET', signal };
      const response = await openFollowingRedirects(request, new Connections({}, host));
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
