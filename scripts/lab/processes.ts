// Starts and stops a lab's components, which may outlive the command that started them.
import { spawn } from 'node:child_process';
import { closeSync, existsSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LabError } from './errors.ts';
import type { Component } from './state.ts';

/** An API server that has open watches takes a minute to stop by itself. */
const TERMINATION_MS = 2000;

/** Tells a process from any other that has had its pid. Undefined once it has exited. */
function identityOf(pid: number): string | undefined {
  let stat: string;
  try {
    stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  } catch {
    return undefined;
  }
  // These follow the program's name, which may itself hold spaces and parentheses.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const state = fields[0];
  const startTime = fields[19];
  if (state === 'Z') return undefined;
  const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
  return `${boot}/${startTime}`;
}

export class Processes {
  private readonly directory: string;

  constructor(directory: string) {
    this.directory = directory;
  }

  logOf(name: string): string {
    return path.join(this.directory, 'log', `${name}.log`);
  }

  isRunning(name: string): boolean {
    return this.pidOf(name) !== undefined;
  }

  start({ name, program, args }: Component): void {
    if (this.isRunning(name)) return;
    const log = openSync(this.logOf(name), 'a');
    const child = spawn(program, args, {
      cwd: this.directory,
      detached: true,
      stdio: ['ignore', log, log],
    });
    closeSync(log);
    // A failure to start also shows as a missing pid.
    child.on('error', () => {}).unref();
    if (child.pid === undefined) throw new LabError(`cannot start ${name} from ${program}`);
    const record = { pid: child.pid, identity: identityOf(child.pid) };
    writeFileSync(this.recordOf(name), JSON.stringify(record));
  }

  async stop(name: string): Promise<void> {
    const deadline = Date.now() + TERMINATION_MS;
    this.signal(name, 'SIGTERM');
    while (this.isRunning(name)) {
      if (Date.now() > deadline) this.signal(name, 'SIGKILL');
      await sleep(50);
    }
    rmSync(this.recordOf(name), { force: true });
  }

  signal(name: string, signal: NodeJS.Signals): void {
    const pid = this.pidOf(name);
    if (pid === undefined) return;
    try {
      process.kill(pid, signal);
    } catch (error) {
      if (this.isRunning(name)) throw error;
    }
  }

  private recordOf(name: string): string {
    return path.join(this.directory, 'pid', `${name}.json`);
  }

  /** The recorded pid, but only while it belongs to the process that was started. */
  private pidOf(name: string): number | undefined {
    if (!existsSync(this.recordOf(name))) return undefined;
    const text = readFileSync(this.recordOf(name), 'utf8');
    const { pid, identity } = JSON.parse(text) as { pid: number; identity?: string };
    return identity !== undefined && identityOf(pid) === identity ? pid : undefined;
  }
}
