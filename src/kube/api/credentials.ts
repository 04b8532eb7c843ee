// Turns a kubeconfig's user into the TLS settings and headers of a request.
import { readFile } from 'node:fs/promises';
import type { OutgoingHttpHeaders } from 'node:http';
import type { RequestOptions } from 'node:https';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { Failure, messageOf } from '../../base/errors.ts';
import type { Host } from '../host.ts';
import type { Endpoint } from './endpoint.ts';
import { runCredentialHelper } from './exec-credential.ts';
import type { UserEntry } from './kubeconfig.ts';

/** TLS settings and headers that identify the user. */
export type Identity = Omit<RequestOptions, 'headers'> & { headers: OutgoingHttpHeaders };

interface LoadedIdentity {
  identity: Identity;
  expiresAt: number;
}

// Token files and auth providers' tokens rotate without notice.
const REREAD_AFTER = 60_000;

/** Loads credentials when first needed, once for all concurrent requests, and again on expiry. */
export class Credentials {
  private readonly endpoint: Endpoint;
  private readonly host: Host;
  private loading: Promise<LoadedIdentity> | undefined;
  private loaded: LoadedIdentity | undefined;

  constructor(endpoint: Endpoint, host: Host) {
    this.endpoint = endpoint;
    this.host = host;
  }

  async current(): Promise<Identity> {
    if (this.loaded && this.loaded.expiresAt > this.host.clock.now()) return this.loaded.identity;
    this.loading ??= this.load().finally(() => (this.loading = undefined));
    this.loaded = await this.loading;
    return this.loaded.identity;
  }

  /** Forgets an identity that the server refused, and says whether a new one might differ. */
  reject(identity: Identity): boolean {
    if (this.loaded?.identity === identity) this.loaded = undefined;
    const { exec, tokenFile, 'auth-provider': provider } = this.endpoint.user;
    return Boolean(exec ?? tokenFile ?? provider);
  }

  private async load(): Promise<LoadedIdentity> {
    try {
      const { user, expiresAt } = await this.resolveUser();
      return { identity: await identityOf({ ...this.endpoint, user }), expiresAt };
    } catch (error) {
      this.host.signal.throwIfAborted();
      if (error instanceof Failure) throw error;
      throw new Failure(`cannot load the kubeconfig's credentials: ${messageOf(error)}`);
    }
  }

  private async resolveUser(): Promise<{ user: UserEntry; expiresAt: number }> {
    const { user, cluster } = this.endpoint;
    const expiresAt = this.host.clock.now() + REREAD_AFTER;
    if (user.tokenFile) {
      const token = (await readFile(user.tokenFile, 'utf8')).trim();
      return { user: { ...user, token }, expiresAt };
    }
    const hasStaticCredentials =
      user.token || user['client-certificate'] || user['client-certificate-data'];
    if (!user.exec || hasStaticCredentials) return { user, expiresAt };

    const issued = await runCredentialHelper(user.exec, cluster, this.host);
    const base64 = (pem: string | undefined) => pem && Buffer.from(pem).toString('base64');
    const secrets = {
      token: issued.token,
      'client-certificate-data': base64(issued.certificate),
      'client-key-data': base64(issued.key),
    };
    return { user: { ...user, ...secrets }, expiresAt: issued.expiresAt };
  }
}

async function identityOf({ server, cluster, user }: Endpoint): Promise<Identity> {
  // As in kubectl, credentials never travel over plain HTTP.
  if (server.protocol === 'http:') return { headers: impersonation(user) };

  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    {
      name: 'cluster',
      server: server.href,
      caFile: cluster['certificate-authority'],
      caData: cluster['certificate-authority-data'],
      skipTLSVerify: cluster['insecure-skip-tls-verify'] === true,
      tlsServerName: cluster['tls-server-name'],
    },
    {
      name: 'user',
      certFile: user['client-certificate'],
      certData: user['client-certificate-data'],
      keyFile: user['client-key'],
      keyData: user['client-key-data'],
      token: user.token,
      username: user.username,
      password: user.password,
      authProvider: user['auth-provider'],
    },
  );
  const identity: Identity = { headers: impersonation(user) };
  await config.applyToHTTPSOptions(identity);
  return identity;
}

function impersonation(user: UserEntry): OutgoingHttpHeaders {
  // Node sends a header's characters as single bytes.
  const asUtf8 = (value: string) => Buffer.from(value).toString('latin1');
  const headers: OutgoingHttpHeaders = {};
  if (user.as) headers['Impersonate-User'] = asUtf8(user.as);
  if (user['as-uid']) headers['Impersonate-Uid'] = user['as-uid'];
  if (user['as-groups']?.length) headers['Impersonate-Group'] = user['as-groups'].map(asUtf8);
  for (const [key, values] of Object.entries(user['as-user-extra'] ?? {})) {
    headers[`Impersonate-Extra-${encodeURIComponent(key)}`] = values.map(asUtf8);
  }
  return headers;
}
