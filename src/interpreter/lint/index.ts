// Finds likely mistakes in a customization's scripts, without running them.
import type { Location } from '../../base/errors.ts';
import { fieldAt, type Json } from '../../base/json.ts';
import { isBuiltIn } from '../../kube/kinds.ts';
import { SourceFile } from '../../kube/yaml/source.ts';
import type { CustomizationCheck } from '../check.ts';
import { parseScript, rangeOf } from '../lua/parse.ts';
import { ScriptError } from '../lua/script-error.ts';
import { ruleNamed, type Operation, type Rule } from '../rules.ts';
import type { Runner } from '../runner.ts';
import { Script } from '../script.ts';
import { lintFields, schemaOf } from './fields.ts';
import { lintReturns, lintSwaps } from './flow.ts';
import { lintGlobals } from './globals.ts';
import { lintNames, type KnownNames } from './names.ts';
import { lintStatusUses } from './status.ts';
import { lintLoops, lintReturnedObject } from './tables.ts';
import { entryFunction, walk, type LintCheck } from './walk.ts';

export interface LintWarning {
  check: LintCheck;
  /** Absent where the mistake is outside every rule. */
  operation?: Operation;
  location: Location;
  message: string;
  hint?: string;
}

const LIST_NAMES = `function ReflectStatus()
  local names = {}
  for name in pairs(_G) do names[#names + 1] = name end
  for library, members in pairs({ math = math, os = os, string = string, table = table, kube = require("kube") }) do
    for name in pairs(members) do names[#names + 1] = library .. "." .. name end
  end
  return names
end`;

/** Asked of the sandbox, so that the lint cannot drift from it. */
export function knownNames(runner: Runner): Promise<KnownNames> {
  const script = new Script(LIST_NAMES, new SourceFile('names', LIST_NAMES));
  const toSet = ([names]: Json[]) =>
    new Set((names as string[]).filter((name) => name !== 'ReflectStatus'));
  return runner.call(script, ruleNamed('InterpretStatus'), [], toSet);
}

/** What is known of the objects that the rules meet. */
interface Objects {
  schema: Json | undefined;
  startWithStatus: boolean;
}

function lintScript(
  script: Script,
  rule: Rule,
  known: KnownNames,
  { schema, startWithStatus }: Objects,
): LintWarning[] {
  const { chunk } = parseScript(script.text);
  const visits = walk(chunk);
  const entry = entryFunction(chunk, rule.entry);
  const findings = [
    ...lintNames(visits, script.text, known),
    ...lintGlobals(chunk, entry, known),
    ...lintSwaps(visits),
    ...lintLoops(chunk, entry, script.text),
    ...(entry ? lintReturns(entry, rule) : []),
    ...(entry ? lintReturnedObject(chunk, entry, rule) : []),
    ...(entry ? lintStatusUses(entry, script.text, rule.operation, startWithStatus) : []),
    ...(entry && schema ? lintFields(entry, rule, schema) : []),
  ].sort((a, b) => rangeOf(a.node)[0] - rangeOf(b.node)[0]);
  return findings
    .filter(
      ({ message }, index) => findings.findIndex((each) => each.message === message) === index,
    )
    .map(({ node, ...finding }) => ({
      ...finding,
      operation: rule.operation,
      location: script.locate(rangeOf(node)[0]),
    }));
}

export function lint(
  { customization, rules }: CustomizationCheck,
  known: KnownNames,
  crds: Json[],
): LintWarning[] {
  const schema = schemaOf(crds, customization.target);
  // The server gives a status to Kubernetes's own kinds, and where a CRD has a default for it.
  const startWithStatus =
    isBuiltIn(customization.target) ||
    fieldAt(schema, 'properties', 'status', 'default') !== undefined;
  const ignored = customization.ignoredFields.map((each): LintWarning => ({
    check: 'ignored',
    ...each,
  }));
  const inScripts = rules.flatMap(({ rule }) => {
    const script = customization.scripts.get(rule.operation);
    try {
      return script ? lintScript(script, rule, known, { schema, startWithStatus }) : [];
    } catch (error) {
      // The check reports a script that does not parse.
      if (error instanceof ScriptError) return [];
      throw error;
    }
  });
  return [...ignored, ...inScripts];
}
