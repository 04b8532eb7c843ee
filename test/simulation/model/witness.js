// Judges the four rules by what happens in the members. A binding tells it only what was asked for.
//
// It excuses what nobody could have known, or prevented:
// - Whatever changed in a member, or in a policy's suspension, within the last LAG.
// - What a pod wrote to a claim, if it was ready for less than LAG.
// - The dip of a move that says it dips: a plain rebalance or restore, or a Directly eviction.
// - Replicas that stop because the user scales, or edits the template and so clears a hold.
import { sumOf } from '../../../src/base/collections.ts';
import { predict } from '../../../src/scheduler/predict.ts';
import { sharesOf } from '../../support/objects.js';
import { isKeptOn, isSuspended } from './karmada.js';
import { mountedBy, SECOND } from './member.js';

/** A report takes up to 3 s, and 2 s to be taken and collected. A write then takes up to 6 s to bite. */
const LAG = 12 * SECOND;

export class Violation extends Error {}

const nameOf = ({ spec }) => spec.resource.name;
const isDuplicated = ({ spec }) => !spec.placement.replicaScheduling;
const taskOn = ({ spec }, member) =>
  spec.gracefulEvictionTasks?.find(({ fromCluster }) => fromCluster === member);

export class Witness {
  /** By workload, for each member: the replicas that served before the move, and have not failed. */
  owed = new Map();
  /** By workload and member, when what decides whether it can serve there last changed. */
  changes = new Map();
  /** Likewise, when it last had fewer ready replicas than its share. */
  lastShort = new Map();
  /** The interesting states that were reached. */
  reached = new Set();

  constructor(world) {
    this.world = world;
  }

  fail(rule, message) {
    throw new Violation(`${rule}: ${message}`);
  }

  changed(name, member) {
    this.changes.set(`${name} ${member}`, this.world.now);
  }

  isKnown(name, member) {
    return !(this.world.now - this.changes.get(`${name} ${member}`) <= LAG);
  }

  /** A copy serves only while its Work is applied. */
  serving(binding, member) {
    const work = this.world.karmada.worksOf(binding).get(member.name);
    return work?.error ? 0 : member.ready(nameOf(binding));
  }

  /** Called every second. What is owed is counted afresh whenever no move is under way. */
  look() {
    const members = [...this.world.members.values()];
    for (const binding of this.world.workloads) {
      const name = nameOf(binding);
      const shares = sharesOf(binding.spec.clusters);
      const hasItsShare = (member) =>
        !member.isAlive || member.copies.get(name)?.pods.length === shares[member.name];
      const isAtRest =
        binding.status.schedulerObservedGeneration === binding.metadata.generation &&
        members.every(hasItsShare);
      for (const member of members) {
        const isShort = this.serving(binding, member) < shares[member.name];
        if (isShort) this.lastShort.set(`${name} ${member.name}`, this.world.now);
      }
      const before = this.owed.get(name) ?? {};
      const owed = members.map((member) => {
        const limit = isAtRest ? Infinity : (before[member.name] ?? 0);
        return [member.name, Math.min(this.serving(binding, member), limit)];
      });
      this.owed.set(name, Object.fromEntries(owed));
    }
  }

  excuseDip(binding) {
    this.owed.delete(nameOf(binding));
    for (const member of this.world.members.keys()) this.changed(nameOf(binding), member);
  }

  templateEdited(binding, { replicas }) {
    const held = binding.spec.requiredBy?.length > 0;
    if (held) this.reached.add('hold cleared');
    if (held || replicas) this.excuseDip(binding);
  }

  /** Rule 2. For Duplicated, one other copy is enough. */
  checkServing(binding, members, when) {
    const name = nameOf(binding);
    if (![...this.world.members.keys()].every((member) => this.isKnown(name, member))) return;
    const total = (counts) =>
      isDuplicated(binding) ? Math.max(0, ...counts) : sumOf(counts, Number);
    const owed = Math.min(total(Object.values(this.owed.get(name) ?? {})), binding.spec.replicas);
    const ready = total(members.map((member) => member.ready(name)));
    this.reached.add('rule 2 judged');
    if (ready < owed) this.fail('rule 2', `${name} has ${ready} ready, and had ${owed}, ${when}`);
  }

