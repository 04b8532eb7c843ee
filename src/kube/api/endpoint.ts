// Chooses the server, user and namespace from flags, the kubeconfig or a pod's service account.
import path from 'node:path';
import { Failure, UsageError } from '../../base/errors.ts';
import { didYouMean } from '../../base/text.ts';
import { NoServer } from './errors.ts';
import { clusterProblem, userProblem } from './kubeconfig-problems.ts';
import type { ClusterEntry, UserEntry } from './kubeconfig-schema.ts';
import type { Kubeconfig } from './kubeconfig.ts';
import type { InClusterConfig } from './in-cluster.ts';

/** What kubectl's connection flags say; anything given here wins over the kubeconfig. */
export interface ConnectionOptions {
  kubeconfig?: string;
  kuberc?: string;
  context?: string;
  user?: string;
  namespace?: string;
  server?: string;
  tlsServerName?: string;
  certificateAuthority?: string;
  insecureSkipTlsVerify?: boolean;
  disableCompression?: boolean;
  token?: string;
  clientCertificate?: string;
  clientKey?: string;
  username?: string;
  password?: string;
  as?: string;
  asUid?: string;
  asGroups?: string[];
  asUserExtra?: Record<string, string[]>;
  /** Milliseconds; zero means no limit. */
  requestTimeout: number;
  cacheDir?: string;
}

/** The one server, identity and namespace that a command works with. */
export interface Endpoint {
  context?: string;
  server: URL;
  cluster: ClusterEntry;
  userName?: string;
  user: UserEntry;
  namespace: string;
}

export function resolveEndpoint(
  config: Kubeconfig,
  options: ConnectionOptions,
  { cwd, pod }: { cwd: string; pod?: InClusterConfig },
): Endpoint {
  const contextName = options.context || config.currentContext;
  const context = lookUp(config.contexts, contextName, 'context');
  const fallback = context || options.server ? undefined : pod;
  const namedCluster = options.server
    ? config.clusters.get(context?.cluster ?? '')
    : lookUp(config.clusters, context?.cluster, 'cluster');
  const namedUser = options.user
    ? lookUp(config.users, options.user, 'user')
    : config.users.get(context?.user ?? '');

  const absolute = (file: string | undefined) => file && path.resolve(cwd, file);
  const cluster = overrideCluster(namedCluster ?? fallback?.cluster ?? {}, options, absolute);
  const user = overrideUser(namedUser ?? fallback?.user ?? {}, options, absolute);
  const hasExtra = Object.keys(user['as-user-extra'] ?? {}).length > 0;
  if (!user.as && (user['as-uid'] || user['as-groups']?.length || hasExtra)) {
    throw new UsageError('impersonating a UID, group or extra field needs --as too');
  }
  const server = serverUrl(cluster);
  refuse('cluster', context?.cluster, clusterProblem(cluster, server));
  const userName = options.user || context?.user;
  // Plain HTTP, as to `kubectl proxy`, takes no credentials.
  if (server.protocol === 'https:') refuse('user', userName, userProblem(user));
  const namespace = options.namespace || context?.namespace || pod?.namespace || 'default';
  return { context: contextName, server, cluster, userName, user, namespace };
}

function refuse(noun: string, name: string | undefined, problem: string | undefined): void {
  if (problem === undefined) return;
  throw new Failure(`${name ? `${noun} "${name}"` : `the ${noun}`} ${problem}`, {
    hint: 'kubectl refuses this too: correct the kubeconfig, or the flags that add to it',
  });
}

function lookUp<T>(entries: Map<string, T>, name: string | undefined, noun: string): T | undefined {
  if (!name) return undefined;
  const entry = entries.get(name);
  if (entry) return entry;
  const known = [...entries.keys()];
  throw new Failure(`${noun} "${name}" does not exist in the kubeconfig`, {
    hint: didYouMean(name, known) ?? `it has ${known.join(', ') || `no ${noun}`}`,
  });
}

function serverUrl({ server }: ClusterEntry): URL {
  if (!server) {
    throw new NoServer('no server is configured', {
      hint: "point --kubeconfig or KUBECONFIG at Karmada's kubeconfig, and choose a --context",
    });
  }
  const address = /^https?:\/\//.test(server) ? server : `https://${server}`;
  if (!URL.canParse(address)) throw new Failure(`the server address "${server}" is not a URL`);
  return new URL(address);
}

type Absolute = (file: string | undefined) => string | undefined;

function overrideCluster(entry: ClusterEntry, options: ConnectionOptions, absolute: Absolute) {
  const cluster = { ...entry };
  if (options.certificateAuthority || options.insecureSkipTlsVerify) {
    cluster['certificate-authority'] = absolute(options.certificateAuthority);
    cluster['certificate-authority-data'] = undefined;
    cluster['insecure-skip-tls-verify'] = options.insecureSkipTlsVerify;
  }
  if (options.server || options.tlsServerName) cluster['tls-server-name'] = options.tlsServerName;
  if (options.server) cluster.server = options.server;
  if (options.disableCompression) cluster['disable-compression'] = true;
  return cluster;
}

function overrideUser(entry: UserEntry, options: ConnectionOptions, absolute: Absolute) {
  const user = { ...entry };
  if (options.token) {
    user.token = options.token;
    user.tokenFile = undefined;
  }
  if (options.clientCertificate) {
    user['client-certificate'] = absolute(options.clientCertificate);
    user['client-certificate-data'] = undefined;
  }
  if (options.clientKey) {
    user['client-key'] = absolute(options.clientKey);
    user['client-key-data'] = undefined;
  }
  if (options.username) user.username = options.username;
  if (options.password) user.password = options.password;
  if (options.as) user.as = options.as;
  if (options.asUid) user['as-uid'] = options.asUid;
  if (options.asGroups?.length) user['as-groups'] = options.asGroups;
  if (options.asUserExtra) user['as-user-extra'] = options.asUserExtra;
  return user;
}
