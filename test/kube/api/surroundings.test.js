// What kubectl does in a pod and on Windows, which the table beside real kubectl cannot reach.
import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { resolveEndpoint } from '../../../src/kube/api/endpoint.ts';
import { readInClusterConfig } from '../../../src/kube/api/in-cluster.ts';
import { homeDirectory } from '../../../src/kube/home.ts';
import { findPrograms } from '../../../src/kube/programs.ts';
import { directoryWith } from '../../support/run.js';

const IN_POD = { KUBERNETES_SERVICE_HOST: 'fd00::1', KUBERNETES_SERVICE_PORT: '443' };
const MOUNT = directoryWith({ token: 'token', namespace: 'shop\n' });

async function endpointOf({ env = IN_POD, mount = MOUNT, context, flags = {} }) {
  const config = {
    currentContext: context && 'karmada',
    contexts: new Map([['karmada', { cluster: 'karmada', ...context }]]),
    clusters: new Map([['karmada', { server: 'https://karmada.test' }]]),
    users: new Map(),
  };
  return resolveEndpoint(config, flags, { cwd: '/', pod: await readInClusterConfig(env, mount) });
}

test('with no kubeconfig, a pod uses its service account', async () => {
  const { server, user, namespace } = await endpointOf({});
  assert.deepEqual(
    [server.href, user.tokenFile, namespace],
    ['https://[fd00::1]/', `${MOUNT}/token`, 'shop'],
  );
});

for (const [name, given, expected] of [
  ["a context with no namespace takes the pod's", { context: {} }, 'shop'],
  ['POD_NAMESPACE comes before the mount', { env: { ...IN_POD, POD_NAMESPACE: 'web' } }, 'web'],
  ["a context's namespace comes before the pod's", { context: { namespace: 'ops' } }, 'ops'],
  ['-n comes first', { context: { namespace: 'ops' }, flags: { namespace: 'db' } }, 'db'],
  ['a pod with no token has no namespace', { context: {}, mount: directoryWith() }, 'default'],
  ['outside a pod the mount is ignored', { context: {}, env: {} }, 'default'],
]) {
  test(name, async () => assert.equal((await endpointOf(given)).namespace, expected));
}

test('on Windows, the first home with a kubeconfig wins, and HOME is tried first', () => {
  const [first, second] = [1, 2].map(() => directoryWith({ '.kube/config': '' }));
  const empty = directoryWith();
  const homeOf = (HOME, USERPROFILE, platform = 'win32') =>
    homeDirectory({ env: { HOME, USERPROFILE }, platform }, 'usual');
  assert.equal(homeOf(first, second), first);
  assert.equal(homeOf(empty, second), second);
  assert.equal(homeOf(empty, directoryWith()), empty);
  assert.equal(homeOf(first, second, 'linux'), 'usual');
});

test('on Windows, a credential helper may be a .cmd', () => {
  const PATH = directoryWith({ 'login.cmd': '' });
  const helper = path.join(PATH, 'login.cmd');
  chmodSync(helper, 0o755);
  const find = (name, env, platform = 'win32') =>
    findPrograms(name, { env: { PATH, ...env }, platform });
  assert.deepEqual([find('login'), find('login.cmd')], [[helper], [helper]]);
  assert.deepEqual([find('login', { PATHEXT: '.EXE' }), find('login', {}, 'linux')], [[], []]);
});
