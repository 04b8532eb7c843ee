// A control plane and its members in memory, a second at a time.
import { LONG_AGO } from '../../support/objects.js';
import { Karmada } from './karmada.js';
import { Member, SECOND } from './member.js';
import { Server } from './server.js';
import { Witness } from './witness.js';
import { objectsFor } from './workloads.js';

export const MEMBERS = ['a', 'b', 'c'];

const PASSES = [
  'probeMembers',
  'beginScheduling',
  'finishScheduling',
  'expireTasks',
  'syncDependencies',
  'syncWorks',
  'dispatch',
  'collectStatus',
];

export class World {
  now = Date.parse(LONG_AGO) + 60 * SECOND;
  /** Generators, each of which takes a turn every second. */
  processes = new Set();
  history = [];
  /** The policy's, by workload. */
  suspensions = new Map();
  /** By pass, until when it does not run. */
  stalls = new Map();
  overdue = new Set();

  constructor(workloads, random) {
    const { bindings, templates } = objectsFor(workloads);
    Object.assign(this, { random, templates, server: new Server(bindings) });
    this.witness = new Witness(this);
    const member = (name) => {
      const startup = random.between(1, 6) * SECOND;
      const lag = random.pick([0, 0, 1, 3]) * SECOND;
      return [name, new Member(name, { startup, lag }, this.witness)];
    };
    this.members = new Map(MEMBERS.map(member));
    for (const name of ['a', 'b']) this.members.get(name).addClaim('local');
    this.karmada = new Karmada(this);
    this.startedAt = this.now;
    this.run(20);
  }

  get workloads() {
    return this.server.all().filter(({ spec }) => spec.placement);
  }

  bindingOf(name) {
    return this.server.all().find(({ spec }) => spec.resource.name === name);
  }

  log(line) {
    this.history.push(`${(this.now - this.startedAt) / SECOND}s ${line}`);
  }

  /** Everyone acts in any order. A pass of Karmada's may be put off, though not twice running. */
  tick() {
    this.now += SECOND;
    for (const member of this.members.values()) member.run(this.now);
    this.witness.look();
    for (const actor of this.random.shuffled([...PASSES, ...this.processes])) {
      if (typeof actor !== 'string') {
        if (this.processes.has(actor) && actor.next().done) this.processes.delete(actor);
      } else if (this.now < this.stalls.get(actor)) continue;
      else if (this.overdue.delete(actor) || this.random.chance(0.8)) this.karmada[actor]();
      else this.overdue.add(actor);
    }
  }

  run(seconds) {
    for (let second = 0; second < seconds; second += 1) this.tick();
  }

  /** Any edit of a template makes Karmada copy the policy's suspension over the binding's. */
  editTemplate(name, spec = {}) {
    const binding = this.bindingOf(name);
    this.witness.templateEdited(binding, spec);
    this.server.patch(binding, { spec: { suspension: null } });
    this.server.patch(binding, { spec: { ...spec, suspension: this.suspensions.get(name) } });
  }
}
