// Writes this platform's archive to dist/, then the checksums and krew manifest of all archives there.
// The start-up snapshot is specific to a platform, so each must build its own.
import { createHash } from 'node:crypto';
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { create } from 'tar';
import { VERSION } from '../src/version.ts';
import { DIST, ROOT } from './bundle.ts';
import { buildExecutable, EXECUTABLE_NAME } from './executable.ts';
import { krewManifest, type Archive } from './krew-manifest.ts';
import { bundledLicences } from './licences.ts';

const ARCHIVE = /^kubectl-karmada-(\w+)-(\w+)\.tar\.gz$/;

const { values } = parseArgs({
  options: {
    'base-url': { type: 'string', default: `https://example.com/kubectl-karmada/v${VERSION}` },
    'manifest-only': { type: 'boolean' },
  },
});

async function buildArchive(): Promise<void> {
  const os = process.platform === 'win32' ? 'windows' : process.platform;
  const arch = process.arch === 'x64' ? 'amd64' : process.arch;
  const metafile = await buildExecutable(path.join(DIST, EXECUTABLE_NAME));
  copyFileSync(path.join(ROOT, 'LICENSE'), path.join(DIST, 'LICENSE'));
  writeFileSync(path.join(DIST, 'THIRD-PARTY-LICENSES'), bundledLicences(metafile));
  const file = path.join(DIST, `kubectl-karmada-${os}-${arch}.tar.gz`);
  await create({ cwd: DIST, file, gzip: true, portable: true }, [
    EXECUTABLE_NAME,
    'LICENSE',
    'THIRD-PARTY-LICENSES',
  ]);
}

function describeArchive(file: string): Archive[] {
  const [, os, arch] = ARCHIVE.exec(file) ?? [];
  if (!os || !arch) return [];
  return [
    {
      file,
      os,
      arch,
      sha256: createHash('sha256')
        .update(readFileSync(path.join(DIST, file)))
        .digest('hex'),
    },
  ];
}

if (!values['manifest-only']) await buildArchive();
const archives = readdirSync(DIST).sort().flatMap(describeArchive);
writeFileSync(
  path.join(DIST, 'checksums.txt'),
  archives.map(({ sha256, file }) => `${sha256}  ${file}\n`).join(''),
);
writeFileSync(
  path.join(ROOT, 'krew-manifest.yaml'),
  krewManifest(VERSION, values['base-url'], archives),
);
console.log(
  `krew-manifest.yaml and dist/checksums.txt cover ${archives.map(({ file }) => file).join(', ')}`,
);
