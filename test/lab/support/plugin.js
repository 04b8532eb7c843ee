// Runs the built binary against a lab, as a user would.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync } from 'node:fs';
import path from 'node:path';
import { Api } from '../../../scripts/lab/api.ts';
import { writeKubeconfig } from '../../../scripts/lab/credentials.ts';
import { CLUSTERS, readManifests } from '../../../scripts/lab/manifests.ts';
import { eventually } from './eventually.js';

export const ROOT = path.resolve(import.meta.dirname, '../../..');
const BINARY = path.join(ROOT, 'dist/kubectl-karmada');

export function execute(program, args, env) {
  return new Promise((resolve) => {
    execFile(program, args, { env, cwd: ROOT }, (error, stdout, stderr) => {
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr });
    });
  });
}

/** Nothing of the developer's own settings or clusters reaches the plugin. */
function environment(lab, kubeconfig) {
  return { HOME: path.join(lab.directory, 'cache'), KUBECONFIG: kubeconfig };
}

/** Runs a command as the administrator, expects it to succeed, and gives its stdout. */
export async function plugin(lab, line) {
  const env = environment(lab, lab.kubeconfig);
  const { code, stdout, stderr } = await execute(BINARY, line.split(' '), env);
  assert.equal(code, 0, `kubectl karmada ${line} exited with ${code}:\n${stdout}${stderr}`);
  return stdout;
}

/** `NAME run`, with no more rights than deploy/NAME-rbac.yaml gives it. */
export class Controller {
  static async install(lab, name, flags = []) {
    const api = lab.api();
    await api.create(...readManifests(path.join(ROOT, `deploy/${name}-rbac.yaml`)));
    const account = `/api/v1/namespaces/karmada-system/serviceaccounts/kubectl-karmada-${name}`;
    const { status } = await api.request('POST', `${account}/token`, { spec: {} });
    const endpoint = { ...api.endpoint, token: status.token };
    await eventually(() => new Api(endpoint).get(CLUSTERS));

    const kubeconfig = path.join(lab.directory, 'kubeconfigs', name);
    writeKubeconfig(kubeconfig, { karmada: endpoint });
    const log = openSync(path.join(lab.directory, 'log', `${name}-run.log`), 'a');
    const options = { env: environment(lab, kubeconfig), stdio: ['ignore', log, log] };
    return new Controller([name, 'run', ...flags], options);
  }

  constructor(args, options) {
    this.args = args;
    this.options = options;
    process.on('exit', () => this.child?.kill('SIGKILL'));
  }

  get isRunning() {
    return this.child?.exitCode === null && this.child.signalCode === null;
  }

  start() {
    this.child = spawn(BINARY, this.args, this.options);
  }

  async stop(signal = 'SIGTERM') {
    if (!this.isRunning) return;
    this.child.kill(signal);
    await once(this.child, 'exit');
  }
}
