// Writes each platform's archive to dist/, then the checksums and krew manifest of all archives there.
import { copyFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { create } from 'tar';
import { VERSION } from '../src/base/version.ts';
import { DIST, ROOT } from './bundle.ts';
import { buildExecutable, NATIVE_BUILD, type Build } from './executable.ts';
import { krewManifest } from './krew-manifest.ts';
import { bundledLicences } from './licences.ts';
import {
  fetchNode,
  HOST,
  isHost,
  PLATFORMS,
  programName,
  sha256Of,
  type Platform,
} from './platforms.ts';

const { values } = parseArgs({
  options: {
    'base-url': { type: 'string', default: `https://example.com/kubectl-karmada/v${VERSION}` },
    native: { type: 'boolean' },
    'manifest-only': { type: 'boolean' },
  },
});

const archiveName = ({ os, arch }: Platform) => `kubectl-karmada-${os}-${arch}.tar.gz`;

async function buildArchive(build: Omit<Build, 'output'>): Promise<void> {
  const { platform, hostNode } = build;
  const folder = path.join(DIST, `${platform.os}-${platform.arch}`);
  const program = programName('kubectl-karmada', platform);
  mkdirSync(folder, { recursive: true });
  const metafiles = await buildExecutable({ ...build, output: path.join(folder, program) });
  copyFileSync(path.join(ROOT, 'LICENSE'), path.join(folder, 'LICENSE'));
  writeFileSync(path.join(folder, 'THIRD-PARTY-LICENSES'), bundledLicences(metafiles, hostNode));
  const file = path.join(DIST, archiveName(platform));
  const contents = [program, 'LICENSE', 'THIRD-PARTY-LICENSES'];
  await create({ cwd: folder, file, gzip: true, portable: true }, contents);
  if (isHost(platform)) copyFileSync(path.join(folder, program), NATIVE_BUILD.output);
  rmSync(folder, { recursive: true });
}

async function buildEveryArchive(): Promise<void> {
  const host = PLATFORMS.find(isHost);
  if (!host) throw new Error(`on ${HOST.os}/${HOST.arch}, only --native works`);
  const hostNode = await fetchNode(host);
  for (const platform of PLATFORMS) {
    const node = platform === host ? hostNode : await fetchNode(platform);
    await buildArchive({ platform, node, hostNode });
  }
  rmSync(path.join(DIST, 'node'), { recursive: true });
  if (HOST.os !== 'darwin') {
    console.warn('The darwin binaries are unsigned. To publish them, build them on a Mac.');
  }
}

function writeIndexes(): void {
  const archives = PLATFORMS.flatMap(({ os, arch }) => {
    const file = archiveName({ os, arch });
    const built = path.join(DIST, file);
    return existsSync(built) ? [{ os, arch, file, sha256: sha256Of(built) }] : [];
  });
  const checksums = archives.map(({ sha256, file }) => `${sha256}  ${file}\n`).join('');
  writeFileSync(path.join(DIST, 'checksums.txt'), checksums);
  const manifest = krewManifest(VERSION, values['base-url'], archives);
  writeFileSync(path.join(ROOT, 'krew-manifest.yaml'), manifest);
  console.log(`krew-manifest.yaml and dist/checksums.txt cover:\n${checksums}`);
}

if (values.native) await buildArchive(NATIVE_BUILD);
else if (!values['manifest-only']) await buildEveryArchive();
writeIndexes();
