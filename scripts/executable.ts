// Packs the program into a copy of the running Node.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { Metafile } from 'esbuild';
import { buildAssets, fromAssets } from './assets.ts';
import { bundle, DIST } from './bundle.ts';
import { requirePatched } from './patches.ts';
import { HOST, programName } from './platforms.ts';

// `pkg --sea` would download Node. Only this function takes a Node that is already here.
const { default: sea } = createRequire(import.meta.url)('@yao-pkg/pkg/lib-es5/sea.js') as {
  default: (entry: string, options: object) => Promise<void>;
};

const PKG_PLATFORMS: Record<string, string> = { darwin: 'macos', windows: 'win' };
const BLOWN_FUSE = /NODE_SEA_FUSE_[\da-f]{32}:1/;

export const BINARY = path.join(DIST, programName(HOST));

/** Writes the binary, and says what went into it. */
export async function buildExecutable(): Promise<Metafile[]> {
  mkdirSync(DIST, { recursive: true });
  const scratch = mkdtempSync(path.join(DIST, 'build-'));
  try {
    const entry = path.join(scratch, 'main.cjs');
    const assets = await buildAssets(scratch);
    const main = await bundle('scripts/binary-entry.ts', entry, fromAssets);
    const metafiles = [main, ...assets.metafiles];
    requirePatched(metafiles);
    requireOneByteText(entry);
    await inject(entry, assets.files);
    return metafiles;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function inject(entry: string, assets: Record<string, string>) {
  const scratch = path.dirname(entry);
  const platform = PKG_PLATFORMS[HOST.os] ?? HOST.os;
  rmSync(BINARY, { force: true });
  // pkg runs `npx postject` in the temporary directory, and `node` from PATH.
  const PATH = [path.dirname(process.execPath), process.env.PATH].join(path.delimiter);
  await withEnvironment({ TMPDIR: scratch, TEMP: scratch, PATH }, () =>
    sea(entry, {
      nodePath: nodeThatIgnoresOptions(scratch),
      signature: true,
      targets: [{ nodeRange: 'node', platform, arch: HOST.arch, output: BINARY }],
      seaConfig: {
        useSnapshot: true,
        assets,
        disableExperimentalSEAWarning: true,
        // NODE_OPTIONS is set for other programs, and --max-old-space-size there stops the binary.
        execArgvExtension: 'none',
      },
    }),
  );
  // pkg swallows a failed injection, and leaves plain Node behind.
  if (!BLOWN_FUSE.test(readFileSync(BINARY, 'latin1'))) {
    rmSync(BINARY);
    throw new Error(
      `the program could not be put into a copy of ${process.execPath}; build with an official release of Node`,
    );
  }
}

/**
 * A release's Node is used as it is. Node 20 has no `execArgvExtension`, so a copy of it is made to
 * read another variable than NODE_OPTIONS, whose name has the same length.
 */
function nodeThatIgnoresOptions(folder: string): string {
  const program = readFileSync(process.execPath, 'latin1');
  if (program.includes('execArgvExtension')) return process.execPath;
  const copy = path.join(folder, 'base');
  const renamed = program.replaceAll('NODE_OPTIONS\0', 'KARMADA_NODE\0');
  if (renamed === program) throw new Error(`${process.execPath} does not name NODE_OPTIONS`);
  writeFileSync(copy, renamed, { encoding: 'latin1', mode: 0o755 });
  return copy;
}

async function withEnvironment(variables: Record<string, string>, work: () => Promise<void>) {
  const before = { ...process.env };
  Object.assign(process.env, variables);
  try {
    await work();
  } finally {
    for (const name of Object.keys(variables)) delete process.env[name];
    Object.assign(process.env, before);
  }
}

/** One wider character would make V8 store the whole source, in the snapshot, at twice the size. */
function requireOneByteText(file: string): void {
  const source = readFileSync(file, 'utf8');
  const wide = source.search(/[\u0100-\uffff]/);
  if (wide === -1) return;
  throw new Error(`write the last of these as an escape: ${source.slice(wide - 40, wide + 1)}`);
}
