import { UsageError } from '../../base/errors.ts';
import { defineCommand, EXIT } from '../../cli/command.ts';
import { writeStarter } from '../../interpreter/testing/write-starter.ts';

const TARGET = /^((?:[a-z\d][a-z\d.-]*\/)?v\d[a-z\d]*)\/([A-Z][A-Za-z\d]*)$/;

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
    for await (const name of writeStarter({ apiVersion, kind }, folder, host.cwd)) {
      printer.text('stdout', `${name} created\n`);
    }
    printer.note(`Run its cases with: kubectl karmada rules test ${folder}`);
    return EXIT.success;
  },
});
