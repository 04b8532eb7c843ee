import { spawn } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { openSync } from 'node:fs';
import path from 'node:path';
import selfsigned from 'selfsigned';
import { freePorts } from './ports.js';
import { directoryWith } from './run.js';

/** Each user's token is its name. */
const TOKENS = 'admin,admin,1,system:masters\nviewer,viewer,2\noperator,operator,3\n';

/** One certificate is the server's, the authority, and the client certificate of user `holder`. */
function certificate() {
  const encoding = { format: 'pem', type: 'pkcs1' };
  const keyPair = generateKeyPairSync('rsa', {
    modulusLength: 2048,
    publicKeyEncoding: encoding,
    privateKeyEncoding: encoding,
  });
  const altNames = [
    { type: 7, ip: '127.0.0.1' },
    { type: 2, value: 'karmada.test' },
  ];
  const extensions = [
    { name: 'basicConstraints', cA: true },
    { name: 'subjectAltName', altNames },
  ];
  const subject = [
    { name: 'commonName', value: 'holder' },
    { name: 'organizationName', value: 'system:masters' },
  ];
  const options = {
    keyPair,
    extensions,
    algorithm: 'sha256',
    notBeforeDate: new Date(Date.now() - 60_000),
  };
  return { cert: selfsigned.generate(subject, options).cert, key: keyPair.privateKey };
}

/** Starts etcd and kube-apiserver on loopback. They are not ready yet when this returns. */
export async function startServers() {
  const [etcdPort, peerPort, port] = await freePorts(3);
  const { cert, key } = certificate();
  const directory = directoryWith({ 'tls.crt': cert, 'tls.key': key, 'tokens.csv': TOKENS });
  const log = path.join(directory, 'servers.log');
  const launch = (program, flags) => {
    if (!program) throw new Error('run the API tests with `npm test`, which finds the servers');
    const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
    return spawn(program, args, {
      cwd: directory,
      stdio: ['ignore', 'ignore', openSync(log, 'a')],
    });
  };

  const etcd = `http://127.0.0.1:${etcdPort}`;
  const peer = `http://127.0.0.1:${peerPort}`;
  const children = [
    launch(process.env.TEST_ETCD, {
      'data-dir': 'etcd',
      'listen-client-urls': etcd,
      'advertise-client-urls': etcd,
      'listen-peer-urls': peer,
      'initial-advertise-peer-urls': peer,
      'initial-cluster': `default=${peer}`,
    }),
    launch(process.env.TEST_KUBE_APISERVER, {
      'etcd-servers': etcd,
      'secure-port': port,
      'bind-address': '127.0.0.1',
      'advertise-address': '127.0.0.1',
      'endpoint-reconciler-type': 'none',
      'tls-cert-file': 'tls.crt',
      'tls-private-key-file': 'tls.key',
      'client-ca-file': 'tls.crt',
      'token-auth-file': 'tokens.csv',
      'authorization-mode': 'RBAC',
      'service-account-issuer': `https://127.0.0.1:${port}`,
      'service-account-key-file': 'tls.crt',
      'service-account-signing-key-file': 'tls.key',
      'service-cluster-ip-range': '10.96.0.0/16',
      'disable-admission-plugins': 'ServiceAccount',
    }),
  ];
  const stop = () => children.forEach((child) => child.kill('SIGKILL'));
  process.on('exit', stop);
  return { url: `https://127.0.0.1:${port}`, port, cert, key, log, stop };
}
