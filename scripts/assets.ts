// The binary's start-up time grows with its snapshot, and the snapshot holds all of its source. So
// the large libraries that few commands need are assets, compiled when they are first required.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Metafile, Plugin } from 'esbuild';
import { bundle, ROOT } from './bundle.ts';

/** Libraries that must share state, or are always used together, go in one asset. */
const LIBRARIES: Record<string, string[]> = {
  terminal: ['ink', 'react', 'react/jsx-runtime', 'yoga-layout'],
  network: [
    '@kubernetes/client-node/dist/config.js',
    'cross-spawn',
    'http-proxy-agent',
    'https-proxy-agent',
    'socks-proxy-agent',
    'write-file-atomic',
  ],
  // Ink's asset has its own copy, so that help and tables need not load Ink.
  layout: ['string-width', 'wrap-ansi'],
  metrics: ['prom-client'],
  yaml: ['yaml'],
  glob: ['tinyglobby'],
};

const LUA = 'lua.wasm';

const ASSET_LOADER = `
  const loaded = {};
  exports.bytesOf = (asset) => Buffer.from(require('node:sea').getRawAsset(asset));
  exports.librariesIn = (asset) => {
    if (loaded[asset]) return loaded[asset].exports;
    const code = exports.bytesOf(asset).toString();
    const run = require('node:vm').compileFunction(code, ['module', 'require'], { filename: asset });
    run((loaded[asset] = {}), (builtin) => require(builtin));
    return loaded[asset].exports;
  };`;

function standInFor(specifier: string): string | undefined {
  if (specifier === 'asset-loader') return ASSET_LOADER;
  const asset = Object.keys(LIBRARIES).find((name) => LIBRARIES[name]?.includes(specifier));
  const loader = "module.exports = require('asset-loader')";
  if (asset) return `${loader}.librariesIn('${asset}')['${specifier}']();`;
  return specifier === './glue.wasm' ? `${loader}.bytesOf('${LUA}');` : undefined;
}

/** Leaves the libraries out of a bundle, which then takes them from the binary's assets. */
export const fromAssets: Plugin = {
  name: 'from-assets',
  setup(build) {
    build.onResolve({ filter: /./ }, ({ path: specifier }) =>
      standInFor(specifier) ? { path: specifier, namespace: 'asset' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'asset' }, ({ path: specifier }) => ({
      contents: standInFor(specifier),
    }));
  },
};

/** Gives each asset's file by its name, and what went into them. */
export async function buildAssets(folder: string) {
  const files: Record<string, string> = {
    [LUA]: path.join(ROOT, 'node_modules', 'wasmoon', 'dist', 'glue.wasm'),
  };
  const metafiles: Metafile[] = [];
  for (const [name, specifiers] of Object.entries(LIBRARIES)) {
    const entry = path.join(folder, `${name}.entry.cjs`);
    const getters = specifiers.map((each) => `'${each}': () => require('${each}')`);
    writeFileSync(entry, `module.exports = { ${getters.join(', ')} };`);
    files[name] = path.join(folder, `${name}.cjs`);
    metafiles.push(await bundle(entry, files[name]));
  }
  return { files, metafiles };
}
