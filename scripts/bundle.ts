// Bundles the program, with its dependencies and its Lua, into one CommonJS file.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type Metafile, type Plugin } from 'esbuild';
import { patchDependencies } from './patches.ts';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const DIST = path.join(ROOT, 'dist');

const READ_BESIDE_SOURCE =
  /readFileSync\(\s*new URL\('([^']+)', import\.meta\.url\),\s*'utf8',?\s*\)/g;

const inlineLua: Plugin = {
  name: 'inline-lua',
  setup(bundler) {
    bundler.onLoad({ filter: /lua[\\/]runtime\.ts$/ }, (file) => {
      const textOf = (_: string, name: string) =>
        JSON.stringify(readFileSync(path.resolve(file.path, '..', name), 'utf8'));
      const source = readFileSync(file.path, 'utf8');
      return { contents: source.replace(READ_BESIDE_SOURCE, textOf), loader: 'ts' };
    });
  },
};

export async function bundle(
  entry: string,
  outfile: string,
  ...plugins: Plugin[]
): Promise<Metafile> {
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: [entry],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node20',
    minifyWhitespace: true,
    minifySyntax: true,
    metafile: true,
    logLevel: 'warning',
    loader: { '.wasm': 'binary' },
    supported: { 'dynamic-import': false },
    define: {
      // Dependencies read these while loading, but never open what they name.
      'import.meta.url': '"file:///C:/kubectl-karmada/main.js"',
      __filename: '"/kubectl-karmada/main.js"',
      'process.env.DEV': '"false"',
      'process.env.NODE_ENV': '"production"',
    },
    plugins: [patchDependencies, inlineLua, ...plugins],
  });
  return metafile;
}
