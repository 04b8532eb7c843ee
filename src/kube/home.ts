// Chooses the home directory that kubectl would.
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Host } from './host.ts';

/** On Windows, Node looks only at USERPROFILE, while Git Bash and Cygwin set HOME. */
export function homeDirectory({ env, platform }: Pick<Host, 'env' | 'platform'>, usual: string) {
  if (platform !== 'win32') return usual;
  const { HOME, USERPROFILE, HOMEDRIVE, HOMEPATH } = env;
  const onDrive = HOMEDRIVE && HOMEPATH ? HOMEDRIVE + HOMEPATH : undefined;
  const hasKubeconfig = (home?: string) => home && existsSync(path.join(home, '.kube', 'config'));
  const exists = (home?: string) => home && existsSync(home);
  return (
    [HOME, onDrive, USERPROFILE].find(hasKubeconfig) ??
    [HOME, USERPROFILE, onDrive].find(exists) ??
    usual
  );
}
