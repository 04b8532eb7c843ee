import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import path from 'node:path';
import { test } from 'node:test';
import { load } from 'js-yaml';
import { sharedControlPlane } from '../support/control-plane.js';
import { crd } from '../support/crds.js';
import { deployment } from '../support/objects.js';
import { freePorts } from '../support/ports.js';
import { answer, listen, startProxy } from '../support/proxy.js';
import { assertFails } from '../support/rules.js';
import { directoryWith, run } from '../support/run.js';

const RULES = `
apiVersion: config.karmada.io/v1alpha1
kind: ResourceInterpreterCustomization
metadata: {name: apps}
spec:
  target: {apiVersion: apps/v1, kind: Deployment}
  customizations:
    replicaResource:
      luaScript: |
        local kube = require("kube")
        function GetReplicas(obj)
          return obj.spec.replicas, kube.accuratePodRequirements(obj.spec.template)
        end
    healthInterpretation: {luaScript: "function InterpretHealth(obj)\\n  return obj.a.b\\nend"}`;

const READ = 'interpret apps --operation InterpretReplica --desired deploy/web';

const plane = sharedControlPlane({
  prepare: () => Promise.all([plane.create(load(RULES)), plane.create(deployment('web'))]),
});

function assertRead({ code, stdout, stderr }) {
  assert.equal(code, 0, stderr);
  assert.match(stdout, /replica:\n6\n/);
}

test('interpret reads rules and objects from the server', async () => {
  assertRead(await plane.run(READ));
  assertFails(
    await plane.run(`${READ} -n kube-system`),
    /"web" in namespace "kube-system".*not found/,
  );
  assertFails(await plane.run('interpret nope --check'), /"nope" not found/);
  const failing = await plane.run(
    'interpret apps --operation InterpretHealth --observed deploy/web',
  );
  assertFails(failing, /apps \(healthInterpretation\):2: /, /2 \| return obj.a.b/);
});

test('in KUBECONFIG the first file wins, and paths are relative to their own file', async () => {
  const cluster = { 'certificate-authority-data': undefined, 'certificate-authority': 'ca.crt' };
  const first = plane.kubeconfig({ cluster, user: { tokenFile: 'token' } });
  const last = { ...plane.kubeconfig({ user: { token: 'wrong' } }), 'current-context': 'other' };
  const files = {
    'a/config': first,
    'a/ca.crt': plane.cert,
    'a/token': 'admin\n',
    empty: '',
    last,
  };
  const env = { KUBECONFIG: ['missing', 'empty', 'a/config', 'last'].join(path.delimiter) };
  assertRead(await run(READ, { files, env }));
  assertFails(
    await run(`${READ} --kubeconfig missing`, { files, env }),
    /"missing" does not exist/,
  );
  assertFails(await run(`${READ} --context karmda`, { files, env }), /did you mean karmada/);
});

test('an error in a kubeconfig does not show its text', async () => {
  const result = await run(`${READ} --kubeconfig k`, { files: { k: 'users:\n- token: [secret}' } });
  assertFails(result, /k:2: not valid YAML/);
  assert.doesNotMatch(result.stderr, /secret/);
});

test('flags alone can connect, with a client certificate', async () => {
  const files = { crt: plane.cert, key: plane.key };
  const line = `${READ} -s ${plane.url} --client-certificate crt --client-key key`;
  assertRead(await run(`${line} --certificate-authority crt`, { files }));
  assertRead(await run(`${line} --insecure-skip-tls-verify`, { files }));
  assertFails(await run(line, { files }), /no secure connection .*self-signed/);
  assertFails(await plane.run(`${READ} --token wrong`), /did not accept your credentials/);
});

test('a credential given as a flag replaces the same one in the kubeconfig', async () => {
  const files = { token: 'wrong', crt: plane.cert, key: plane.key };
  assertRead(await plane.run(`${READ} --token admin`, { files, user: { tokenFile: 'token' } }));
  const user = { 'client-certificate-data': 'AAAA', 'client-key-data': 'AAAA' };
  assertRead(await plane.run(`${READ} --client-certificate crt --client-key key`, { files, user }));
});

test('an expired OIDC token is left to kubectl to renew', async () => {
  const claims = Buffer.from(JSON.stringify({ exp: 1 })).toString('base64url');
  const config = { 'id-token': `e30.${claims}.e30`, 'refresh-token': 'secret' };
  assertFails(
    await plane.run(READ, { user: { 'auth-provider': { name: 'oidc', config } } }),
    /id-token has expired\nhint: any kubectl command with this context renews it/,
  );
});

test('a token does not follow a redirect to plain HTTP', async (t) => {
  const plain = createServer(() => assert.fail('the redirect was followed'));
  const location = `http://127.0.0.1:${await listen(t, plain)}/`;
  const { cluster } = await startProxy(t, plane, (_, response) =>
    answer(response, 307, {}, { location }),
  );
  assertFails(await plane.run(READ, { cluster }), /redirects to .*, which is not https/);
});

test('--request-timeout covers a proxy that never answers', async (t) => {
  const silent = createServer().on('connect', (_, socket) => t.after(() => socket.destroy()));
  const cluster = { 'proxy-url': `http://127.0.0.1:${await listen(t, silent)}` };
  assertFails(
    await plane.run(`${READ} --request-timeout 200ms`, { cluster }),
    /no answer within 200ms/,
  );
});

