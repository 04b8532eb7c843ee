// Every change that the bundle makes to a dependency. One that no longer applies fails the build.
import { readFileSync } from 'node:fs';
import type { Metafile, Plugin } from 'esbuild';

interface Patch {
  file: RegExp;
  edits: [from: string | RegExp, to: string][];
}

const WHOLE_FILE = /^[^]+$/;

const PATCHES: Patch[] = [
  {
    file: /wasmoon[\\/]dist[\\/]index\.js$/,
    edits: [
      // It loads its WebAssembly only from a path, and a single binary has no files. While a
      // snapshot is built there is no compiler, and it stops here.
      [
        /\w+\(\w+\)\.then\(\w+=>WebAssembly\.instantiate\(\w+,(\w+)\)\)/,
        `new Promise((resolve) => WebAssembly.Module && resolve({
          instance: new WebAssembly.Instance(new WebAssembly.Module(require("./glue.wasm")), $1),
        }))`,
      ],
      // Its timer, which waits for that, would keep the snapshot from ever being taken.
      ['"undefined"!=typeof setInterval', 'false'],
    ],
  },
  {
    // A snapshot cannot hold Node's decoders for UTF-16 and Latin-1. UTF-8 has its own.
    file: /@exodus[\\/]bytes[\\/]fallback[\\/]platform\.native\.js$/,
    edits: [['isNative(globalThis.TextDecoder)', 'false']],
  },
  {
    // Help is ours, so yargs needs no layout libraries, and a snapshot cannot hold them.
    file: /yargs[\\/]lib[\\/]platform-shims[\\/]esm\.mjs$/,
    edits: [
      ["import cliui from 'cliui'", 'const cliui = undefined'],
      ["import stringWidth from 'string-width';", 'const stringWidth = (text) => text.length;'],
    ],
  },
  {
    // KubeConfig only applies credentials here; its API clients are 3 MB to load for nothing.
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
    // These top-level awaits are only for React's developer tools.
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
    const patched = text.replace(from, to);
    if (patched === text) {
      throw new Error(`the patch of ${String(from)} no longer applies to ${path}`);
    }
    text = patched;
  }
  return text;
}

export const patchDependencies: Plugin = {
  name: 'patch-dependencies',
  setup(build) {
    for (const patch of PATCHES) {
      build.onLoad({ filter: patch.file, namespace: 'file' }, ({ path }) => ({
        contents: apply(patch, path),
      }));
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
  },
};

/** Fails unless each patch has found its file in one of the bundles. */
export function requirePatched(metafiles: Metafile[]): void {
  const files = metafiles.flatMap(({ inputs }) => Object.keys(inputs));
  const unused = PATCHES.find(({ file }) => !files.some((each) => file.test(each)));
  if (unused) throw new Error(`no bundled file matches ${String(unused.file)}`);
}
