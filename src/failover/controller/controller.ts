// The failover controller: watches bindings, and carries out what decide.ts says of each.
import { Failure } from '../../base/errors.ts';
import type { Runtime } from '../../controller/runtime.ts';
import { withAnnotations } from '../../karmada/api/binding-edits.ts';
import { isPlacedOn, keyOf, resourceOf, taskFor, type Binding } from '../../karmada/api/binding.ts';
import { isReady, type Cluster } from '../../karmada/api/cluster.ts';
import { ownersOf, pinsOn } from '../../karmada/api/pins.ts';
import { BindingCache } from '../../karmada/fleet/binding-cache.ts';
import type { LiveFleet } from '../../karmada/fleet/live-fleet.ts';
import type { Watcher } from '../../karmada/fleet/watches.ts';
import { ApiError } from '../../kube/api/errors.ts';
import { withDetails } from '../../moves/details.ts';
import { observationOf, type Observation } from '../../moves/observation.ts';
import { withWorks } from '../../moves/observer.ts';
import type { Write } from '../../moves/step.ts';
import { watchClusterState, type ClusterState } from '../../scheduler/cluster-state.ts';
import type { SchedulerModel } from '../../scheduler/model.ts';
import { NodeCache } from '../../scheduler/nodes/read-nodes.ts';
import { evictionsOf, worksNeeded } from '../protocol/eviction.ts';
import { timerChanges } from '../protocol/timers.ts';
import { decide } from './decide.ts';
import type { DecideOptions, FailoverDecision } from './decision.ts';
import { hasFailoverSettings } from './eligibility.ts';
import { HoldFollower } from './hold-follower.ts';
import { isStuck } from './quarantines.ts';
import { RateLimit } from './rate-limit.ts';

// As long as the clusters' summaries may lag.
const NODES_LIFETIME = 10_000;

export interface FailoverOptions extends Pick<DecideOptions, 'releaseAfter' | 'restore'> {
  model: SchedulerModel;
  maxEvictions: number;
}

export class FailoverController {
  private readonly runtime: Runtime;
  private readonly fleet: LiveFleet;
  private readonly options: FailoverOptions;
  private readonly bindings: BindingCache;
  private readonly clusterState: () => ClusterState;
  private readonly nodes: NodeCache;
  private readonly holds: HoldFollower;
  private readonly unreadMembers = new Set<string>();
  private readonly steps: ReturnType<Runtime['counter']>;
  /** In a dry run, the timers that would be on each binding. */
  private readonly unwrittenTimers = new Map<string, Record<string, string | null>>();
  private limit = new RateLimit(1, []);

  constructor(runtime: Runtime, fleet: LiveFleet, options: FailoverOptions) {
    const watch: Watcher = (informer) => runtime.watch(informer);
    this.runtime = runtime;
    this.fleet = fleet;
    this.options = options;
    this.bindings = new BindingCache(watch, !runtime.options.namespace, (key) =>
      runtime.queue.add(key),
    );
    this.clusterState = watchClusterState(watch, options.model, (now, before) =>
      this.onClusterChange(now, before),
    );
    this.nodes = new NodeCache(fleet, runtime.options.signal);
    this.holds = new HoldFollower(fleet);
    this.steps = runtime.counter('failover_steps_total', 'Steps of the protocol, by reason.', [
      'reason',
    ]);
    runtime.gauge(
      'failover_quarantines',
      'Eviction tasks that we hold.',
      () => this.evictions().length,
    );
    runtime.gauge('failover_oldest_quarantine_seconds', 'The age of the oldest of them.', () => {
      const oldest = this.evictions().reduce(
        (first, { startedAt }) => Math.min(first, startedAt),
        this.fleet.serverTime(),
      );
      return Math.floor((this.fleet.serverTime() - oldest) / 1000);
    });
  }

  run(): Promise<void> {
    return this.runtime.run(() => {
      // A restart does not renew the allowance.
      const recent = this.evictions().filter(({ task }) => task.reason === 'ApplicationFailure');
      this.limit = new RateLimit(
        this.options.maxEvictions,
        recent.map(({ startedAt }) => startedAt),
      );
      return (key) => this.reconcile(key);
    });
  }

  private evictions() {
    return this.bindings.all().flatMap(evictionsOf);
  }

