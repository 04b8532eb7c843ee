// `npm run test:karmada`: builds the binary, then runs the scenarios that are named, or all.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { globSync } from 'tinyglobby';
import { LabError, runScript } from './errors.ts';
import { ownNetworkWrapper } from './network.ts';
import { findKubectl, findPrograms } from './programs.ts';

function node(args: string[], wrapper: string[] = []): number {
  const [program = '', ...rest] = [...wrapper, process.execPath, '--import', 'tsx', ...args];
  return spawnSync(program, rest, { stdio: 'inherit' }).status ?? 1;
}

function test(files: string[], wrapper?: string[]): number {
  if (files.length === 0) return 0;
  // Each file has a lab of its own, which takes 2 GiB or more.
  return node(['--test', '--test-reporter=spec', '--test-concurrency=2', ...files], wrapper);
}

const runsEstimators = (file: string) => path.basename(file) === 'estimator.scenario.js';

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
  process.exitCode = Math.max(
    test(files.filter((file) => !runsEstimators(file))),
    test(files.filter(runsEstimators), ownNetworkWrapper()),
  );
});
