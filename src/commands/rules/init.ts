import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { defineCommand, EXIT } from '../../cli/command.ts';
import { Failure, messageOf, UsageError } from '../../base/errors.ts';
import { starterCases, starterRules } from '../../interpreter/testing/starter.ts';
import { CASES_FOLDER } from '../../interpreter/testing/suites.ts';
import { writeYaml } from '../../kube/yaml/write.ts';

const TARGET = /^((?:[a-z\d][a-z\d.-]*\/)?v\d[a-z\d]*)\/([A-Z][A-Za-z\d]*)$/;

/** A key at a time, because the writer sorts them, and a case reads best from its name. */
function caseAsYaml(testCase: object): string {
  return Object.entries(testCase)
    .map((entry) => writeYaml(Object.fromEntries([entry])))
    .join('');
}

export const init = defineCommand({
  name: 'rules init',
  summary: 'Write a starting customization, with a test case for each rule',
  description: `Write a starting customization, with passing cases for each rule. The folder is named after the
    kind, unless you name it. Nothing is overwritten.`,
  usage: ['APIVERSION/KIND [FOLDER]'],
  examples: [{ about: 'Start rules in kiosk/', line: 'rules init shop.example.com/v1/Kiosk' }],
  flags: {},
  maxArgs: 2,

  async run([type = '', named], _flags, { host, printer }) {
    const [, apiVersion, kind] = TARGET.exec(type) ?? [];
    if (!apiVersion || !kind) {
      throw new UsageError('give APIVERSION/KIND, as in apps.kruise.io/v1alpha1/CloneSet');
    }
    const folder = named ?? kind.toLowerCase();
    const files = new Map([
      [path.join(folder, 'customizations.yaml'), starterRules({ apiVersion, kind })],
      [
        path.join(folder, CASES_FOLDER, 'cases.yaml'),
        starterCases({ apiVersion, kind }).map(caseAsYaml).join('---\n'),
      ],
    ]);
    const taken = [...files.keys()].find((name) => existsSync(path.resolve(host.cwd, name)));
    if (taken) {
      throw new Failure(`${taken} exists, so nothing was written`, {
        hint: 'name another folder after the kind',
      });
    }

    for (const [name, text] of files) {
      const file = path.resolve(host.cwd, name);
      try {
        await mkdir(path.dirname(file), { recursive: true });
        await writeFile(file, text, { flag: 'wx' });
      } catch (error) {
        throw new Failure(`cannot write ${name}: ${messageOf(error)}`);
      }
      printer.text('stdout', `${name} created\n`);
    }
    printer.note(`Run its cases with: kubectl karmada rules test ${folder}`);
    return EXIT.success;
  },
});
