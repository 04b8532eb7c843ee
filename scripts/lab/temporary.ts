// A lab for a test: it has a state folder of its own, and does not outlive the process.
import { mkdtempSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import path from 'node:path';
import { Lab } from './lab.ts';
import { holdsLab } from './state.ts';
import { up, type LabOptions } from './up.ts';

const directories: string[] = [];

function cleanUp(exitCode: number): void {
  for (const directory of directories) {
    if (holdsLab(directory)) new Lab(directory).kill();
    if (holdsLab(directory) && (exitCode !== 0 || process.exitCode)) {
      console.error(`The lab's logs are kept in ${path.join(directory, 'log')}`);
    } else {
      rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
    }
  }
}

/** A folder whose lab is killed when this process exits, and then deleted unless it failed. */
export function temporaryDirectory(): string {
  if (directories.length === 0) {
    process.on('exit', cleanUp);
    // A signal would otherwise end the process with no `exit` event.
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
      process.on(signal, () => process.exit(128 + constants.signals[signal]));
    }
  }
  const directory = mkdtempSync(path.join(tmpdir(), 'karmada-lab-'));
  directories.push(directory);
  return directory;
}

export function temporaryLab(options: LabOptions = {}): Promise<Lab> {
  return up(temporaryDirectory(), options);
}
