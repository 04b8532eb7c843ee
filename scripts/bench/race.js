// Times whole processes, in turns with what they are measured against.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ROOT } from '../../test/support/run.js';
import { followPeak, median } from './measure.js';

async function runOnce([program, ...args], stderr) {
  const started = performance.now();
  const env = { PATH: process.env.PATH };
  const child = spawn(program, args, { cwd: ROOT, env, stdio: ['ignore', 'ignore', stderr] });
  const peak = followPeak(child, 100);
  const [code] = await once(child, 'exit');
  const time = performance.now() - started;
  if (code !== 0) throw new Error(`${program} exited with ${code}`);
  return { time, mebibytes: await peak };
}

/** The medians of each command. */
export async function race(rounds, commands, stderr = 'inherit') {
  const entries = Object.entries(commands).map(([name, command]) => ({ name, command, runs: [] }));
  for (let round = 0; round < rounds; round += 1) {
    for (const { command, runs } of entries) runs.push(await runOnce(command, stderr));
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
