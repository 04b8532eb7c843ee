// Finds etcd and kube-apiserver for the API tests, or installs them once.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

const SERVERS = ['etcd', 'kube-apiserver'];
const INSTALLERS = ['micromamba', 'mamba', 'conda'];
const PACKAGES = ['etcd', 'kubernetes-server=1.34'];

function findIn(directories: string[], program: string): string | undefined {
  return directories.map((directory) => path.join(directory, program)).find(existsSync);
}

function findAll(directories: string[]): string[] | undefined {
  const found = SERVERS.flatMap((program) => findIn(directories, program) ?? []);
  return found.length === SERVERS.length ? found : undefined;
}

/** The paths of etcd and kube-apiserver, in that order. */
export function findTestServers(env: NodeJS.ProcessEnv): string[] | undefined {
  const onPath = (env.PATH ?? '').split(path.delimiter);
  const cacheHome = env.XDG_CACHE_HOME || path.join(homedir(), '.cache');
  const prefix = path.join(cacheHome, 'kubectl-karmada', 'test-servers');
  const cache = path.join(prefix, 'bin');
  const assets = env.KUBEBUILDER_ASSETS ? [env.KUBEBUILDER_ASSETS] : [];
  const present = findAll([...assets, ...onPath, cache]);
  if (present) return present;

  const installer = INSTALLERS.map((program) => findIn(onPath, program)).find(Boolean);
  if (!installer) return undefined;
  console.log(`Installing ${PACKAGES.join(' and ')} from conda-forge into ${prefix}`);
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  const args = ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, ...PACKAGES];
  spawnSync(installer, args, { stdio: 'inherit' });
  return findAll([cache]);
}
