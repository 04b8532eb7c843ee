// The platforms of a release, as krew names them.
export interface Platform {
  os: string;
  arch: string;
}

export const HOST: Platform = {
  os: process.platform === 'win32' ? 'windows' : process.platform,
  arch: process.arch === 'x64' ? 'amd64' : process.arch,
};

export const PLATFORMS: Platform[] = [
  { os: 'linux', arch: 'amd64' },
  { os: 'linux', arch: 'arm64' },
  { os: 'darwin', arch: 'amd64' },
  { os: 'darwin', arch: 'arm64' },
  { os: 'windows', arch: 'amd64' },
];

export const programName = ({ os }: Platform) =>
  os === 'windows' ? 'kubectl-karmada.exe' : 'kubectl-karmada';

export const archiveName = ({ os, arch }: Platform) => `kubectl-karmada-${os}-${arch}.tar.gz`;
