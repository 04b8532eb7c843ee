// `interpret --operation`: runs one rule on one object.
import { differences } from '../../base/diff.ts';
import { EXIT } from '../../cli/command.ts';
import type { Session } from '../../cli/session.ts';
import { execute } from '../../interpreter/execute.ts';
import { Runner } from '../../interpreter/runner.ts';
import { readStatusItems } from '../../interpreter/status-items.ts';
import { readManifests } from '../../kube/files/manifests.ts';
import { diffLines } from '../../views/diff.ts';
import { ruleResultsAsText, ruleResultsItem } from '../../views/rule-results.ts';
import { loadCustomizations, loadObject } from './inputs.ts';
import { runOptions, type InterpretFlags } from './options.ts';

export async function runRule(names: string[], flags: InterpretFlags, session: Session) {
  const { printer, host } = session;
  const { rule, object, observed } = runOptions(flags);
  const customizations = await loadCustomizations(names, flags, session);
  const hasStatus = flags.statusFile.length > 0;
  const inputs = {
    object: await loadObject(object, session),
    observed: observed && (await loadObject(observed, session)),
    statusItems: hasStatus
      ? readStatusItems(await readManifests(flags.statusFile, host), printer.warn)
      : undefined,
    replicas: flags.desiredReplica,
  };

  if (rule.operation === 'ReviseReplica' && flags.desiredReplica === undefined) {
    printer.warn('without --desired-replica, the replica count is 0');
  }

  const print = (text: string) => printer.text(flags.output ? 'stderr' : 'stdout', text);
  const results = await execute(
    new Runner(flags.lua, { print, warn: printer.warn }),
    customizations,
    rule,
    inputs,
    printer.warn,
  );
  const changes = flags.diff ? differences(inputs.object, Object.values(results)[0]) : undefined;
  const item = ruleResultsItem(rule.operation, results, changes);
  if (flags.output) printer.items(flags.output, [item]);
  else if (!changes) printer.text('stdout', ruleResultsAsText(results));
  else if (changes.length > 0) await printer.lines('stdout', diffLines(changes));
  else printer.note('The object is unchanged.');
  return EXIT.success;
}