  /** No binding changes when a member dies, recovers or is unjoined. */
  private onClusterChange(now: Cluster | undefined, before: Cluster | undefined): void {
    if (!before || (now && isReady(now) === isReady(before))) return;
    const { name } = before.metadata;
    for (const binding of this.bindings.all()) {
      const pins = pinsOn(binding).filter(({ cluster }) => cluster === name);
      const isConcerned = isPlacedOn(binding, name) || taskFor(binding, name) || pins.length > 0;
      if (!isConcerned) continue;
      for (const key of [keyOf(binding), ...ownersOf(binding)]) this.runtime.queue.add(key);
    }
  }

  /** Nobody sees a controller's previews, so the log says, once, whose room is in doubt. */
  private async withNodes(): Promise<ClusterState> {
    const clusterState = await this.nodes.addRecent(this.clusterState(), NODES_LIFETIME);
    for (const [member, nodes] of clusterState.nodes ?? []) {
      if (!(nodes instanceof Failure)) this.unreadMembers.delete(member);
      else if (!this.unreadMembers.has(member)) {
        this.unreadMembers.add(member);
        const message = `the nodes of ${member} cannot be read, so an eviction may find no room there: ${nodes.message}`;
        this.runtime.options.log('warning', message);
      }
    }
    return clusterState;
  }

  /** Manifests and members are read only for a workload that is about to move. */
  private async decideOn(key: string, stored: Binding): Promise<FailoverDecision> {
    const { fleet, bindings: index, runtime } = this;
    const clusterState = isStuck(stored) ? await this.withNodes() : this.clusterState();
    const known = observationOf(stored, index, clusterState, fleet.serverTime());
    const timed = runtime.options.dryRun ? this.withUnwrittenTimers(key, known) : known;
    const [observation = timed] = await withWorks(fleet, [timed], worksNeeded);
    const options = () => ({ ...this.options, mayEvictAt: this.limit.nextAllowedAt });
    const decision = decide(observation, options());
    if (!decision.needsDetailsOn) return decision;

    const warn = (message: string) => runtime.options.log('warning', `${key}: ${message}`);
    const { karmadaVersion } = clusterState;
    const observer = { fleet, index, karmadaVersion, warn, signal: runtime.options.signal };
    const [detailed = observation] = await withDetails(
      [observation],
      observer,
      () => decision.needsDetailsOn,
    );
    await this.withNodes();
    // The clusters may have changed while the members were read.
    const latest = this.nodes.addLatest(this.clusterState());
    return decide({ ...detailed, clusterState: latest }, options());
  }

  private async reconcile(key: string): Promise<number | undefined> {
    const binding = this.bindings.get(key);
    if (!binding) {
      this.unwrittenTimers.delete(key);
      this.holds.forget(key);
      // What was pinned for it is no longer needed.
      for (const each of this.bindings.dependenciesOf(key)) this.runtime.queue.add(keyOf(each));
      return undefined;
    }
    const wanted = await this.decideOn(key, binding);
    const decision = this.runtime.options.dryRun ? wanted : await this.holds.amend(binding, wanted);
    if (decision.write) await this.apply(binding, decision.write, decision);
    if (decision.warning) {
      await this.runtime.recorder.recordOnce(binding, { type: 'Warning', ...decision.warning });
    }
    // The decision is in the server's time, and the queue in ours.
    return decision.until && this.fleet.clock.now() + decision.until - this.fleet.serverTime();
  }

  /** The write comes back through the watch, and brings the next step with it. */
  private async apply(
    subject: Binding,
    { target, changes, summary, event, subresource }: Write,
    { startsEviction }: FailoverDecision,
  ) {
    const { recorder, options } = this.runtime;
    if (options.dryRun) {
      await recorder.recordOnce(subject, {
        type: 'Normal',
        reason: 'DryRun',
        message: `would be ${summary}`,
      });
      return;
    }
    const giveBack = startsEviction ? this.limit.take(this.fleet.serverTime()) : undefined;
    try {
      await this.fleet.client.patch(resourceOf(target), target, changes, {
        ...this.runtime.leading(),
        subresource,
      });
    } catch (error) {
      // Without an answer, the eviction may have happened.
      if (error instanceof ApiError) giveBack?.();
      throw error;
    }
    if (!event) return;
    this.steps.inc({ reason: event.reason });
    await recorder.record(subject, { ...event, message: summary });
  }

  private withUnwrittenTimers(key: string, observation: Observation): Observation {
    const { binding: stored } = observation;
    const earlier = this.unwrittenTimers.get(key);
    const binding = withAnnotations(stored, earlier ?? {});
    const changes = timerChanges({ ...observation, binding }, hasFailoverSettings(stored));
    if (changes) this.unwrittenTimers.set(key, { ...earlier, ...changes });
    return { ...observation, binding: withAnnotations(binding, changes ?? {}) };
  }
}