test('a credential helper runs once, is heard, and runs again after a 401', async () => {
  const helper = `const fs = require('fs');
    const token = fs.existsSync('calls') ? 'admin' : 'expired';
    fs.appendFileSync('calls', process.env.KUBERNETES_EXEC_INFO + '\\n');
    console.error('logging in to', process.env.REALM);
    console.log(JSON.stringify({status: {token}}));`;
  const exec = {
    apiVersion: 'client.authentication.k8s.io/v1',
    command: process.execPath,
    args: ['-e', helper],
    env: [{ name: 'REALM', value: 'shop' }],
    interactiveMode: 'Never',
    provideClusterInfo: true,
  };
  const result = await plane.run(READ, { user: { exec } });
  assertRead(result);
  assert.match(result.stderr, /logging in to shop/);
  const calls = readFileSync(path.join(result.cwd, 'calls'), 'utf8').trim().split('\n');
  assert.deepEqual(
    calls.map((call) => JSON.parse(call).spec.cluster.server),
    [plane.url, plane.url],
  );

  const absent = { exec: { ...exec, command: 'no-such-helper', installHint: 'install it first' } };
  assertFails(await plane.run(READ, { user: absent }), /was not found\nhint: install it first/);
});

test('impersonates a user and groups', async () => {
  assertFails(await plane.run(`${READ} --as guest`), /User "guest" cannot get/);
  assertRead(await plane.run(`${READ} --as guest --as-group a --as-group system:masters`));
  assertRead(
    await plane.run(READ, {
      user: { token: 'admin', as: 'guest', 'as-groups': ['system:masters'] },
    }),
  );
});

test('goes through the proxy of the kubeconfig or the environment', async (t) => {
  const tunnels = new Set();
  const server = createServer().on('connect', (request, socket) => {
    tunnels.add(request.url);
    const upstream = connect(plane.port, '127.0.0.1', () =>
      socket.write('HTTP/1.1 200 OK\r\n\r\n'),
    );
    upstream
      .on('error', () => socket.destroy())
      .pipe(socket)
      .pipe(upstream);
    t.after(() => [socket, upstream].forEach((each) => each.destroy()));
  });
  const address = `http://127.0.0.1:${await listen(t, server)}`;
  assertRead(await plane.run(READ, { cluster: { 'proxy-url': address } }));
  const named = { cluster: { server: 'https://karmada.test' }, env: { HTTPS_PROXY: address } };
  assertRead(await plane.run(READ, named));
  assert.deepEqual([...tunnels], [`127.0.0.1:${plane.port}`, 'karmada.test:443']);
});

test('retries when asked to or reset, prints a warning once, and reuses connections', async (t) => {
  const faults = [
    (response) => answer(response, 429, {}, { 'retry-after': '0' }),
    (response) => Boolean(response.destroy()),
  ];
  const proxy = await startProxy(t, plane, ({ url }, response) => {
    response.setHeader('warning', '299 - "going \\"away\\""');
    return url.endsWith('/web') && faults.shift()?.(response);
  });
  const result = await plane.run(READ, { cluster: proxy.cluster });
  assertRead(result);
  assert.equal(result.stderr, 'Warning: going "away"\n');
  assert.ok(proxy.connections < proxy.requests.length);
  assert.equal(
    (await plane.run(`${READ} --warnings-as-errors`, { cluster: proxy.cluster })).code,
    1,
  );
});

test('says when the server is down or silent', async (t) => {
  const [closedPort] = await freePorts(1);
  const server = `https://127.0.0.1:${closedPort}`;
  assertFails(
    await plane.run(READ, { cluster: { server } }),
    new RegExp(`cannot reach the server at ${server}: .*refused`),
  );
  const { cluster } = await startProxy(t, plane, () => true);
  assertFails(
    await plane.run(`${READ} --request-timeout 200ms`, { cluster }),
    /no answer within 200ms/,
  );
});

test('caches discovery, and looks again for a kind that the cache lacks', async (t) => {
  const proxy = await startProxy(t, plane);
  const cached = (line) => plane.run(`${line} --cache-dir ${cache}`, { cluster: proxy.cluster });
  const cache = directoryWith();
  assertRead(await cached(READ));
  assertRead(await cached(READ));
  assert.equal(proxy.requests.filter(({ url }) => url === '/apis').length, 1);
  await plane.install(crd('shop.example.com/v1', 'Stall', 'Namespaced'));
  assertFails(await cached('rebalance stall/north'), /the stall or north don't exist/);
});

test('discovers a server without aggregated discovery', async (t) => {
  const { cluster } = await startProxy(t, plane, (request) => {
    request.headers.accept = 'application/json';
  });
  assertRead(await plane.run(READ, { cluster }));
});

test("suggests another context when this one is not Karmada's", async (t) => {
  const { cluster } = await startProxy(t, plane, ({ url }, response) => {
    return url === '/apis' && answer(response, 200, { items: [] });
  });
  const config = plane.kubeconfig({ cluster });
  config.contexts.push({ name: 'member1' }, { name: 'karmada-apiserver' });
  assertFails(
    await run('rebalance deploy web --kubeconfig config', { files: { config } }),
    /context "karmada" .* is not a Karmada control plane\nhint: try --context karmada-apiserver\n/,
  );
});

test('-v 6 logs requests, and no credentials', async () => {
  const { stderr } = await plane.run(`${READ} -v 6`);
  assert.match(stderr, /GET https:.*\/deployments\/web 200/);
  assert.doesNotMatch(stderr, /admin/);
});
