// Prints medians for the built binary, each beside what it is measured against.
import { spawnSync } from 'node:child_process';
import { closeSync, openSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { dump } from 'js-yaml';
import { directoryWith, ROOT } from '../../test/support/run.js';
import { fleetOf } from './fleet.js';

const BINARY = path.join(ROOT, 'dist', 'kubectl-karmada');
const folder = directoryWith();
const inFolder = (name) => path.join(folder, name);

/** Milliseconds for the whole process. */
function median(runs, [program, ...args], output = 'output') {
  const times = Array.from({ length: runs }, () => {
    const stdout = openSync(inFolder(output), 'w');
    const started = performance.now();
    const { status, error } = spawnSync(program, args, {
      cwd: ROOT,
      env: { PATH: process.env.PATH },
      stdio: ['ignore', stdout, 'inherit'],
    });
    closeSync(stdout);
    if (status !== 0) throw error ?? new Error(`${program} exited with ${status}`);
    return performance.now() - started;
  });
  return times.sort((a, b) => a - b)[runs >> 1];
}

function report(work, time, yardstick, against) {
  const comparison = yardstick
    ? `, ${(time / yardstick).toFixed(1)} times ${against} (${Math.round(yardstick)} ms)`
    : '';
  console.log(`${work}: ${Math.round(time)} ms${comparison}`);
}

function preview(runs, name, text) {
  writeFileSync(inFolder(name), text);
  return median(
    runs,
    [BINARY, 'rebalance', '--all', '-A', '-o', 'json', '--snapshot', inFolder(name)],
    'preview.json',
  );
}

/** Node parses the fleet, and prints the last preview's JSON, whose own reading is left out. */
function parseAndPrint(name) {
  const read = (file) =>
    `JSON.parse(require('fs').readFileSync(${JSON.stringify(inFolder(file))}, 'utf8'))`;
  const node = (script) => median(3, [process.execPath, '-e', script]);
  const answerAlone = node(read('preview.json')) - node('0');
  return (
    node(`${read(name)}; console.log(JSON.stringify(${read('preview.json')}, null, 2))`) -
    answerAlone
  );
}

const INTERPRET =
  'interpret -f examples/rules/customization.yaml --operation InterpretReplica --desired-file examples/rules/desired.yaml'.split(
    ' ',
  );
const hasKarmadactl = !spawnSync('karmadactl', ['--help']).error;
report(
  'interpret',
  median(21, [BINARY, ...INTERPRET]),
  hasKarmadactl && median(21, ['karmadactl', ...INTERPRET]),
  'karmadactl',
);

const withModels = preview(3, 'models.json', JSON.stringify(fleetOf(5000, true)));
report(
  '5,000 bindings, with models',
  withModels,
  parseAndPrint('models.json'),
  'parsing and printing',
);
const small = preview(3, 'small.json', JSON.stringify(fleetOf(5000, false)));
report(
  '5,000 bindings, with summaries',
  small,
  parseAndPrint('small.json'),
  'parsing and printing',
);
report(
  '5,000 bindings, as YAML',
  preview(3, 'small.yaml', dump(fleetOf(5000, false), { noRefs: true })),
  small,
  'JSON',
);
report(
  '50,000 bindings',
  preview(1, 'large.json', JSON.stringify(fleetOf(50_000, false))),
  small,
  '5,000',
);
