// Writes this platform's archive and the checksums to dist/, and krew-manifest.yaml to match.
import { createHash } from 'node:crypto';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { create } from 'tar';
import { VERSION } from '../src/version.ts';
import { DIST, ROOT } from './bundle.ts';
import { buildExecutable, EXECUTABLE_NAME } from './executable.ts';
import { krewManifest } from './krew-manifest.ts';

const { values } = parseArgs({
  options: {
    'base-url': { type: 'string', default: `https://example.com/kubectl-karmada/v${VERSION}` },
  },
});

const os = process.platform === 'win32' ? 'windows' : process.platform;
const arch = process.arch === 'x64' ? 'amd64' : process.arch;
const file = `kubectl-karmada-${os}-${arch}.tar.gz`;

await buildExecutable(path.join(DIST, EXECUTABLE_NAME));
copyFileSync(path.join(ROOT, 'LICENSE'), path.join(DIST, 'LICENSE'));
await create({ cwd: DIST, file: path.join(DIST, file), gzip: true, portable: true }, [
  EXECUTABLE_NAME,
  'LICENSE',
]);

const sha256 = createHash('sha256')
  .update(readFileSync(path.join(DIST, file)))
  .digest('hex');
writeFileSync(path.join(DIST, 'checksums.txt'), `${sha256}  ${file}\n`);
const manifest = krewManifest(VERSION, values['base-url'], [{ file, os, arch, sha256 }]);
writeFileSync(path.join(ROOT, 'krew-manifest.yaml'), manifest);
console.log(`wrote dist/${file}, dist/checksums.txt and krew-manifest.yaml`);
