// `interpret --edit`: edits a customization's scripts in a file or on the server.
import { EXIT } from '../../cli/command.ts';
import { withEditor } from '../../cli/editor.ts';
import type { Session } from '../../cli/session.ts';
import { UsageError } from '../../base/errors.ts';
import { edit } from '../../interpreter/editing/edit.ts';
import { fileStore, serverStore } from '../../interpreter/editing/stores.ts';
import { RULES } from '../../interpreter/rules.ts';
import { Runner } from '../../interpreter/runner.ts';
import { isStream } from '../../kube/files/inputs.ts';
import { failureLines } from '../../terminal/failure.ts';
import { toPlainText } from '../../terminal/lines.ts';
import type { InterpretFlags } from './options.ts';

export async function editRules(names: string[], flags: InterpretFlags, session: Session) {
  const [subject = '', another] = [...names, ...flags.filename];
  if (another !== undefined || isStream(subject) || subject.endsWith('.gz')) {
    throw new UsageError('--edit takes one plain, local file, or the NAME of one customization');
  }
  const store =
    names.length > 0
      ? serverStore(subject, (await session.karmada()).client)
      : fileStore(subject, session.host);
  const isSaved = await withEditor('rules.lua', session, (open) =>
    edit({
      store,
      open,
      runner: new Runner(flags.lua),
      rules: flags.operation ? [flags.operation] : RULES,
      showsDoc: flags.showDoc,
      describe: (failure) => toPlainText(failureLines(failure)).trimEnd(),
    }),
  );
  if (isSaved) session.printer.text('stdout', `${subject} edited\n`);
  else session.printer.note('Edit cancelled, no changes made.');
  return EXIT.success;
}
