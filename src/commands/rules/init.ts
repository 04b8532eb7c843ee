import { UsageError } from '../../base/errors.ts';
import { defineCommand, EXIT } from '../../cli/command.ts';
import { flag } from '../../cli/flags.ts';
import type { Session } from '../../cli/session.ts';
import { OPERATIONS } from '../../interpreter/rules.ts';
import { replacementNote } from '../../interpreter/replacement.ts';
import { capture } from '../../interpreter/testing/capture.ts';
import { fittedStarter } from '../../interpreter/testing/fitted-starter.ts';
import { starterFor, type Starter } from '../../interpreter/testing/starter.ts';
import { writeStarter } from '../../interpreter/testing/write-starter.ts';
import { parseTypeAndName, type NamedObject } from '../../kube/resource-names.ts';

const TARGET = /^((?:[a-z\d][a-z\d.-]*\/)?v\d[a-z\d]*)\/([A-Z][A-Za-z\d]*)$/;

function fromType(type = ''): Starter {
  const [, apiVersion, kind] = TARGET.exec(type) ?? [];
  if (apiVersion && kind) return starterFor({ apiVersion, kind });
  throw new UsageError('give APIVERSION/KIND, as in apps.kruise.io/v1alpha1/CloneSet', {
    hint: 'or start from an object on the server, with --from TYPE/NAME',
  });
}

async function fromObject(named: NamedObject, session: Session): Promise<Starter> {
  const { host } = session;
  return fittedStarter(await capture(named, await session.karmada(), host), host.warn);
}

export const init = defineCommand({
  name: 'rules init',
  summary: 'Write a starting customization, with a test case for each rule',
  description: `Write a starting customization, with passing cases for each rule. The folder is named after the
    kind, unless you name it. Nothing is overwritten.

    With --from, the cases hold a template and its members' copies, less a Secret's values, and the
    rules start from the fields that those have.`,
  usage: ['APIVERSION/KIND [FOLDER]', '--from TYPE/NAME [FOLDER]'],
  examples: [
    { about: 'Start rules in kiosk/', line: 'rules init shop.example.com/v1/Kiosk' },
    { about: 'Start from a live object', line: 'rules init --from storefront/web -n shop' },
  ],
  flags: {
    from: flag.custom(
      { placeholder: 'TYPE/NAME', describe: "Capture this template and its members' copies." },
      parseTypeAndName,
    ),
  },
  maxArgs: 2,

  async run(args, { from }, session) {
    const { host, printer } = session;
    if (from && (args.length > 1 || TARGET.test(args[0] ?? ''))) {
      throw new UsageError('give either APIVERSION/KIND or --from, not both');
    }
    const starter = from ? await fromObject(from, session) : fromType(args[0]);
    const folder = args[from ? 0 : 1] ?? starter.target.kind.toLowerCase();
    for await (const name of writeStarter(starter, folder, host.cwd)) {
      printer.text('stdout', `${name} created\n`);
    }

    const lacking = OPERATIONS.filter((each) => !starter.operations.includes(each));
    if (lacking.length > 0) printer.remark(`no field was found for ${lacking.join(', ')}`);
    const replacement = replacementNote(starter.target, starter.operations);
    if (replacement) printer.remark(replacement);
    if (from) printer.remark('the cases hold live values, so read them before you commit them');
    printer.note(`Run its cases with: kubectl karmada rules test ${folder}`);
    return EXIT.success;
  },
});
