// What one process of ours reads from the world, and how it writes to it.
import { ServerClock } from '../../../src/kube/api/server-clock.ts';
import { observationOf } from '../../../src/moves/observation.ts';
import { Dependencies } from '../../../src/propagation/dependencies.ts';
import { LONG_AGO } from '../../support/objects.js';
import { Violation } from './witness.js';

/** Far more than any scenario needs. */
const MOST_WRITES = 300;

export class Client {
  writes = 0;

  /** `skew` is how far its own clock is from the server's. `tamper` may alter a write, or drop it. */
  constructor(world, name, { skew = 0, tamper = (write) => write }) {
    Object.assign(this, { world, name, tamper });
    this.clock = new ServerClock({
      now: () => world.now + skew,
      monotonic: () => world.now + skew,
    });
  }

  observe(binding, worksNeeded = () => []) {
    const { server, karmada, now } = this.world;
    this.clock.observe(new Date(now).toUTCString());
    const current = server.get(binding);
    const index = new Dependencies(server.all());
    const observation = observationOf(current, index, karmada.clusterState, this.clock.now());
    return this.withWorks(observation, worksNeeded(current));
  }

  withWorks(observation, clusters) {
    const works = new Map(observation.works);
    for (const cluster of clusters) {
      const work = this.world.karmada.worksOf(observation.binding).get(cluster);
      works.delete(cluster);
      if (!work) continue;
      works.set(cluster, {
        metadata: { deletionTimestamp: work.isTerminating ? LONG_AGO : undefined },
        spec: { workload: { manifests: [work.manifest] } },
      });
    }
    return { ...observation, works };
  }

  /** Only a member that answers lists its claims. */
  withDetails(observation, clusters) {
    const { members, templates, server } = this.world;
    const { name, kind } = observation.binding.spec.resource;
    const claimsIn = (member) => Array.from(member.claims.keys(), (each) => ({ name: each }));
    const answering = clusters.map((each) => members.get(each)).filter(({ isAlive }) => isAlive);
    const details = {
      template: templates.get(name),
      claimBindings: server.all().filter(({ spec }) => spec.resource.name === 'shared'),
      memberClaims: new Map(answering.map((member) => [member.name, claimsIn(member)])),
      hasHealthRule: kind !== 'Job',
    };
    return { ...this.withWorks(observation, clusters), details };
  }

  /** False on a conflict. */
  send(intended) {
    const { server, witness } = this.world;
    const write = this.tamper(intended);
    const { target, changes, summary, event, dips } = write;
    if (server.get(target) !== target) {
      witness.reached.add('conflict');
      return false;
    }
    this.world.log(`${this.name}, ${target.metadata.name}: ${summary}`);
    server.patch(target, changes);
    this.writes += 1;
    if (this.writes > MOST_WRITES) throw new Violation(`loop: ${this.name} writes without end`);
    if (event) witness.reached.add(event.reason);
    if (!target.spec.placement) return true;
    const written = server.get(target);
    if (changes.spec) witness.wrote(target, written, write);
    if (dips || isAnnouncedDip(written, event)) witness.excuseDip(written);
    return true;
  }
}

/** What must never run twice cannot start first. */
function isAnnouncedDip({ spec }, event) {
  const isDirect = spec.failover.application.purgeMode === 'Directly';
  if (event?.reason === 'Restoring') return isDirect || spec.resource.kind === 'Job';
  return isDirect && (event?.reason === 'Evicted' || event?.reason === 'QuarantineLifted');
}
