// A lab's certificates, its administrator's token, and kubeconfigs.
import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { dump } from 'js-yaml';
import selfsigned from 'selfsigned';
import type { Endpoint } from './api.ts';
import { HOST } from './ports.ts';

/** The user as whom an API server reaches the servers that it aggregates. */
export const FRONT_PROXY = 'front-proxy';

const ALT_NAMES = [
  { type: 7, ip: HOST },
  { type: 2, value: 'cluster-api.kube-system.svc' },
  { type: 2, value: 'metrics.kube-system.svc' },
];

export function pkiFiles(directory: string) {
  const folder = path.join(directory, 'pki');
  return {
    folder,
    // Karmada's webhook expects these two names.
    cert: path.join(folder, 'tls.crt'),
    key: path.join(folder, 'tls.key'),
    proxyCert: path.join(folder, 'proxy.crt'),
    proxyKey: path.join(folder, 'proxy.key'),
    tokens: path.join(folder, 'tokens.csv'),
  };
}

/** Each certificate is its own authority. */
function writeCertificate(commonName: string, certFile: string, keyFile: string): void {
  // Node makes a key much faster than selfsigned does.
  const keyPair = generateKeyPairSync('rsa', {
    modulusLength: 2048,
    publicKeyEncoding: { format: 'pem', type: 'pkcs1' },
    privateKeyEncoding: { format: 'pem', type: 'pkcs1' },
  });
  const options = {
    keyPair,
    algorithm: 'sha256',
    // A client whose clock is behind must accept it too.
    notBeforeDate: new Date(Date.now() - 3_600_000),
    extensions: [
      { name: 'basicConstraints', cA: true },
      { name: 'subjectAltName', altNames: ALT_NAMES },
    ],
  };
  const { cert } = selfsigned.generate([{ name: 'commonName', value: commonName }], options);
  writeFileSync(certFile, cert);
  writeFileSync(keyFile, keyPair.privateKey);
}

export function writeCredentials(directory: string): void {
  const pki = pkiFiles(directory);
  writeCertificate('lab', pki.cert, pki.key);
  writeCertificate(FRONT_PROXY, pki.proxyCert, pki.proxyKey);
  writeFileSync(pki.tokens, `${randomBytes(16).toString('hex')},admin,admin,system:masters\n`);
}

export function adminEndpoint(directory: string, port: number): Endpoint {
  const pki = pkiFiles(directory);
  const [token = ''] = readFileSync(pki.tokens, 'utf8').split(',');
  return { url: `https://${HOST}:${port}`, ca: readFileSync(pki.cert, 'utf8'), token };
}

/** The kubeconfig that holds one context only, for programs that cannot be told which to use. */
export function kubeconfigOf(directory: string, name: string): string {
  return path.join(directory, 'kubeconfigs', name);
}

/** The first context is the current one. */
export function writeKubeconfig(file: string, contexts: Record<string, Endpoint>): void {
  const entries = Object.entries(contexts);
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': Object.keys(contexts)[0],
    contexts: entries.map(([name]) => ({ name, context: { cluster: name, user: name } })),
    users: entries.map(([name, { token }]) => ({ name, user: { token } })),
    clusters: entries.map(([name, { url, ca }]) => ({
      name,
      cluster: { server: url, 'certificate-authority-data': btoa(ca) },
    })),
  };
  writeFileSync(file, dump(config, { lineWidth: -1 }), { mode: 0o600 });
}
