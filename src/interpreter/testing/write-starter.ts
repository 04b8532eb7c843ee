// Writes a starting customization and its cases, and never overwrites a file.
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Failure, messageOf } from '../../base/errors.ts';
import { writeYaml } from '../../kube/yaml/write.ts';
import type { CustomizationTarget } from '../customization.ts';
import { starterCases, starterRules } from './starter.ts';
import { CASES_FOLDER } from './suites.ts';

/** A key at a time, because the writer sorts them, and a case should start with its name. */
function caseAsYaml(testCase: object): string {
  return Object.entries(testCase)
    .map((entry) => writeYaml(Object.fromEntries([entry])))
    .join('');
}

/** Gives each file's name once it is written. */
export async function* writeStarter(
  target: CustomizationTarget,
  folder: string,
  cwd: string,
): AsyncGenerator<string> {
  const files = new Map([
    [path.join(folder, 'customizations.yaml'), starterRules(target)],
    [
      path.join(folder, CASES_FOLDER, 'cases.yaml'),
      starterCases(target).map(caseAsYaml).join('---\n'),
    ],
  ]);
  const taken = [...files.keys()].find((name) => existsSync(path.resolve(cwd, name)));
  if (taken) {
    throw new Failure(`${taken} exists, so nothing was written`, {
      hint: 'name another folder after the kind',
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
