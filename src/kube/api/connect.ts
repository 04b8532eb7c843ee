// Builds a client and its discovery cache from the kubeconfig and the connection flags.
import path from 'node:path';
import type { Host } from '../host.ts';
import { DiscoveryCache } from './discovery-cache.ts';
import { Client } from './client.ts';
import { resolveEndpoint, type ConnectionOptions, type Endpoint } from './endpoint.ts';
import { loadKubeconfig, type Kubeconfig } from './kubeconfig.ts';
import { loadHelperPolicy } from './kuberc.ts';
import { readInClusterConfig } from './in-cluster.ts';
import { Transport, type TransportOptions } from './transport.ts';

export interface Connection {
  kubeconfig: Kubeconfig;
  endpoint: Endpoint;
  client: Client;
  discovery: DiscoveryCache;
}

/** Reads the kubeconfig. No request is made until one is needed. */
export async function connect(
  options: ConnectionOptions & TransportOptions,
  host: Host,
): Promise<Connection> {
  const kubeconfig = await loadKubeconfig(options.kubeconfig, host);
  const place = { cwd: host.cwd, pod: await readInClusterConfig(host.env) };
  const endpoint = resolveEndpoint(kubeconfig, options, place);
  const helperPolicy = await loadHelperPolicy(options.kuberc, host);
  const rereadUser = async () => {
    const saved = await loadKubeconfig(options.kubeconfig, host);
    // The current context may be another by now, and its token is not for this server.
    return saved.users.get(endpoint.userName ?? '') ?? endpoint.user;
  };
  const transport = new Transport(endpoint, host, { ...options, helperPolicy, rereadUser });
  const client = new Client(transport);
  const cacheDirectory =
    options.cacheDir || host.env.KUBECACHEDIR || path.join(host.home, '.kube', 'cache');
  const discovery = new DiscoveryCache(client, path.resolve(host.cwd, cacheDirectory));
  return { kubeconfig, endpoint, client, discovery };
}
