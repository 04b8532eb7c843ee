// Writes the README's pictures, by running the plugin on examples/.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { loadAll } from 'js-yaml';
import { terminalPicture } from './terminal-picture.js';
import { withControlPlane } from './with-control-plane.js';

// Ink decides on colour as it loads.
process.env.FORCE_COLOR = '1';
const { ROOT, start } = await import('../test/support/run.js');

const terminal = { columns: 110, rows: 14 };
const EXAMPLES = path.join(ROOT, 'examples');
const FOLDER = path.join(ROOT, 'docs', 'pictures');
const ERASED_ROW = '\x1b[2K';

async function photograph(name, line, begin, awaited) {
  const running = begin(line, { cwd: EXAMPLES, terminal });
  await running.sees(awaited);
  const { stdout, stderr } = running.context;
  const lastFrame = (stdout.text + stderr.text).split(ERASED_ROW).at(-1);
  running.interrupt();
  await running.done;
  const picture = terminalPicture(`$ kubectl karmada ${line}\n${lastFrame}`, terminal.columns);
  writeFileSync(path.join(FOLDER, `${name}.svg`), picture);
}

mkdirSync(FOLDER, { recursive: true });
await photograph(
  'plan',
  'plan -f plan/new-registry.yaml --diff --snapshot plan/fleet.yaml',
  start,
  /Plan: /,
);
await photograph('ui', 'ui -A --snapshot fleet.yaml', start, /moves/);

// Only a server gets as far as the confirmation.
await withControlPlane(async (plane) => {
  const objects = loadAll(readFileSync(path.join(EXAMPLES, 'fleet.yaml'), 'utf8'));
  await plane.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } });
  const isNeeded = ({ kind, metadata }) =>
    kind === 'Cluster' || (kind === 'ResourceBinding' && metadata.name === 'web-deployment');
  for (const object of objects.filter(isNeeded)) await plane.create(object);
  await photograph(
    'rebalance',
    'rebalance deployment web -n shop',
    (...args) => plane.start(...args),
    /\[y\/N\]/,
  );
});
