// Calls a rule's script in the sandbox, and explains its errors.
import type { Warn } from '../base/errors.ts';
import type { Json } from '../base/json.ts';
import { nearest } from '../base/text.ts';
import { Mismatch } from './decode.ts';
import { KUBE_MODULE } from './kube-module/index.ts';
import type { Dialect } from './lua/machine.ts';
import { MissingEntry, Sandbox, type Call } from './lua/sandbox.ts';
import { ScriptError } from './lua/script-error.ts';
import { RULES, type Rule } from './rules.ts';
import type { Script } from './script.ts';

/** The script returned something that Karmada cannot use. The message follows "X returned". */
export class WrongResult extends Error {
  readonly hint: string | undefined;

  constructor(message: string, hint?: string) {
    super(message);
    this.hint = hint;
  }
}

interface Listeners {
  print?: Call['print'];
  warn?: Warn;
  /** Called for each statement that runs, once in each call of the script. */
  reached?: (script: Script, offset: number) => void;
}

const FUNCTION_NAME = /(\blocal\s+)?(?:function\s+(\w+)\s*\(|\b(\w+)\s*=\s*function\b)/g;

/** Runs rules' scripts, and reports each fault as a Failure at its line of the user's file. */
export class Runner {
  private readonly sandbox: Pick<Sandbox, 'run'>;
  private readonly listeners: Listeners;

  /** Given a dialect, it has a sandbox of its own. */
  constructor(sandbox: Dialect | Pick<Sandbox, 'run'>, listeners: Listeners = {}) {
    this.sandbox = typeof sandbox === 'string' ? new Sandbox(sandbox, KUBE_MODULE) : sandbox;
    this.listeners = listeners;
  }

  /** Loads a script, and makes sure that it defines the rule's function. */
  async load(script: Script, rule: Rule): Promise<void> {
    await this.run(script, { entry: rule.entry });
  }

  async call<T>(script: Script, rule: Rule, args: Call['args'], convert: (values: Json[]) => T) {
    const resultCount = rule.operation === 'InterpretReplica' ? 2 : 1;
    const { print, reached } = this.listeners;
    const call = {
      entry: rule.entry,
      args,
      resultCount,
      print,
      reached: reached?.bind(null, script),
    } as const;
    const { values, offset } = await this.run(script, call);
    try {
      return convert(values);
    } catch (error) {
      if (!(error instanceof WrongResult || error instanceof Mismatch)) throw error;
      const message = `${rule.entry} returned ${error.message}`;
      throw script.failure({ message, offset, hint: error.hint });
    }
  }

  private async run(script: Script, call: Call) {
    try {
      const returned = await this.sandbox.run(script, call);
      const folding = script.foldingProblem();
      if (folding) this.listeners.warn?.(`${script.source.name}: ${folding}`);
      return returned;
    } catch (error) {
      if (error instanceof MissingEntry) throw script.failure(missingEntry(script, call.entry));
      throw error instanceof ScriptError ? script.failure(error) : error;
    }
  }
}

function missingEntry({ text }: Script, entry: string): ScriptError {
  const declared = Array.from(text.matchAll(FUNCTION_NAME), (match) => ({
    name: match[2] ?? match[3] ?? '',
    isLocal: match[1] !== undefined,
    offset: match.index,
  }));
  const local = declared.find(({ name, isLocal }) => name === entry && isLocal);
  if (local) {
    const message = `${entry} is local, so Karmada cannot call it`;
    return new ScriptError(message, local.offset, 'remove the word `local`');
  }
  const others = declared.filter(({ name }) => name !== entry);
  const closeName = nearest(
    entry,
    others.map(({ name }) => name),
  );
  const isRuleName = (name: string) =>
    RULES.some((rule) => Object.values<string>(rule).includes(name));
  const meant =
    others.find(({ name }) => name === closeName) ??
    others.find(({ name }) => isRuleName(name)) ??
    others.findLast(({ isLocal }) => !isLocal);
  const hint = meant && `Karmada calls it by that name; is ${meant.name} the one that you meant?`;
  return new ScriptError(`the script defines no function ${entry}`, meant?.offset, hint);
}
