// Runs a kubeconfig's credential helper by the client.authentication.k8s.io protocol. The client
// library hides the helper's prompts and tells it nothing of the cluster.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import spawn from 'cross-spawn';
import { Failure, messageOf } from '../../base/errors.ts';
import { parseJson, textAt, type Json } from '../../base/json.ts';
import type { Host } from '../host.ts';
import { findPrograms } from '../programs.ts';
import type { ClusterEntry, ExecEntry } from './kubeconfig-schema.ts';
import type { HelperPolicy } from './kuberc.ts';

export interface ExecCredential {
  token?: string;
  certificate?: string;
  key?: string;
  expiresAt: number;
}

interface Invocation {
  program: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  interactive: boolean;
}

export async function runCredentialHelper(
  exec: ExecEntry,
  cluster: ClusterEntry,
  host: Host,
  policy: HelperPolicy | undefined,
): Promise<ExecCredential> {
  const { command = '', args = [], apiVersion } = exec;
  const failure = (problem: string, hint?: string) =>
    new Failure(`the credential helper "${command}" ${problem}`, { hint });
  // It is found before exec.env is applied, so that a kubeconfig's PATH cannot get round the policy.
  const [program] = findPrograms(command, host);
  if (program === undefined) throw failure('was not found', exec.installHint?.trim());
  if (policy && !policy.allowed.some((name) => findPrograms(name, host)[0] === program)) {
    throw failure(`is not allowed by the credentialPluginPolicy of ${policy.file}`);
  }
  const interactive = exec.interactiveMode !== 'Never' && host.stdin.isTTY === true;
  if (exec.interactiveMode === 'Always' && !interactive) throw failure('needs a terminal');

  const spec = {
    interactive,
    cluster: exec.provideClusterInfo ? await describe(cluster) : undefined,
  };
  const env = {
    ...host.env,
    ...Object.fromEntries((exec.env ?? []).map(({ name = '', value = '' }) => [name, value])),
    KUBERNETES_EXEC_INFO: JSON.stringify({ apiVersion, kind: 'ExecCredential', spec }),
  };
  const reply = await run({ program, args, env, interactive }, host).catch((error: unknown) => {
    host.signal.throwIfAborted();
    throw failure(`failed: ${messageOf(error)}`);
  });

  const status = (field: string) => textAt(reply, 'status', field);
  const credential = {
    token: status('token'),
    certificate: status('clientCertificateData'),
    key: status('clientKeyData'),
    expiresAt: Date.parse(status('expirationTimestamp') ?? '') || Infinity,
  };
  const hasHalfAPair = Boolean(credential.certificate) !== Boolean(credential.key);
  if (hasHalfAPair || !(credential.token || credential.certificate)) {
    throw failure('printed no ExecCredential with a token, or a certificate and key');
  }
  const answered = textAt(reply, 'apiVersion') ?? apiVersion;
  if (answered !== apiVersion) throw failure(`answered in ${answered}, and not in ${apiVersion}`);
  return credential;
}

/** Waits for the helper alone. A browser that it has started may hold its streams for hours. */
async function run({ program, args, env, interactive }: Invocation, host: Host) {
  const { cwd, signal, stderr } = host;
  const child = spawn(program, args, {
    cwd,
    env,
    signal,
    stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'fd' in stderr ? stderr : 'pipe'],
  });
  child.stderr?.pipe(stderr, { end: false });
  const reply = readReply(child.stdout as Readable);
  try {
    await once(child, 'exit');
    if (child.exitCode !== 0) throw new Error(`exit code ${child.exitCode ?? child.signalCode}`);
    return await reply;
  } finally {
    for (const stream of [child.stdout, child.stderr]) (stream as Socket | null)?.unref();
  }
}

/** The JSON value on a stream, as soon as it is whole. */
function readReply(stream: Readable): Promise<Json | undefined> {
  return new Promise((resolve) => {
    const decoder = new TextDecoder();
    let output = '';
    const read = (chunk: Buffer) => {
      output += decoder.decode(chunk, { stream: true });
      const reply = parseJson(output);
      if (reply === undefined) return;
      stream.off('data', read);
      resolve(reply);
    };
    stream.on('data', read);
    stream.once('close', () => resolve(undefined));
  });
}

async function describe(cluster: ClusterEntry): Promise<object> {
  const { extensions, 'certificate-authority': caFile, ...fields } = cluster;
  const extension = extensions?.find(({ name }) => name === 'client.authentication.k8s.io/exec');
  return {
    ...fields,
    ...(caFile && { 'certificate-authority-data': await readFile(caFile, 'base64') }),
    config: extension?.extension,
  };
}
