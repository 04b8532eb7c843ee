// What kubectl falls back on in a pod: the service account, and the pod's namespace.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { Environment } from '../host.ts';
import type { ClusterEntry, UserEntry } from './kubeconfig-schema.ts';

export interface InClusterConfig {
  cluster: ClusterEntry;
  user: UserEntry;
  namespace?: string;
}

const SERVICE_ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';

/** Undefined outside a pod, and in one that mounts no token. */
export async function readInClusterConfig(
  env: Environment,
  mount = SERVICE_ACCOUNT,
): Promise<InClusterConfig | undefined> {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = env;
  if (!host || !port || !existsSync(`${mount}/token`)) return undefined;
  const mounted = await readFile(`${mount}/namespace`, 'utf8').catch(() => '');
  return {
    cluster: {
      server: `https://${host.includes(':') ? `[${host}]` : host}:${port}`,
      'certificate-authority': `${mount}/ca.crt`,
    },
    user: { tokenFile: `${mount}/token` },
    namespace: env.POD_NAMESPACE || mounted.trim() || undefined,
  };
}
