// Runs a kubeconfig's credential helper by the client.authentication.k8s.io protocol. The client
// library hides the helper's prompts and tells it nothing of the cluster.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { Failure, codeOf, messageOf } from '../../base/errors.ts';
import { parseJson, textAt } from '../../base/json.ts';
import type { Host } from '../host.ts';
import type { ClusterEntry, ExecEntry } from './kubeconfig.ts';

export interface ExecCredential {
  token?: string;
  certificate?: string;
  key?: string;
  expiresAt: number;
}

export async function runCredentialHelper(
  exec: ExecEntry,
  cluster: ClusterEntry,
  host: Host,
): Promise<ExecCredential> {
  const failure = (problem: string, hint?: string) =>
    new Failure(`the credential helper "${exec.command}" ${problem}`, { hint });
  const interactive = exec.interactiveMode !== 'Never' && host.stdin.isTTY === true;
  if (exec.interactiveMode === 'Always' && !interactive) throw failure('needs a terminal');

  const spec = {
    interactive,
    cluster: exec.provideClusterInfo ? await describe(cluster) : undefined,
  };
  const request = { apiVersion: exec.apiVersion, kind: 'ExecCredential', spec };
  const env = {
    ...host.env,
    ...Object.fromEntries((exec.env ?? []).map(({ name, value }) => [name, value])),
    KUBERNETES_EXEC_INFO: JSON.stringify(request),
  };
  const output = await run(exec, env, interactive, host).catch((error: unknown) => {
    host.signal.throwIfAborted();
    if (codeOf(error) === 'ENOENT') throw failure('was not found', exec.installHint?.trim());
    throw failure(`failed: ${messageOf(error)}`);
  });

  const reply = parseJson(output);
  const status = (field: string) => textAt(reply, 'status', field);
  const credential = {
    token: status('token'),
    certificate: status('clientCertificateData'),
    key: status('clientKeyData'),
    expiresAt: Date.parse(status('expirationTimestamp') ?? '') || Infinity,
  };
  if (!credential.token && !(credential.certificate && credential.key)) {
    throw failure('printed no ExecCredential with a token, or a certificate and key');
  }
  return credential;
}

async function run(exec: ExecEntry, env: NodeJS.ProcessEnv, interactive: boolean, host: Host) {
  const child = spawn(exec.command, exec.args ?? [], {
    cwd: host.cwd,
    env,
    signal: host.signal,
    stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'pipe'],
  });
  child.stderr.pipe(host.stderr, { end: false });
  const [output] = await Promise.all([text(child.stdout), once(child, 'close')]);
  if (child.exitCode !== 0) throw new Error(`exit code ${child.exitCode ?? child.signalCode}`);
  return output;
}

async function describe(cluster: ClusterEntry): Promise<object> {
  const { extensions, 'certificate-authority': caFile, ...fields } = cluster;
  const extension = extensions?.find(({ name }) => name === 'client.authentication.k8s.io/exec');
  return {
    'certificate-authority-data': caFile && (await readFile(caFile, 'base64')),
    ...fields,
    config: extension?.extension,
  };
}
