// Keeps the identity of a kubeconfig's user fresh: token files, credential helpers and OIDC.
import { readFile } from 'node:fs/promises';
import type { OutgoingHttpHeaders } from 'node:http';
import { isDeepStrictEqual } from 'node:util';
import { Failure, messageOf } from '../../base/errors.ts';
import type { Host } from '../host.ts';
import { Connections } from './connections.ts';
import type { Endpoint } from './endpoint.ts';
import { runCredentialHelper } from './exec-credential.ts';
import { headersAndTlsOf } from './identity.ts';
import type { UserEntry } from './kubeconfig-schema.ts';
import type { HelperPolicy } from './kuberc.ts';
import { idTokenOf } from './oidc.ts';

/** The headers and the connections that identify the user. */
export interface Identity {
  headers: OutgoingHttpHeaders;
  connections: Connections;
}

export interface CredentialOptions {
  helperPolicy?: HelperPolicy;
  /** The user as the kubeconfig has it now: kubectl saves a renewed OIDC token there. */
  rereadUser?: () => Promise<UserEntry>;
}

interface LoadedIdentity {
  identity: Identity;
  expiresAt: number;
}

// Files of tokens and certificates rotate without notice.
const REREAD_AFTER = 60_000;

/** Loads credentials when first needed, once for all concurrent requests, and again on expiry. */
export class Credentials {
  private readonly endpoint: Endpoint;
  private readonly host: Host;
  private readonly options: CredentialOptions;
  private loading: Promise<LoadedIdentity> | undefined;
  private loaded: LoadedIdentity | undefined;
  private connections: Connections | undefined;

  constructor(endpoint: Endpoint, host: Host, options: CredentialOptions) {
    this.endpoint = endpoint;
    this.host = host;
    this.options = options;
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
      const { headers, tls } = await headersAndTlsOf({ ...this.endpoint, user });
      // An open connection keeps the certificate that it began with.
      if (!this.connections || !isDeepStrictEqual(this.connections.settings, tls)) {
        this.connections = new Connections(tls, this.host, this.endpoint.cluster['proxy-url']);
      }
      return { identity: { headers, connections: this.connections }, expiresAt };
    } catch (error) {
      this.host.signal.throwIfAborted();
      if (error instanceof Failure) throw error;
      throw new Failure(`cannot load the kubeconfig's credentials: ${messageOf(error)}`);
    }
  }

  private async resolveUser(): Promise<{ user: UserEntry; expiresAt: number }> {
    const { server, user, cluster } = this.endpoint;
    const now = this.host.clock.now();
    const expiresAt = now + REREAD_AFTER;
    const withToken = (token: string) => ({ user: { ...user, token }, expiresAt });
    // As in kubectl, credentials never travel over plain HTTP.
    if (server.protocol === 'http:') return { user, expiresAt };
    if (user.tokenFile) return withToken(await readToken(user.tokenFile, user.token));
    if (user.token || user.username) return { user, expiresAt };
    if (user['auth-provider']) {
      // The first use needs no second reading, which a named pipe would never give.
      const saved = this.connections && (await this.options.rereadUser?.());
      return withToken(idTokenOf(saved ?? user, now));
    }
    const hasCertificate = user['client-certificate'] || user['client-certificate-data'];
    if (!user.exec || hasCertificate) return { user, expiresAt };

    const { helperPolicy } = this.options;
    const issued = await runCredentialHelper(user.exec, cluster, this.host, helperPolicy);
    const base64 = (pem: string | undefined) => pem && Buffer.from(pem).toString('base64');
    const secrets = {
      token: issued.token,
      'client-certificate-data': base64(issued.certificate),
      'client-key-data': base64(issued.key),
    };
    return { user: { ...user, ...secrets }, expiresAt: issued.expiresAt };
  }
}

/** As in kubectl, `token` stands in while the file is missing or empty. */
async function readToken(file: string, inline: string | undefined): Promise<string> {
  try {
    const token = (await readFile(file, 'utf8')).trim();
    if (token === '') throw new Error(`the tokenFile ${file} is empty`);
    return token;
  } catch (error) {
    if (inline) return inline;
    throw error;
  }
}
