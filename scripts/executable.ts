import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { Metafile } from 'esbuild';
import { VERSION } from '../src/version.ts';
import { bundle, DIST } from './bundle.ts';

// `pkg --sea` would download Node. Only this function takes the Node that is already here.
const { default: sea } = createRequire(import.meta.url)('@yao-pkg/pkg/lib-es5/sea.js') as {
  default: (entry: string, options: object) => Promise<void>;
};

const PKG_PLATFORMS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'macos', win32: 'win' };

export const EXECUTABLE_NAME = `kubectl-karmada${process.platform === 'win32' ? '.exe' : ''}`;

/** Packs the program into a copy of the running Node, and says what went into it. */
export async function buildExecutable(output: string): Promise<Metafile> {
  mkdirSync(DIST, { recursive: true });
  const scratch = mkdtempSync(path.join(DIST, 'build-'));
  const { TMPDIR, TEMP, PATH } = process.env;
  try {
    const entry = path.join(scratch, 'main.cjs');
    const metafile = await bundle('scripts/binary-entry.ts', entry);
    // pkg runs `npx postject` in the temporary directory, and `node` from PATH.
    const withThisNode = `${path.dirname(process.execPath)}${path.delimiter}${PATH}`;
    Object.assign(process.env, { TMPDIR: scratch, TEMP: scratch, PATH: withThisNode });
    rmSync(output, { force: true });
    const platform = PKG_PLATFORMS[process.platform] ?? process.platform;
    await sea(entry, {
      useLocalNode: true,
      signature: true,
      targets: [
        { nodeRange: `node${process.versions.node}`, platform, arch: process.arch, output },
      ],
      seaConfig: { useSnapshot: true, disableExperimentalSEAWarning: true },
    });
    requireInjected(output);
    return metafile;
  } finally {
    for (const [name, value] of Object.entries({ TMPDIR, TEMP, PATH })) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** pkg swallows a failed injection, and leaves plain Node behind. */
function requireInjected(executable: string): void {
  const answer = execFileSync(executable, ['version'], { encoding: 'utf8' });
  if (!answer.includes(VERSION)) throw new Error(`${executable} is not the plugin: ${answer}`);
}
