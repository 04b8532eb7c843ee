// Every change that the bundle makes to a dependency. One that no longer applies fails the build.
import { readFileSync } from 'node:fs';
import type { Plugin } from 'esbuild';

interface Patch {
  file: RegExp;
  edits: [from: string | RegExp, to: string][];
}

const WHOLE_FILE = /^[^]+$/;

const PATCHES: Patch[] = [
  {
    // wasmoon loads its WebAssembly only from a path, and a single binary has no files.
    file: /wasmoon[\\/]dist[\\/]index\.js$/,
    edits: [
      ['function Qa(a){', 'function Qa(a){return luaWasm;'],
      ["await import('module')", '{createRequire: () => nodeBuiltin}'],
      [
        /^/,
        'const luaWasm = require("./glue.wasm");\nconst nodeBuiltin = (name) => ({fs: require("fs"), path: require("path"), url: require("url")})[name] ?? require("crypto");\n',
      ],
    ],
  },
  {
    // Help is ours, so yargs needs no layout library; they are slow, and cannot be snapshotted.
    file: /yargs[\\/]lib[\\/]platform-shims[\\/]esm\.mjs$/,
    edits: [
      ["import cliui from 'cliui'", 'const cliui = undefined'],
      ["import stringWidth from 'string-width';", 'const stringWidth = (text) => text.length;'],
      ["import { createRequire } from 'node:module';", 'const createRequire = () => undefined;'],
      [/stdColumns: .*/, 'stdColumns: null'],
      ['cwd: process.cwd', 'cwd: () => process.cwd()'],
    ],
  },
  {
    file: /yargs-parser[\\/]build[\\/]lib[\\/]index\.js$/,
    edits: [["import { createRequire } from 'node:module';", 'const createRequire = undefined;']],
  },
  {
    // KubeConfig only applies credentials here; its generated API clients are 3 MB.
    file: /client-node[\\/]dist[\\/]config\.js$/,
    edits: [
      [/import \{[^}]*\} from '\.\/gen\/index\.js';/, ''],
      ["import { Headers } from 'node-fetch';", ''],
    ],
  },
  {
    // CommonJS has no top-level await, so Yoga is filled in when `import('ink')` is awaited.
    file: /yoga-layout[\\/]dist[\\/]src[\\/]index\.js$/,
    edits: [
      [
        'const Yoga = wrapAssembly(await loadYoga());',
        `const Yoga = {};
        let loading;
        export const loadLayoutEngine = () =>
          (loading ??= loadYoga().then((lib) => void Object.assign(Yoga, wrapAssembly(lib))));`,
      ],
    ],
  },
  {
    file: /ink[\\/]build[\\/]reconciler\.js$/,
    edits: [
      ["await import('./devtools.js');", ''],
      ['await loadPackageJson()', 'undefined'],
    ],
  },
  {
    // Ink hides its prompts when CI is set, and we use it only on a real terminal.
    file: /is-in-ci[\\/]index\.js$/,
    edits: [[WHOLE_FILE, 'export default false;']],
  },
];

const AWAITED_INK = `
  import { loadLayoutEngine } from 'yoga-layout';
  import * as ink from 'ink';
  export const then = (resolve, reject) => loadLayoutEngine().then(() => resolve(ink), reject);`;

function apply({ edits }: Patch, path: string): string {
  let text = readFileSync(path, 'utf8');
  for (const [from, to] of edits) {
    const patched = text.replace(from, () => to);
    if (patched === text)
      throw new Error(`the patch of ${String(from)} no longer applies to ${path}`);
    text = patched;
  }
  return text;
}

export const patchDependencies: Plugin = {
  name: 'patch-dependencies',
  setup(build) {
    const unused = new Set(PATCHES);
    for (const patch of PATCHES) {
      build.onLoad({ filter: patch.file }, ({ path }) => {
        unused.delete(patch);
        return { contents: apply(patch, path) };
      });
    }
    build.onResolve({ filter: /^ink$/ }, ({ kind, resolveDir }) =>
      kind === 'dynamic-import'
        ? { path: 'ink', namespace: 'awaited', pluginData: resolveDir }
        : null,
    );
    build.onLoad({ filter: /^ink$/, namespace: 'awaited' }, ({ pluginData }) => ({
      contents: AWAITED_INK,
      resolveDir: String(pluginData),
    }));
    build.onEnd(() => ({
      errors: [...unused].map(({ file }) => ({ text: `no bundled file matches ${String(file)}` })),
    }));
  },
};
