import { outputFlag } from '../../cli/common-flags.ts';
import { flag, type Values } from '../../cli/flags.ts';
import { UsageError } from '../../errors.ts';
import { ruleNamed, RULES, type Rule } from '../../interpreter/rules.ts';
import { STDIN } from '../../kube/files/inputs.ts';
import { parseTypeAndName, type NamedObject } from '../../kube/resource-names.ts';

const FILE = { placeholder: 'FILE' };
const OBJECT = { placeholder: 'TYPE/NAME' };
function toObjectName(word: string): NamedObject {
  if (!/\.(ya?ml|json)$/.test(word)) return parseTypeAndName(word);
  throw new UsageError(`"${word}" looks like a file`, {
    hint: 'use --desired-file or --observed-file',
  });
}

const IGNORED = { describe: 'Ignored, as in karmadactl.', hidden: true };
const OPERATIONS = RULES.map(({ operation }) => operation);

export const luaFlag = flag.withDefault(
  'karmada',
  flag.choice({ describe: "Run scripts in Karmada's dialect of Lua 5.1, or as plain 5.4." }, [
    'karmada',
    '5.4',
  ]),
);

export const FLAGS = {
  filename: flag.list({
    ...FILE,
    short: 'f',
    describe: 'File, directory, glob, URL or - that holds the customizations. Repeatable.',
  }),
  recursive: flag.boolean({ short: 'R', describe: 'Search the directories of -f recursively.' }),
  check: flag.boolean({ describe: 'Check the rules, and run none of them.' }),
  operation: flag.custom(
    {
      placeholder: 'OPERATION',
      choices: OPERATIONS,
      describe: `The rule to run or check: ${OPERATIONS.join(', ')}. Its field's name works too.`,
    },
    ruleNamed,
  ),
  desiredFile: flag.string({ ...FILE, describe: 'The object as Karmada holds it.' }),
  desired: flag.custom({ ...OBJECT, describe: 'The same, from the server.' }, toObjectName),
  observedFile: flag.string({ ...FILE, describe: 'The object as a member cluster holds it.' }),
  observed: flag.custom({ ...OBJECT, describe: 'The same, from the server.' }, toObjectName),
  statusFile: flag.repeated({
    ...FILE,
    describe: "For AggregateStatus: the members' status items, or a ResourceBinding. Repeatable.",
  }),
  desiredReplica: flag.integer({ describe: 'For ReviseReplica: the replica count.' }, -(2 ** 31)),
  lua: luaFlag,
  output: outputFlag,
  allowMissingTemplateKeys: flag.boolean(IGNORED),
  showManagedFields: flag.boolean(IGNORED),
  template: flag.string(IGNORED),
};

export type InterpretFlags = Values<typeof FLAGS>;

export type ObjectSource = { file: string } | NamedObject;

export interface RunOptions {
  rule: Rule;
  object: ObjectSource;
  /** For Retain. */
  observed?: ObjectSource;
}

export function validateSources(names: string[], flags: InterpretFlags): void {
  const stray = names.find((name) => flags.filename.length > 0 || /\/|\.(ya?ml|json)$/.test(name));
  if (stray !== undefined) {
    throw new UsageError(`unexpected argument "${stray}"`, {
      hint: 'each file needs its own -f; put a glob in quotes',
    });
  }
  if (names.length === 0 && flags.filename.length === 0) {
    throw new UsageError('give either -f FILE or the NAME of a customization on the server');
  }
  const files = [...flags.filename, ...flags.statusFile, flags.desiredFile, flags.observedFile];
  if (files.filter((file) => file === STDIN).length > 1) {
    throw new UsageError('standard input can be read only once');
  }
}

function objectSource(role: string, file?: string, named?: NamedObject): ObjectSource | undefined {
  if (file && named) throw new UsageError(`give either --${role}-file or --${role}, not both`);
  return file === undefined ? named : { file };
}

export function runOptions(flags: InterpretFlags): RunOptions {
  const rule = flags.operation;
  if (!rule) throw new UsageError('give --check, or the --operation to run');
  const desired = objectSource('desired', flags.desiredFile, flags.desired);
  const observed = objectSource('observed', flags.observedFile, flags.observed);
  if (rule.operation === 'Retain') {
    if (desired && observed) return { rule, object: desired, observed };
    throw new UsageError('Retain needs two objects: give --desired-file and --observed-file');
  }
  const object = desired ?? observed;
  if (object && !(desired && observed)) return { rule, object };
  throw new UsageError(
    `${rule.operation} needs exactly one object: give either --desired-file or --observed-file`,
  );
}
