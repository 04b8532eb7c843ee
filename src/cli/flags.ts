// The kinds of flag, and how each converts and checks its values.
import { Failure } from '../base/errors.ts';
import { parseDuration } from '../kube/duration.ts';

/** What a shell offers for a flag's value or a command's argument. */
export type Completion =
  | 'files'
  | 'contexts'
  | 'namespaces'
  | 'clusters'
  | 'workloads'
  | 'autoscalers'
  | 'customizations'
  | readonly string[];

export interface FlagText {
  describe: string;
  short?: string;
  /** Other long names. */
  aliases?: string[];
  /** Stands for the value in help, as in `--timeout DURATION`. */
  placeholder?: string;
  /** Without it, a shell offers the flag's choices, if it has any. */
  completes?: Completion;
  /** Accepted, but left out of help. */
  hidden?: boolean;
  /** Help lists it under "Options for GROUP". */
  group?: string;
  /** The environment variable that gives its value when the flag is absent. */
  variable?: string;
}

export interface Flag<T> extends FlagText {
  /** The value of the flag when it stands alone. Such a flag never takes the next word. */
  bare?: string;
  /** The default, as a user would write it. */
  fallback?: string;
  choices?: readonly string[];
  /** Converts every occurrence on the command line, or throws a Failure. */
  parse(given: string[]): T;
}

/** Keys are camel case here, and dashed on the command line. */
export type Flags = Record<string, Flag<unknown>>;

export type Values<F extends Flags> = { readonly [K in keyof F]: ReturnType<F[K]['parse']> };

export function dashed(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

export interface NamedFlag {
  key: string;
  /** The key, dashed. */
  name: string;
  flag: Flag<unknown>;
}

/** Every way to write a flag, dashes included. */
export function spellings(flags: Flags): Map<string, NamedFlag> {
  const found = new Map<string, NamedFlag>();
  for (const [key, declared] of Object.entries(flags)) {
    const named = { key, name: dashed(key), flag: declared };
    for (const long of [named.name, ...(declared.aliases ?? [])]) found.set(`--${long}`, named);
    if (declared.short) found.set(`-${declared.short}`, named);
  }
  return found;
}

export function grouped<F extends Flags>(group: string, flags: F): F {
  return Object.fromEntries(
    Object.entries(flags).map(([key, each]) => [key, { ...each, group }]),
  ) as F;
}

function single<T>(text: Omit<Flag<T>, 'parse'>, convert: (value: string) => T) {
  const parse = (given: string[]): T | undefined => {
    const [value, other] = new Set(given);
    if (other !== undefined) throw new Failure(`it is given twice, as "${value}" and "${other}"`);
    return value === undefined ? undefined : convert(value);
  };
  return { ...text, parse };
}

function withDefault<T>(fallback: string, base: Flag<T | undefined>): Flag<T> {
  const parse = (given: string[]) => base.parse(given.length > 0 ? given : [fallback]) as T;
  return { ...base, fallback, parse };
}

function toBoolean(value: string): boolean {
  if (/^(1|t|true)$/i.test(value)) return true;
  if (/^(0|f|false)$/i.test(value)) return false;
  throw new Failure(`"${value}" is neither true nor false`);
}

function toInteger(value: string, least: number): number {
  if (!/^[-+]?\d+$/.test(value)) throw new Failure(`"${value}" is not a whole number`);
  if (Number(value) < least) throw new Failure(`${value} is less than ${least}`);
  if (Number(value) >= 2 ** 31) throw new Failure(`${value} is too large`);
  return Number(value);
}

function toChoice<const T extends string>(value: string, choices: readonly T[]): T {
  const choice = choices.find((each) => each.toLowerCase() === value.toLowerCase());
  if (choice === undefined) throw new Failure(`"${value}" is not one of ${choices.join(', ')}`);
  return choice;
}

/** An unset shell variable must not quietly mean the default. */
function toText(value: string): string {
  if (value === '') throw new Failure('it is empty');
  return value;
}

/** Undefined when it is not given, for a flag whose default lies elsewhere. */
const optionalBoolean = (text: FlagText) => single({ ...text, bare: 'true' }, toBoolean);

export const flag = {
  withDefault,
  custom: single,
  boolean: (text: FlagText, fallback = false) =>
    withDefault(String(fallback), optionalBoolean(text)),
  optionalBoolean,
  string: (text: FlagText) => single(text, toText),
  integer: (text: FlagText, least = 0) =>
    single({ placeholder: 'N', ...text }, (value) => toInteger(value, least)),
  /** In milliseconds. */
  duration: (text: FlagText) => single({ placeholder: 'DURATION', ...text }, parseDuration),
  choice: <const T extends string>(text: FlagText, choices: readonly T[]) =>
    single({ placeholder: choices.join('|'), ...text, choices }, (value) =>
      toChoice(value, choices),
    ),
  repeated: (text: FlagText): Flag<string[]> => ({ ...text, parse: (given) => given.map(toText) }),
  /** Repeatable, and comma-separated too, except within the braces of a glob. */
  list: (text: FlagText): Flag<string[]> => ({
    ...text,
    parse: (given) => given.flatMap((value) => value.split(/,(?![^{]*\})/)).map(toText),
  }),
};