  stopped(member, name) {
    const members = [...this.world.members.values()];
    this.world.log(`${member.name} stops replicas of ${name}`);
    this.checkServing(this.world.bindingOf(name), members, `once ${member.name} stopped some`);
  }

  /** Only an eviction answers for the old copies that evictions still keep. */
  succeeded(binding, verb) {
    const tasks = binding.spec.gracefulEvictionTasks ?? [];
    if (verb !== 'evict' && tasks.some(({ purgeMode }) => purgeMode !== 'Directly')) return;
    const members = binding.spec.clusters.map(({ name }) => this.world.members.get(name));
    this.checkServing(binding, members, 'where it is placed, though the command succeeded');
  }

  lostConfig(member, config) {
    const name = config.replace('-settings', '');
    const binding = this.world.bindingOf(name);
    if (isKeptOn(binding, member.name) && member.ready(name) > 0) {
      this.fail('rule 2', `the copy of ${name} on ${member.name} lost its ConfigMap`);
    }
  }

  /** Rule 3. No run gives --delete-data. */
  lostClaim(member, name, { usedFor }) {
    if (usedFor >= LAG) this.fail('rule 3', `the claim ${name} was deleted from ${member.name}`);
  }

  obstacleIn(member, binding, isNew) {
    const name = nameOf(binding);
    const template = this.world.templates.get(name);
    const work = this.world.karmada.worksOf(binding).get(member.name);
    const hasFailedFor = (since) => this.world.now - since > LAG;
    if (!this.isKnown(name, member.name)) return undefined;
    if (!member.isAlive) return 'is dead';
    if (taskOn(binding, member.name) && this.serving(binding, member) > 0) return undefined;
    if (isSuspended(this.world.suspensions.get(name), member.name)) return 'is suspended';
    if (isNew && mountedBy(template).includes('local') && !member.claims.has('local')) {
      return 'lacks its claim';
    }
    if (!work || work.isTerminating || !hasFailedFor(work.sentAt)) return undefined;
    if (work.error) return 'refuses it';
    return member.crashes.has(name) && template.kind !== 'Job' ? 'runs it unhealthy' : undefined;
  }

  /** Rules 1 and 4, for a write that sends replicas somewhere. Going back to held ones sends none. */
  wrote(before, after, { event, summary }) {
    const { karmada, members, now } = this.world;
    const name = nameOf(before);
    const [from, to] = [before, after].map((each) =>
      sharesOf(predict(each, karmada.clusterState).after),
    );
    const gaining = Object.keys(to).filter((member) => to[member] > (from[member] ?? 0));
    const losing = Object.keys(from).filter((member) => from[member] > (to[member] ?? 0));
    if (gaining.length === 0 || ['MoveReverted', 'EvictionRepaired'].includes(event?.reason)) {
      return;
    }

    // In an incident, nothing that serves is taken away.
    const leaving = losing.filter((member) => event?.reason !== 'Evicted' || taskOn(after, member));
    const wasServing = (member) =>
      this.isKnown(name, member) &&
      this.serving(before, members.get(member)) >= from[member] &&
      !(now - this.lastShort.get(`${name} ${member}`) <= LAG);
    const mayBeIncident = ['Evicted', 'EvictionUndone', 'QuarantineLifted'].includes(event?.reason);
    const isIncident = mayBeIncident && !leaving.some(wasServing);
    if (isIncident) this.reached.add('incident');
    for (const member of isIncident ? [] : gaining) {
      const obstacle = this.obstacleIn(members.get(member), before, !(member in from));
      if (obstacle) this.fail('rule 1', `${summary} sends ${name} to ${member}, which ${obstacle}`);
    }

    const hasEnded = (member) =>
      now - members.get(member).copies.get(name)?.endedAt > LAG && this.isKnown(name, member);
    const starts = gaining.some(
      (member) => !members.get(member).copies.has(name) || member in from,
    );
    const ended = losing.find((member) => hasEnded(member) && members.get(member).isAlive);
    if (ended && starts) this.fail('rule 4', `${summary} repeats what ${name} did on ${ended}`);
  }
}
