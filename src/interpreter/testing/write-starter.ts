// Writes a starting customization and its cases, and never overwrites a file.
import { lstatSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Failure, messageOf } from '../../base/errors.ts';
import { writeYaml } from '../../kube/yaml/write.ts';
import type { Starter } from './starter.ts';
import { CASES_FOLDER } from './suites.ts';

/** A key at a time, because the writer sorts them, and a case should start with its name. */
function caseAsYaml(testCase: object): string {
  return Object.entries(testCase)
    .map((entry) => writeYaml(Object.fromEntries([entry])))
    .join('');
}

/** A link that leads nowhere counts too. */
function isTaken(file: string): boolean {
  try {
    lstatSync(file);
    return true;
  } catch {
    return false;
  }
}

/** Gives each file's name once it is written. */
export async function* writeStarter(
  { rules, cases }: Starter,
  folder: string,
  cwd: string,
): AsyncGenerator<string> {
  const files = new Map([
    [path.join(folder, 'customizations.yaml'), rules],
    [path.join(folder, CASES_FOLDER, 'cases.yaml'), cases.map(caseAsYaml).join('---\n')],
  ]);
  const taken = [...files.keys()].find((name) => isTaken(path.resolve(cwd, name)));
  if (taken) {
    throw new Failure(`${taken} exists, so nothing was written`, {
      hint: 'name another folder, as the last argument',
    });
  }

  for (const [name, text] of files) {
    const file = path.resolve(cwd, name);
    try {
      await mkdir(path.dirname(file), { recursive: true });
      await writeFile(file, text, { flag: 'wx' });
    } catch (error) {
      throw new Failure(`cannot write ${name}: ${messageOf(error)}`);
    }
    yield name;
  }
}
