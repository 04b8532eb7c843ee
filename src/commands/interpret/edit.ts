// `interpret --edit`: edits a customization's scripts in a file or on the server.
import { EXIT } from '../../cli/command.ts';
import { withEditor } from '../../cli/editor.ts';
import { canAsk, requireAgreement } from '../../cli/interaction.ts';
import type { Session } from '../../cli/session.ts';
import { catchFailure, Failure, UsageError } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json.ts';
import { checkCustomizations } from '../../interpreter/check.ts';
import { readStoredCustomization } from '../../interpreter/customization.ts';
import { edit } from '../../interpreter/editing/edit.ts';
import { fileStore, serverStore } from '../../interpreter/editing/stores.ts';
import { RULES } from '../../interpreter/rules.ts';
import { Runner } from '../../interpreter/runner.ts';
import { isStream } from '../../kube/files/inputs.ts';
import { failureLines } from '../../terminal/failure.ts';
import { toPlainText } from '../../terminal/lines.ts';
import { lintAndWarn } from './check.ts';
import { showImpact } from './impact.ts';
import type { InterpretFlags } from './options.ts';

/** Shows what the edit would do to live workloads, and returns only if the user agrees to it. */
async function review(name: string, edited: JsonObject, session: Session): Promise<void> {
  const { printer } = session;
  const proposed = [readStoredCustomization(name, edited, printer.warn)];
  const runner = new Runner('karmada', { warn: printer.warn });
  const checks = await checkCustomizations(runner, proposed, RULES);
  await lintAndWarn(runner, checks, { crd: [], strict: false }, session);
  // The rules hold in every namespace, whatever -n says.
  const shown = await catchFailure(showImpact(proposed, { runner, channel: 'stderr' }, session));
  if (shown instanceof Failure) {
    printer.warn(`what the edit would do is not known: ${shown.message}`);
  }
  await requireAgreement(session, `Save ${name} to the server?`);
}

export async function editRules(names: string[], flags: InterpretFlags, session: Session) {
  const [subject = '', another] = [...names, ...flags.filename];
  if (another !== undefined || isStream(subject) || subject.endsWith('.gz')) {
    throw new UsageError('--edit takes one plain, local file, or the NAME of one customization');
  }
  const store =
    names.length > 0
      ? serverStore(subject, (await session.karmada()).client)
      : fileStore(subject, session.host);
  const asks = names.length > 0 && !flags.yes && canAsk(session);
  const isSaved = await withEditor('rules.lua', session, (open) =>
    edit({
      store,
      open,
      runner: new Runner(flags.lua),
      rules: flags.operation ? [flags.operation] : RULES,
      showsDoc: flags.showDoc,
      describe: (failure) => toPlainText(failureLines(failure)).trimEnd(),
      review: asks ? (edited) => review(subject, edited, session) : undefined,
    }),
  );
  if (isSaved) session.printer.text('stdout', `${subject} edited\n`);
  else session.printer.note('Edit cancelled, no changes made.');
  return EXIT.success;
}
