import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { Metafile } from 'esbuild';
import { buildAssets, fromAssets } from './assets.ts';
import { bundle, DIST } from './bundle.ts';
import { requirePatched } from './patches.ts';
import { HOST, isHost, programName, type Platform } from './platforms.ts';

// `pkg --sea` would download Node. Only this function takes a Node that is already here.
const { default: sea } = createRequire(import.meta.url)('@yao-pkg/pkg/lib-es5/sea.js') as {
  default: (entry: string, options: object) => Promise<void>;
};

const PKG_PLATFORMS: Record<string, string> = { darwin: 'macos', windows: 'win' };
const BLOWN_FUSE = /NODE_SEA_FUSE_[\da-f]{32}:1/;

export interface Build {
  platform: Platform;
  /** The Node that becomes the binary, and one of the same version that runs here. */
  node: string;
  hostNode: string;
  output: string;
}

export const NATIVE_BUILD: Build = {
  platform: HOST,
  node: process.execPath,
  hostNode: process.execPath,
  output: path.join(DIST, programName('kubectl-karmada', HOST)),
};

/** Packs the program into a copy of Node, and says what went into it. */
export async function buildExecutable(build: Build): Promise<Metafile[]> {
  mkdirSync(DIST, { recursive: true });
  const scratch = mkdtempSync(path.join(DIST, 'build-'));
  try {
    const entry = path.join(scratch, 'main.cjs');
    const assets = await buildAssets(scratch);
    const main = await bundle('scripts/binary-entry.ts', entry, fromAssets);
    const metafiles = [main, ...assets.metafiles];
    requirePatched(metafiles);
    requireOneByteText(entry);
    await inject(build, entry, assets.files);
    return metafiles;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function inject(build: Build, entry: string, assets: Record<string, string>) {
  const { platform, node, hostNode, output } = build;
  const scratch = path.dirname(entry);
  const canSign = HOST.os === 'darwin';
  // pkg calls this to remove Node's signature, which the injection removes anyway.
  if (!canSign) writeFileSync(path.join(scratch, 'codesign'), '#!/bin/sh\n', { mode: 0o755 });

  rmSync(output, { force: true });
  // pkg runs `npx postject` in the temporary directory, and `node` from PATH.
  const PATH = [scratch, path.dirname(hostNode), process.env.PATH].join(path.delimiter);
  await withEnvironment({ TMPDIR: scratch, TEMP: scratch, PATH }, () =>
    sea(entry, {
      nodePath: deafToNodeOptions(node, scratch),
      signature: canSign,
      targets: [
        {
          nodeRange: 'node',
          platform: PKG_PLATFORMS[platform.os] ?? platform.os,
          arch: platform.arch,
          output,
        },
      ],
      // A snapshot works only on the platform that made it.
      seaConfig: { useSnapshot: isHost(platform), assets, disableExperimentalSEAWarning: true },
    }),
  );
  // pkg swallows a failed injection, and leaves plain Node behind.
  if (!BLOWN_FUSE.test(readFileSync(output, 'latin1'))) throw new Error(`${output} is plain Node`);
}

/**
 * NODE_OPTIONS is set for other programs, and a V8 flag in it can make the snapshot unloadable. So
 * this copy of Node reads another variable, whose name has the same length.
 */
function deafToNodeOptions(node: string, folder: string): string {
  const program = readFileSync(node, 'latin1');
  const renamed = program.replaceAll('NODE_OPTIONS\0', 'KARMADA_NODE\0');
  if (renamed === program) throw new Error(`${node} does not name NODE_OPTIONS`);
  const copy = path.join(folder, 'base');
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
