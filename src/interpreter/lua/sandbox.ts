// Loads a script in isolation, calls its entry function, and reads the results.
import { Failure } from '../../base/errors.ts';
import type { Json } from '../../base/json.ts';
import { MAX_LUA_BYTES, MAX_MANIFEST_BYTES, MIB } from '../../base/limits.ts';
import { explainRuntimeError } from './hints.ts';
import { LIBRARY_FUNCTIONS } from './host-functions.ts';
import { Lines } from './lines.ts';
import { Halted, Machine, type Dialect, type HostFunctions } from './machine.ts';
import { RUNTIME } from './runtime.ts';
import { ScriptError } from './script-error.ts';
import { Unconvertible, type Stack } from './stack.ts';
import { translate } from './translate.ts';
import { loadWasm } from './wasm.ts';

export interface LuaText {
  text: string;
  /** The offsets in `text` at which a new line of its file begins. */
  fileLineStarts: readonly number[];
}

export interface Call {
  entry: string;
  /** Without arguments the script is only loaded, and must define its entry function. */
  args?: (Json | undefined)[];
  resultCount?: 1 | 2;
  print?: (text: string) => void;
  reached?: (offset: number) => void;
}

export interface Returned {
  values: Json[];
  /** Where in the script the entry function returned. */
  offset: number | undefined;
}

interface Prepared {
  entry: string;
  counts: boolean;
  lines: Lines;
  code: string;
}

/** The script loaded, and left no global function under the entry's name. */
export class MissingEntry extends ScriptError {}

/** Runs scripts, each in a state of its own. Faults in a script are thrown as ScriptError. */
export class Sandbox {
  readonly dialect: Dialect;
  private readonly kube: HostFunctions;
  private readonly prepared = new WeakMap<LuaText, Prepared>();
  private machine: Machine | undefined;

  constructor(dialect: Dialect, kube: HostFunctions) {
    this.dialect = dialect;
    this.kube = kube;
  }

  async run(script: LuaText, call: Call): Promise<Returned> {
    const runOn = this.readied(script, call);
    const returned = await this.withMachine(runOn).catch((error: unknown) => {
      throw error instanceof Halted ? halted(error, this.prepare(script, call).lines) : error;
    });
    if (returned instanceof ScriptError) throw returned;
    return returned;
  }

  /** Translates the script, which takes none of its time, and gives the function that runs it. */
  readied(script: LuaText, call: Call): (machine: Machine) => Returned | ScriptError {
    const prepared = this.prepare(script, call);
    return (machine) => this.runOn(machine, script, prepared, call);
  }

  /** Whatever `work` throws may have left the machine broken, and the next work gets a new one. */
  async withMachine<T>(work: (machine: Machine) => T): Promise<T> {
    this.machine ??= new Machine(await loadWasm(), this.dialect);
    try {
      return work(this.machine);
    } catch (error) {
      this.machine = undefined;
      throw error;
    }
  }

  private runOn(machine: Machine, { text }: LuaText, { code, lines }: Prepared, call: Call) {
    const output = new Output();
    const functions: HostFunctions = {
      ...LIBRARY_FUNCTIONS,
      ...this.kube,
      module: (name) => [RUNTIME[name as keyof typeof RUNTIME]],
      entry: () => [call.entry, call.args !== undefined],
      arguments: () => call.args ?? [],
      print: (printed) => output.add(printed as string),
      reached: (offset) => {
        call.reached?.(Number(offset));
        return [];
      },
      runningLine: () => [machine.runningLine()],
      scriptLine: (depth) => {
        const line = machine.runningLine(Number(depth));
        return [line && lines.scriptLine(line)];
      },
    };
    try {
      return machine.run(code, functions, (stack) => this.collect(stack, call, lines, text));
    } catch (error) {
      if (error instanceof ScriptError) return error;
      throw error;
    } finally {
      if (output.text !== '') call.print?.(output.text);
    }
  }

  private prepare(script: LuaText, { entry, reached }: Call): Prepared {
    const counts = reached !== undefined;
    const known = this.prepared.get(script);
    if (known?.entry === entry && known.counts === counts) return known;
    const isTranslated = this.dialect === 'karmada';
    const lines = new Lines(script.text, isTranslated ? script.fileLineStarts : []);
    const code = isTranslated ? translate(script.text, lines, entry, counts) : script.text;
    const prepared = { entry, counts, lines, code };
    this.prepared.set(script, prepared);
    return prepared;
  }

  /** Reads what boot.lua returns: an outcome, a line, and up to two values. */
  private collect(stack: Stack, call: Call, lines: Lines, text: string): Returned {
    const outcome = stack.read(1);
    const line = stack.read(2);
    const offset = typeof line === 'number' ? lines.offsetOf(line) : undefined;
    try {
      const values = [3, 4].slice(0, call.resultCount ?? 1).map((index) => stack.read(index));
      if (outcome === 'returned') return { values, offset };
      const detail = values[0] as string;
      if (outcome === 'no entry') throw new MissingEntry(detail);
      throw outcome === 'syntax' ? syntaxError(detail, lines) : this.raised(detail, offset, text);
    } catch (error) {
      if (!(error instanceof Unconvertible)) throw error;
      throw new ScriptError(`${call.entry} returned ${error.message}`, offset, error.hint);
    }
  }

  private raised(raw: string, offset: number | undefined, text: string): ScriptError {
    if (raw === 'not enough memory') {
      return new ScriptError(`the script needs over ${MAX_LUA_BYTES / MIB} MiB of memory`, offset);
    }
    const message = raw.replace(/^(<string>|[a-z]+):\d+: /, '');
    const advice = this.dialect === 'karmada' ? explainRuntimeError(message, text) : {};
    return new ScriptError(advice.message ?? message, offset, advice.hint);
  }
}

function syntaxError(raw: string, lines: Lines): ScriptError {
  const [, line, message = raw] = /^<string>:(\d+): ([^]*)$/.exec(raw) ?? [];
  const offset = line === undefined ? undefined : lines.offsetOf(Number(line));
  return new ScriptError(`syntax error: ${message.replace(/ \(to close .*?\)/, '')}`, offset);
}

function halted({ exhausted, line }: Halted, lines: Lines): ScriptError {
  if (exhausted === 'stack') return new ScriptError('stack overflow');
  const offset = line === undefined ? undefined : lines.offsetOf(line);
  const hint = "that is Karmada's limit too; look for a loop that never ends, or does too much";
  return new ScriptError('the script ran for more than one second', offset, hint);
}

/** What a script prints is held until it ends, so that the watchdog never cuts into a write. */
class Output {
  text = '';

  add(printed: string): [] {
    if (this.text.length + printed.length > MAX_MANIFEST_BYTES) {
      throw new Failure(`the script printed over ${MAX_MANIFEST_BYTES / MIB} MiB`);
    }
    this.text += printed;
    return [];
  }
}
