import { once } from 'node:events';
import https from 'node:https';

export async function listen(test, server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  test.after(() => {
    server.close();
    server.closeAllConnections?.();
  });
  return server.address().port;
}

export function answer(response, code, body = {}, headers = {}) {
  response.writeHead(code, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify(body));
  return true;
}

/**
 * Stands between the plugin and the API server. `intercept` sees each request first, and returns
 * true if it has dealt with it; it may call `forward` itself.
 */
export async function startProxy(test, plane, intercept = () => false) {
  const proxy = { requests: [], connections: 0 };
  const server = https.createServer({ cert: plane.cert, key: plane.key }, (request, response) => {
    handle(request, response).catch(() => response.destroy());
  });
  server.on('connection', () => (proxy.connections += 1));

  async function handle(request, response) {
    const body = Buffer.concat(await request.toArray());
    const { method, url, headers } = request;
    const seen = { method, url, headers, body: body.toString() };
    proxy.requests.push(seen);
    const forward = () =>
      new Promise((resolve, reject) => {
        const options = { method, headers: seen.headers, agent: plane.agent };
        https
          .request(plane.url + seen.url, options, resolve)
          .on('error', reject)
          .end(body);
      });
    if (await intercept(seen, response, forward)) return;
    const upstream = await forward();
    response.writeHead(upstream.statusCode, upstream.headers).flushHeaders();
    response.on('close', () => upstream.complete || upstream.destroy());
    upstream.on('error', () => response.destroy()).pipe(response);
  }

  proxy.cluster = { server: `https://127.0.0.1:${await listen(test, server)}` };
  proxy.writes = () => proxy.requests.filter(({ method }) => method !== 'GET');
  return proxy;
}
