// Times whole processes, in turns with what they are measured against.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { directoryWith, ROOT } from '../../test/support/run.js';
import { followPeak, median } from './measure.js';

const folder = directoryWith();
export const inFolder = (name) => path.join(folder, name);

export function saved(name, object) {
  writeFileSync(inFolder(name), JSON.stringify(object));
  return inFolder(name);
}

export const hasKarmadactl = () => !spawnSync('karmadactl', ['--help']).error;

export const INTERPRET = [
  ...'interpret -f examples/rules/customization.yaml --operation InterpretReplica'.split(' '),
  '--desired-file=examples/rules/desired.yaml',
];

async function runOnce([program, ...args], output, stderr) {
  const stdout = openSync(output, 'w');
  const started = performance.now();
  const env = { PATH: process.env.PATH };
  const child = spawn(program, args, { cwd: ROOT, env, stdio: ['ignore', stdout, stderr] });
  const peak = followPeak(child, 100);
  const [code] = await once(child, 'exit');
  const time = performance.now() - started;
  closeSync(stdout);
  if (code !== 0) throw new Error(`${program} exited with ${code}`);
  return { time, mebibytes: await peak };
}

/** The medians of each command. Its last output stays in a file of its name. */
export async function race(rounds, commands, stderr = 'inherit') {
  const entries = Object.entries(commands).map(([name, command]) => ({ name, command, runs: [] }));
  for (let round = 0; round < rounds; round += 1) {
    for (const { name, command, runs } of entries) {
      runs.push(await runOnce(command, inFolder(name), stderr));
    }
  }
  const medians = (runs) => ({
    time: median(runs.map(({ time }) => time)),
    mebibytes: median(runs.map(({ mebibytes }) => mebibytes)),
  });
  return Object.fromEntries(entries.map(({ name, runs }) => [name, medians(runs)]));
}

export function report(work, { time, mebibytes }, yardstick, against) {
  const figures = [
    `${Math.round(time)} ms`,
    yardstick && `${(time / yardstick).toFixed(2)} times ${against} (${Math.round(yardstick)} ms)`,
    mebibytes && `${mebibytes} MiB`,
  ];
  console.log(`${work}: ${figures.filter(Boolean).join(', ')}`);
}
