// Finds the certificate authorities that kubectl trusts when the kubeconfig names none. Node has a
// list of its own, and does not look at the system's.
import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import tls from 'node:tls';
import type { Host } from '../host.ts';

const BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/pki/tls/cacert.pem',
  '/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem',
  '/etc/ssl/cert.pem',
];
const DIRECTORIES = ['/etc/ssl/certs', '/etc/pki/tls/certs'];
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** From Node 22.15. */
interface KeyStore {
  getCACertificates?: (store: 'system') => string[];
}

export async function systemAuthorities({ env, cwd, platform }: Host): Promise<string[]> {
  const absolute = (file: string) => path.resolve(cwd, file);
  const bundles = env.SSL_CERT_FILE ? [env.SSL_CERT_FILE] : BUNDLES;
  const directories = env.SSL_CERT_DIR ? env.SSL_CERT_DIR.split(path.delimiter) : DIRECTORIES;
  const inBundles = await Promise.all(bundles.map(absolute).map(certificatesInFile));
  const inDirectories = await Promise.all(directories.map(absolute).map(certificatesInDirectory));
  const found = [...(inBundles.find((each) => each.length > 0) ?? []), ...inDirectories.flat()];

  if (platform === 'darwin' || platform === 'win32') {
    found.push(...tls.rootCertificates, ...((tls as KeyStore).getCACertificates?.('system') ?? []));
  }
  // Slim images have no authorities at all.
  if (found.length === 0 && !env.SSL_CERT_FILE && !env.SSL_CERT_DIR) {
    found.push(...tls.rootCertificates);
  }
  if (env.NODE_EXTRA_CA_CERTS) {
    found.push(...(await certificatesInFile(absolute(env.NODE_EXTRA_CA_CERTS))));
  }
  return [...new Set(found)];
}

export function certificatesIn(text: string): string[] {
  return text.match(CERTIFICATE) ?? [];
}

async function certificatesInFile(file: string): Promise<string[]> {
  return certificatesIn(await readFile(file, 'utf8').catch(() => ''));
}

async function certificatesInDirectory(directory: string): Promise<string[]> {
  const names = await readdir(directory).catch(() => []);
  const files = names.map((name) => path.join(directory, name));
  return (await Promise.all(files.map(certificatesInFile))).flat();
}
