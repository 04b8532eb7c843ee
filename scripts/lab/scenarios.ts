// `npm run test:karmada`: builds the binary, then runs the scenarios that are named, or all.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { LabError, runScript } from './errors.ts';
import { findKubectl, findPrograms } from './programs.ts';

function node(args: string[]): number {
  const { status } = spawnSync(process.execPath, ['--import', 'tsx', ...args], {
    stdio: 'inherit',
  });
  return status ?? 1;
}

await runScript(() => {
  const named = process.argv.slice(2);
  const files = named.length > 0 ? named : globSync('test/lab/*.scenario.js').sort();
  const missing = files.find((file) => !existsSync(file));
  if (missing) throw new LabError(`there is no scenario file ${missing}`);
  findPrograms(process.env);
  findKubectl(process.env);

  if (!process.env.TEST_BINARY && node(['scripts/binary.ts']) !== 0) {
    throw new LabError('the binary could not be built');
  }
  // Each file has a lab of its own, which takes 2 GiB or more.
  process.exitCode = node(['--test', '--test-reporter=spec', '--test-concurrency=2', ...files]);
});
