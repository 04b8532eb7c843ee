// Finds Kubernetes's programs for the API tests and the lab, or installs the servers once.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

const SERVERS = ['etcd', 'kube-apiserver', 'kubectl'];
const INSTALLERS = ['micromamba', 'mamba', 'conda'];
const PACKAGES = ['etcd', 'kubernetes-server=1.34', 'kubernetes-client=1.34'];

function findIn(directories: string[], program: string): string | undefined {
  return directories.map((directory) => path.join(directory, program)).find(existsSync);
}

function findAll(directories: string[], programs: string[]): string[] | undefined {
  const found = programs.flatMap((program) => findIn(directories, program) ?? []);
  return found.length === programs.length ? found : undefined;
}

export function cacheDirectory(env: NodeJS.ProcessEnv): string {
  return path.join(env.XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'kubectl-karmada');
}

const installPrefix = (env: NodeJS.ProcessEnv) => path.join(cacheDirectory(env), 'test-servers');
const onPath = (env: NodeJS.ProcessEnv) => (env.PATH ?? '').split(path.delimiter);

function searchPath(env: NodeJS.ProcessEnv): string[] {
  const named = [env.KUBE_BIN, env.KUBEBUILDER_ASSETS].flatMap((directory) => directory || []);
  return [...named, ...onPath(env), path.join(installPrefix(env), 'bin')];
}

/** Looks where the servers are looked for, and installs nothing. */
export function findKubeProgram(env: NodeJS.ProcessEnv, program: string): string | undefined {
  return findIn(searchPath(env), program);
}

/** The paths of the programs, in the order of their names: by default, those of the API tests. */
export function findTestServers(env: NodeJS.ProcessEnv, servers = SERVERS): string[] | undefined {
  const present = findAll(searchPath(env), servers);
  if (present) return present;

  const installer = INSTALLERS.map((program) => findIn(onPath(env), program)).find(Boolean);
  if (!installer) return undefined;
  const prefix = installPrefix(env);
  console.log(`Installing ${PACKAGES.join(', ')} from conda-forge into ${prefix}`);
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  const args = ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, ...PACKAGES];
  spawnSync(installer, args, { stdio: 'inherit' });
  return findAll([path.join(prefix, 'bin')], servers);
}
