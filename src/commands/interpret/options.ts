// The flags of `interpret`, and which of them go together.
import { outputFlag, yesFlag } from '../../cli/common-flags.ts';
import { dashed, flag, grouped, type Values } from '../../cli/flags.ts';
import { UsageError } from '../../base/errors.ts';
import { OPERATIONS, ruleNamed, type Rule } from '../../interpreter/rules.ts';
import { STDIN } from '../../kube/files/inputs.ts';
import { parseTypeAndName, type NamedObject } from '../../kube/resource-names.ts';

const FILE = { placeholder: 'FILE', completes: 'files' } as const;
const OBJECT = { placeholder: 'TYPE/NAME' };
function toObjectName(word: string): NamedObject {
  if (!/\.(ya?ml|json)$/.test(word)) return parseTypeAndName(word);
  throw new UsageError(`"${word}" looks like a file`, {
    hint: 'use --desired-file or --observed-file',
  });
}

const IGNORED = { describe: 'Ignored, as in karmadactl.', hidden: true };

const luaFlag = flag.withDefault(
  'karmada',
  flag.choice({ describe: "Run scripts in Karmada's dialect of Lua 5.1, or as plain 5.4." }, [
    'karmada',
    '5.4',
  ]),
);

const CHECK_FLAGS = {
  check: flag.boolean({ describe: 'Check and lint the rules, and run none of them.' }),
  strict: flag.boolean({ describe: 'Fail on a lint warning too.' }),
  crd: flag.list({ ...FILE, describe: "Warn of fields that the target's CRD lacks. Repeatable." }),
};

const RUN_FLAGS = {
  desiredFile: flag.string({ ...FILE, describe: 'The object as Karmada holds it.' }),
  desired: flag.custom({ ...OBJECT, describe: 'The same, from the server.' }, toObjectName),
  observedFile: flag.string({ ...FILE, describe: 'The object as a member cluster holds it.' }),
  observed: flag.custom({ ...OBJECT, describe: 'The same, from the server.' }, toObjectName),
  cluster: flag.string({
    placeholder: 'NAME',
    completes: 'clusters',
    describe: "Read --observed from this member, through Karmada's cluster proxy.",
  }),
  statusFile: flag.repeated({
    ...FILE,
    describe: "For AggregateStatus: the members' status items, or a ResourceBinding. Repeatable.",
  }),
  desiredReplica: flag.integer({ describe: 'For ReviseReplica: the replica count.' }, -(2 ** 31)),
  diff: flag.boolean({
    describe: 'For Retain, ReviseReplica or AggregateStatus: show only how the object changed.',
  }),
};

const EDIT_FLAGS = {
  edit: flag.boolean({ describe: 'Open the scripts as one Lua file, in KUBE_EDITOR or EDITOR.' }),
  showDoc: flag.boolean({ describe: 'Say above each script what it takes and returns.' }),
  yes: yesFlag,
};

const MODES = { checking: CHECK_FLAGS, 'running a rule': RUN_FLAGS, editing: EDIT_FLAGS };

export const FLAGS = {
  filename: flag.list({
    ...FILE,
    short: 'f',
    describe: 'File, directory, glob, URL or - that holds the customizations. Repeatable.',
  }),
  recursive: flag.boolean({ short: 'R', describe: 'Search the directories of -f recursively.' }),
  operation: flag.custom(
    {
      placeholder: 'OPERATION',
      choices: OPERATIONS,
      describe: `The rule to run, check or edit: ${OPERATIONS.join(', ')}. Its field's name works too.`,
    },
    ruleNamed,
  ),
  lua: luaFlag,
  output: outputFlag,
  ...grouped('checking', CHECK_FLAGS),
  ...grouped('running a rule', RUN_FLAGS),
  ...grouped('editing', EDIT_FLAGS),
  allowMissingTemplateKeys: flag.boolean(IGNORED),
  showManagedFields: flag.boolean(IGNORED),
  template: flag.string(IGNORED),
};

export type InterpretFlags = Values<typeof FLAGS>;

export type ObjectSource = { file: string } | (NamedObject & { cluster?: string });

export interface RunOptions {
  rule: Rule;
  object: ObjectSource;
  /** For Retain. */
  observed?: ObjectSource;
}

export function validateMode(flags: InterpretFlags): void {
  if (flags.check && flags.edit) throw new UsageError('give either --check or --edit, not both');
  if (flags.edit && flags.output) throw new UsageError('-o does not go with --edit');
  if (flags.lua !== 'karmada' && (flags.strict || flags.crd.length > 0)) {
    throw new UsageError(
      "the lint is only for Karmada's dialect, so it does not go with --lua 5.4",
    );
  }
  const chosen = (flags.check && 'checking') || (flags.edit && 'editing') || 'running a rule';
  const isGiven = (key: string) => {
    const value = flags[key as keyof InterpretFlags];
    return Array.isArray(value) ? value.length > 0 : value !== undefined && value !== false;
  };
  for (const [mode, own] of Object.entries(MODES)) {
    const stray = mode === chosen ? undefined : Object.keys(own).find(isGiven);
    if (stray) throw new UsageError(`--${dashed(stray)} is for ${mode}, and not for ${chosen}`);
  }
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
  const files = [
    ...flags.filename,
    ...flags.crd,
    ...flags.statusFile,
    flags.desiredFile,
    flags.observedFile,
  ];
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
  if (!rule) throw new UsageError('give --check, --edit, or the --operation to run');
  if (flags.diff && !['Retain', 'ReviseReplica', 'AggregateStatus'].includes(rule.operation)) {
    throw new UsageError(`--diff does not go with ${rule.operation}, which changes no object`);
  }
  const desired = objectSource('desired', flags.desiredFile, flags.desired);
  if (flags.cluster !== undefined && !flags.observed) {
    throw new UsageError('--cluster names the member that --observed TYPE/NAME is read from');
  }
  const copy = flags.observed && { ...flags.observed, cluster: flags.cluster };
  const observed = objectSource('observed', flags.observedFile, copy);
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
