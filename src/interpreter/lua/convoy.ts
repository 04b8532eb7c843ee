// Each watchdog starts a thread, which takes longer than most scripts. This lets calls share one.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Machine } from './machine.ts';
import type { Call, LuaText, Returned, Sandbox } from './sandbox.ts';
import { ScriptError } from './script-error.ts';

/**
 * Runs the calls that are made at the same time, each in a fresh state, but all within the time
 * limit of one. If they pass it they all throw Halted, and have to be made again one by one.
 */
export class Convoy {
  private readonly sandbox: Sandbox;
  private readonly waiting: ((machine: Machine) => void)[] = [];
  private finished: Promise<void> | undefined;

  constructor(sandbox: Sandbox) {
    this.sandbox = sandbox;
  }

  async run(script: LuaText, call: Call): Promise<Returned> {
    const runOn = this.sandbox.readied(script, call);
    const outcome = new Promise<Returned | ScriptError>((resolve) => {
      this.waiting.push((machine) => resolve(runOn(machine)));
    });
    await (this.finished ??= this.runWaiting());
    const returned = await outcome;
    if (returned instanceof ScriptError) throw returned;
    return returned;
  }

  private async runWaiting(): Promise<void> {
    await nextTurn();
    const runs = this.waiting.splice(0);
    this.finished = undefined;
    await this.sandbox.withMachine((machine) =>
      machine.runTogether(() => runs.forEach((run) => run(machine))),
    );
  }
}
