// The clusters and users that kubectl refuses, mostly because it is unclear whom to trust or to be.
import type { ClusterEntry, ExecEntry, UserEntry } from './kubeconfig-schema.ts';

const EXEC_V1 = 'client.authentication.k8s.io/v1';
const EXEC_V1BETA1 = 'client.authentication.k8s.io/v1beta1';
const INTERACTIVE_MODES = ['Never', 'IfAvailable', 'Always'];

/** Completes "the cluster …". */
export function clusterProblem(cluster: ClusterEntry, server: URL): string | undefined {
  const file = cluster['certificate-authority'];
  const data = cluster['certificate-authority-data'];
  if (file && data) return 'has both certificate-authority and certificate-authority-data';
  if ((file || data) && cluster['insecure-skip-tls-verify'] && server.protocol === 'https:') {
    return 'has both a certificate authority and insecure-skip-tls-verify';
  }
  return undefined;
}

/** Completes "the user …". */
export function userProblem(user: UserEntry): string | undefined {
  const provider = user['auth-provider'];
  if ((user.token || user.tokenFile) && user.username) return 'has both a token and a username';
  if ((user.token || user.tokenFile) && user.password) return 'has both a token and a password';
  if (provider && user.exec) return 'has both auth-provider and exec';
  if (provider && provider.name !== 'oidc') {
    return `has the auth-provider "${provider.name ?? ''}", and only oidc is left in kubectl`;
  }
  return certificateProblem(user) ?? (user.exec && execProblem(user.exec));
}

function certificateProblem(user: UserEntry): string | undefined {
  if (!user['client-certificate'] && !user['client-certificate-data']) return undefined;
  for (const field of ['client-certificate', 'client-key'] as const) {
    if (user[field] && user[`${field}-data`]) return `has both ${field} and ${field}-data`;
  }
  const hasKey = user['client-key'] || user['client-key-data'];
  return hasKey ? undefined : 'has a client certificate and no key';
}

function execProblem({ apiVersion, command, interactiveMode, env }: ExecEntry): string | undefined {
  if (!command) return 'has no exec.command';
  if (apiVersion !== EXEC_V1 && apiVersion !== EXEC_V1BETA1) {
    return `needs an exec.apiVersion of ${EXEC_V1} or ${EXEC_V1BETA1}`;
  }
  const isDefaulted = !interactiveMode && apiVersion === EXEC_V1BETA1;
  if (!isDefaulted && !INTERACTIVE_MODES.includes(interactiveMode ?? '')) {
    return 'needs an exec.interactiveMode of Never, IfAvailable or Always';
  }
  return env?.some(({ name }) => !name) ? 'has an entry with no name in exec.env' : undefined;
}
