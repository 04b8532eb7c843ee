// Chooses an HTTP proxy from the environment.
import { BlockList, isIP } from 'node:net';
import type { Environment } from '../host.ts';

/** Without the brackets of an IPv6 address. */
export const hostnameOf = (url: URL) => url.hostname.replace(/^\[|\]$/g, '');

/** The proxy that kubectl would take from HTTPS_PROXY, HTTP_PROXY and NO_PROXY, CIDRs included. */
export function proxyFromEnvironment(target: URL, env: Environment): string | undefined {
  const read = (name: string) => env[name] || env[name.toLowerCase()];
  const proxy = read(target.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY');
  if (!proxy) return undefined;

  const host = hostnameOf(target);
  const port = target.port || (target.protocol === 'https:' ? '443' : '80');
  const exemptions = ['localhost', '127.0.0.0/8', '::1', ...(read('NO_PROXY') ?? '').split(',')];
  if (exemptions.some((entry) => exempts(entry.trim().toLowerCase(), host, port))) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

function exempts(entry: string, host: string, port: string): boolean {
  if (entry === '*' || entry === host) return true;
  if (entry.includes('/')) return isInSubnet(host, entry);
  const [, name = '', onlyPort] = /^\[?(.*?)\]?(?::(\d+))?$/.exec(entry) ?? [];
  if (name === '' || (onlyPort !== undefined && onlyPort !== port)) return false;
  const domain = name.replace(/^\*\./, '.');
  return domain.startsWith('.') ? host.endsWith(domain) : `.${host}`.endsWith(`.${domain}`);
}

function isInSubnet(host: string, subnet: string): boolean {
  const [network = '', length = ''] = subnet.split('/');
  const version = isIP(host);
  const fits = /^\d+$/.test(length) && Number(length) <= (version === 4 ? 32 : 128);
  if (version === 0 || version !== isIP(network) || !fits) return false;
  const family = version === 4 ? 'ipv4' : 'ipv6';
  const list = new BlockList();
  list.addSubnet(network, Number(length), family);
  return list.check(host, family);
}
