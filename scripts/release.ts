// Writes this platform's archive to dist/, with its checksum and its krew manifest.
// With --manifest-only it builds nothing, and those two cover the archives of every platform.
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { create } from 'tar';
import yargs from 'yargs';
import { VERSION } from '../src/base/version.ts';
import { DIST, ROOT } from './bundle.ts';
import { buildExecutable } from './executable.ts';
import { krewManifest } from './krew-manifest.ts';
import { bundledLicences } from './licences.ts';
import { sharedLibraries, supportWarning } from './node-support.ts';
import { archiveName, HOST, PLATFORMS, programName, type Platform } from './platforms.ts';

const values = yargs(process.argv.slice(2))
  .scriptName('npm run release --')
  .options({
    'base-url': {
      type: 'string',
      requiresArg: true,
      default: `https://example.com/kubectl-karmada/v${VERSION}`,
      describe: 'Where the archives will be published',
    },
    'manifest-only': { type: 'boolean', describe: 'Build nothing, and list the archives in dist/' },
    // Every build is native. Scripts that say so keep working.
    native: { type: 'boolean', hidden: true },
  })
  .parserConfiguration({ 'duplicate-arguments-array': false })
  .strict()
  .version(false)
  .parseSync();

const archiveOf = (platform: Platform) => path.join(DIST, archiveName(platform));

function fail(message: string): never {
  console.error(`error: ${message}`);
  process.exit(1);
}

async function buildArchive(): Promise<void> {
  const libraries = sharedLibraries(process.config.variables);
  if (libraries.length > 0) {
    fail(
      `${process.execPath} needs shared libraries that users will not have (${libraries.join(', ')}); build with an official release of Node`,
    );
  }
  const metafiles = await buildExecutable();
  copyFileSync(path.join(ROOT, 'LICENSE'), path.join(DIST, 'LICENSE'));
  writeFileSync(path.join(DIST, 'THIRD-PARTY-LICENSES'), bundledLicences(metafiles));
  const contents = [programName(HOST), 'LICENSE', 'THIRD-PARTY-LICENSES'];
  await create({ cwd: DIST, file: archiveOf(HOST), gzip: true, portable: true }, contents);
}

function writeIndexes(platforms: Platform[]): void {
  const archives = platforms.map((platform) => ({
    ...platform,
    file: archiveName(platform),
    sha256: createHash('sha256')
      .update(readFileSync(archiveOf(platform)))
      .digest('hex'),
  }));
  const checksums = archives.map(({ sha256, file }) => `${sha256}  ${file}\n`).join('');
  writeFileSync(path.join(DIST, 'checksums.txt'), checksums);
  const manifest = krewManifest(VERSION, values['base-url'], archives);
  writeFileSync(path.join(ROOT, 'krew-manifest.yaml'), manifest);
  console.log(`krew-manifest.yaml and dist/checksums.txt cover:\n${checksums}`);
}

function indexBuiltArchives(): void {
  const built = PLATFORMS.filter((platform) => existsSync(archiveOf(platform)));
  if (built.length === 0) fail('dist/ holds no archive to write a manifest for');
  writeIndexes(built);
  for (const platform of PLATFORMS.filter((each) => !built.includes(each))) {
    console.warn(`warning: dist/ lacks ${archiveName(platform)}, so the manifest leaves it out`);
  }
}

if (values['manifest-only']) {
  indexBuiltArchives();
} else {
  await buildArchive();
  writeIndexes([HOST]);
  const warning = supportWarning(process.versions.node, new Date());
  if (warning) console.warn(`warning: ${warning}`);
}
