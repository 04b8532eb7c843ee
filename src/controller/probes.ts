// A controller's HTTP server, for liveness, readiness and Prometheus.
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { Registry } from 'prom-client';
import { Failure, messageOf } from '../base/errors.ts';

export interface Address {
  host: string | undefined;
  port: number;
}

/** Serves /healthz, /readyz and /metrics. */
export async function serveProbes(
  address: Address,
  registry: Registry,
  whyUnready: () => string | undefined,
): Promise<Server> {
  const answer = async (path: string | undefined): Promise<[status: number, text: string]> => {
    if (path === '/healthz') return [200, 'ok\n'];
    if (path === '/readyz') {
      const reason = whyUnready();
      return reason === undefined ? [200, 'ok\n'] : [503, `${reason}\n`];
    }
    return path === '/metrics' ? [200, await registry.metrics()] : [404, 'not found\n'];
  };
  const server = createServer((request, response) => {
    answer(request.url?.split('?')[0]).then(
      ([status, text]) =>
        response.writeHead(status, { 'content-type': registry.contentType }).end(text),
      () => response.writeHead(500).end(),
    );
  });
  await once(server.listen(address), 'listening').catch((error: unknown) => {
    throw new Failure(`cannot serve probes and metrics: ${messageOf(error)}`);
  });
  return server;
}
