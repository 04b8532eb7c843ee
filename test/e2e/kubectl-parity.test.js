// Runs real kubectl and the plugin on each kubeconfig of a table. Both connect, or neither does.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { sharedControlPlane } from '../support/control-plane.js';
import { runProgram } from '../support/program.js';
import { startProxy } from '../support/proxy.js';
import { directoryWith } from '../support/run.js';
import { SERVERS, USUAL } from './kubectl-parity/servers.js';
import { USERS } from './kubectl-parity/users.js';

const KUBECTL = process.env.TEST_KUBECTL;
const { clientVersion } = JSON.parse(execFileSync(KUBECTL, ['version', '--client', '-o=json']));
const KUBECTL_MINOR = Number.parseInt(clientVersion.minor, 10);

const plane = sharedControlPlane({ members: ['member1'] });

async function runKubectl(args, { cwd, env }) {
  // A file, since a helper's child may keep a pipe open.
  const log = path.join(cwd, 'kubectl.log');
  const output = openSync(log, 'w');
  const child = spawn(KUBECTL, args, { cwd, env, stdio: ['ignore', output, output] });
  closeSync(output);
  const [code] = await once(child, 'exit');
  return { code, output: readFileSync(log, 'utf8') };
}

async function setUp(t, row) {
  const front = await startProxy(
    t,
    { url: plane.url, agent: plane.agent, ...(row.certificate ?? USUAL.certificate) },
    row.intercept,
  );
  const prepared = (await row.prepare?.(t, new URL(front.cluster.server).port, plane)) ?? {};
  const authority = Buffer.from(USUAL.authority.cert).toString('base64');
  const config = plane.kubeconfig({
    user: prepared.user ?? row.user,
    cluster: {
      ...front.cluster,
      'certificate-authority-data': authority,
      ...row.cluster,
      ...prepared.cluster,
    },
  });
  row.edit?.(config);
  const cwd = directoryWith({ config, ...row.files, ...prepared.files });
  t.after(() => rmSync(cwd, { recursive: true }));
  return { cwd, env: { HOME: cwd, KUBECONFIG: 'config', ...row.env, ...prepared.env } };
}

for (const [name, row] of Object.entries({ ...SERVERS, ...USERS })) {
  test(`${name}: ${row.refused ? 'refused' : 'connects'}`, async (t) => {
    const {
      flags = [],
      since = 0,
      refused,
      says = /^No workloads found in namespace default.\n$/,
    } = row;
    const place = await setUp(t, row);
    // Node reads this from the real environment.
    if (place.env.NODE_TLS_REJECT_UNAUTHORIZED) process.env.NODE_TLS_REJECT_UNAUTHORIZED = '0';
    t.after(() => delete process.env.NODE_TLS_REJECT_UNAUTHORIZED);

    if (KUBECTL_MINOR >= since) {
      const real = await runKubectl(['get', '--raw=/apis/apps/v1/deployments', ...flags], place);
      assert.equal(real.code, refused ? 1 : 0, `kubectl: ${real.output}`);
    } else {
      t.diagnostic(`not compared: this needs kubectl 1.${since}`);
    }

    const ours = await runProgram(['failover', 'status', '-o=json', ...flags], place);
    assert.equal(ours.code, refused ? 1 : 0, ours.stderr);
    assert.match(ours.stderr, refused ?? says);
    if (!refused) assert.deepEqual(JSON.parse(ours.stdout).items, []);
  });
}
