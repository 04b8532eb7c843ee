// Keeps a program that listens on every interface on loopback, by leaving it no other.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

export const NEEDS_OWN_NETWORK =
  'an estimator listens on every interface, so it runs only in a network namespace that has none but loopback; see docs/lab.md';

/** Interfaces that are down count too, since one could come up while the lab runs. */
export function hasOnlyLoopback(): boolean {
  const names = readFileSync('/proc/net/dev', 'utf8').match(/\S+(?=:)/g) ?? [];
  return names.length === 1 && names[0] === 'lo';
}

/** The words that run a command in such a namespace. Undefined if this system cannot make one. */
export function ownNetworkWrapper(): string[] | undefined {
  const args = ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
  return spawnSync('unshare', [...args, 'true']).status === 0 ? ['unshare', ...args] : undefined;
}
