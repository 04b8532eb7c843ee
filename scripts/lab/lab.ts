// What can be done with a lab once it has been brought up.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Api } from './api.ts';
import { adminEndpoint } from './credentials.ts';
import { LabError, messageOf } from './errors.ts';
import { nodeOf } from './manifests.ts';
import { hasOnlyLoopback, NEEDS_OWN_NETWORK } from './network.ts';
import { portsFrom } from './ports.ts';
import { Processes } from './processes.ts';
import { readSettings, type Component, type Settings } from './state.ts';
import { Switches } from './switches.ts';

const START_TIMEOUT_MS = 180_000;

export class Lab {
  readonly directory: string;
  /** Its contexts are `karmada`, which is the current one, and each member's name. */
  readonly kubeconfig: string;
  readonly settings: Settings;
  readonly switches: Switches;
  private readonly processes: Processes;
  private readonly apis = new Map<string, Api>();

  constructor(directory: string) {
    this.directory = path.resolve(directory);
    this.kubeconfig = path.join(this.directory, 'kubeconfig');
    this.settings = readSettings(this.directory);
    this.switches = new Switches(this.directory);
    this.processes = new Processes(this.directory);
  }

  get members(): string[] {
    return this.settings.members;
  }

  /** An administrator's client for the control plane, or for a member. */
  api(context = 'karmada'): Api {
    const known = this.apis.get(context);
    if (known) return known;
    const ports = portsFrom(this.settings.firstPort);
    const port = context === 'karmada' ? ports.apiServer : ports.member(this.indexOf(context));
    const api = new Api(adminEndpoint(this.directory, port));
    this.apis.set(context, api);
    return api;
  }

  status(): { name: string; isRunning: boolean }[] {
    return this.settings.components.map(({ name }) => ({
      name,
      isRunning: this.processes.isRunning(name),
    }));
  }

  /** Returns at once, before the component is ready. */
  launch(name: string): void {
    const component = this.component(name);
    if (component.listensEverywhere && !hasOnlyLoopback()) throw new LabError(NEEDS_OWN_NETWORK);
    this.processes.start(component);
  }

  /** If the component is a kube-apiserver, this waits until it is ready. */
  async start(name: string): Promise<void> {
    this.launch(name);
    if (name !== 'apiserver' && !this.members.includes(name)) return;
    const api = this.api(name === 'apiserver' ? 'karmada' : name);
    await this.waitFor(name, [name], () => api.get('/readyz'));
  }

  async stop(name: string): Promise<void> {
    await this.processes.stop(this.component(name).name);
  }

  /** Freezes a component: its connections stay open, and nothing answers on them. */
  pause(name: string): void {
    this.processes.signal(this.component(name).name, 'SIGSTOP');
  }

  resume(name: string): void {
    this.processes.signal(this.component(name).name, 'SIGCONT');
  }

  async down(): Promise<void> {
    // Nothing is kept for the next `up`, so nothing needs to stop in order.
    this.kill();
    await Promise.all(this.settings.components.map(({ name }) => this.stop(name)));
  }

  kill(): void {
    for (const { name } of this.settings.components) this.processes.signal(name, 'SIGKILL');
  }

  /** Polls until `check` gives a truthy value. It gives up as soon as a needed component exits. */
  async waitFor(what: string, needed: string[], check: () => Promise<unknown>): Promise<void> {
    const deadline = Date.now() + START_TIMEOUT_MS;
    let cause = '';
    while (Date.now() < deadline) {
      const exited = needed.find((name) => !this.processes.isRunning(name));
      if (exited) throw new LabError(`${exited} exited; see ${this.processes.logOf(exited)}`);
      try {
        if (await check()) return;
      } catch (error) {
        cause = ` (${messageOf(error)})`;
      }
      await sleep(250);
    }
    const logs = path.join(this.directory, 'log');
    throw new LabError(`timed out waiting for ${what}${cause}; see ${logs}`);
  }

  /** Makes a workload's pods in a member unready, including those that start later. */
  break(member: string, workload: string): void {
    this.switches.set(`broken-${this.member(member)}`, workload);
  }

  fix(member: string, workload: string): void {
    this.switches.clear(`broken-${this.member(member)}`, workload);
  }

  /** Lets a Job's pods in a member succeed, including those that start later. */
  complete(member: string, job: string): void {
    this.switches.set(`complete-${this.member(member)}`, job);
  }

  /** Sets the CPU that a workload's ready pods use between them, in all members. */
  load(workload: string, millicores: number): void {
    this.switches.set('load', workload, String(millicores));
  }

  async capacity(member: string, cores: number): Promise<void> {
    const cpu = String(cores);
    const status = { capacity: { cpu }, allocatable: { cpu } };
    await this.api(this.member(member)).patch(`/api/v1/nodes/${nodeOf(member)}/status`, { status });
  }

  private indexOf(member: string): number {
    return this.members.indexOf(this.member(member));
  }

  private member(name: string): string {
    if (this.members.includes(name)) return name;
    throw new LabError(`there is no member "${name}"; there are ${this.members.join(', ')}`);
  }

  private component(name: string): Component {
    const found = this.settings.components.find((component) => component.name === name);
    if (found) return found;
    const names = this.settings.components.map((component) => component.name);
    throw new LabError(`there is no component "${name}"; there are ${names.join(', ')}`);
  }
}
