// Runs the built binary against a lab, as a user would.
import assert from 'node:assert/strict';
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync } from 'node:fs';
import path from 'node:path';
import { Api } from '../../../scripts/lab/api.ts';
import { writeKubeconfig } from '../../../scripts/lab/credentials.ts';
import { CLUSTERS, readManifests } from '../../../scripts/lab/manifests.ts';
import { eventually } from './eventually.js';

export const ROOT = path.resolve(import.meta.dirname, '../../..');
const BINARY = path.resolve(ROOT, process.env.TEST_BINARY || 'dist/kubectl-karmada');

export function execute(program, args, env) {
  return new Promise((resolve) => {
    execFile(program, args, { env, cwd: ROOT }, (error, stdout, stderr) => {
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr });
    });
  });
}

/** `faketime` would run the plugin as its child, out of a signal's reach, so only its library is used. */
function skewedClock(offset) {
  const library = execFileSync('faketime', ['-m', '-f', offset, 'printenv', 'LD_PRELOAD']);
  return { LD_PRELOAD: String(library).trim(), FAKETIME: offset, DONT_FAKE_MONOTONIC: '1' };
}

/** Nothing of the developer's own settings or clusters reaches the plugin. */
function environment(lab, kubeconfig, clock) {
  const HOME = path.join(lab.directory, 'cache');
  return { HOME, KUBECONFIG: kubeconfig, ...(clock && skewedClock(clock)) };
}

/** Starts a command as the administrator. `clock` sets its clock off, as in `-6m`. */
export function launch(lab, line, { clock } = {}) {
  const options = { env: environment(lab, lab.kubeconfig, clock), cwd: ROOT };
  let child;
  const ended = new Promise((resolve) => {
    child = execFile(BINARY, line.split(' '), options, (error, stdout, stderr) => {
      const code = error ? (error.code ?? error.signal) : 0;
      resolve({ code, stdout, output: stderr + stdout });
    });
  });
  return { ended, kill: () => child.kill('SIGKILL') };
}

/** Runs a command as the administrator, expects it to succeed, and gives its stdout. */
export async function plugin(lab, line) {
  const { code, stdout, output } = await launch(lab, line).ended;
  assert.equal(code, 0, `kubectl karmada ${line} exited with ${code}:\n${output}`);
  return stdout;
}

const controllers = [];
process.on('exit', () => controllers.forEach(({ child }) => child?.kill('SIGKILL')));

export const rbacOf = (name) => readManifests(path.join(ROOT, `deploy/${name}-rbac.yaml`));

/** Applies deploy/NAME-rbac.yaml, and gives a kubeconfig that has those rights and no more. */
export async function installAccount(lab, name) {
  const api = lab.api();
  await api.create(...rbacOf(name));
  const account = `/api/v1/namespaces/karmada-system/serviceaccounts/kubectl-karmada-${name}`;
  const { status } = await api.request('POST', `${account}/token`, { spec: {} });
  const endpoint = { ...api.endpoint, token: status.token };
  await eventually(() => new Api(endpoint).get(CLUSTERS));

  const kubeconfig = path.join(lab.directory, 'kubeconfigs', name);
  writeKubeconfig(kubeconfig, { karmada: endpoint });
  return kubeconfig;
}

/** `NAME run`, with no more rights than deploy/NAME-rbac.yaml gives it. */
export class Controller {
  static async install(lab, name, flags = []) {
    const kubeconfig = await installAccount(lab, name);
    return Controller.create(lab, [name, 'run', ...flags], { kubeconfig, logName: `${name}-run` });
  }

  static create(lab, args, { kubeconfig, logName, clock }) {
    const log = openSync(path.join(lab.directory, 'log', `${logName}.log`), 'a');
    const env = environment(lab, kubeconfig, clock);
    return new Controller(args, { env, stdio: ['ignore', log, log] });
  }

  constructor(args, options) {
    this.args = args;
    this.options = options;
    controllers.push(this);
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
