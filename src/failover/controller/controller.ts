// The failover controller: watches bindings, and carries out what decide.ts says of each.
import type { Runtime } from '../../controller/runtime.ts';
import { resourceOf, type Binding } from '../../karmada/api/binding.ts';
import type { KarmadaVersion } from '../../karmada/api/version.ts';
import { BindingCache } from '../../karmada/fleet/binding-cache.ts';
import type { LiveFleet } from '../../karmada/fleet/live-fleet.ts';
import type { Watcher } from '../../karmada/fleet/watches.ts';
import { ApiError } from '../../kube/api/errors.ts';
import type { Write } from '../../moves/step.ts';
import { watchClusterState, type ClusterState } from '../../scheduler/cluster-state.ts';
import { observe } from '../observe.ts';
import { withAnnotations } from '../protocol/edits.ts';
import { evictionsOf } from '../protocol/eviction.ts';
import { pinnedClusters, unpinNeedless } from '../protocol/pinning.ts';
import { timerChanges, TIMERS } from '../protocol/timers.ts';
import { decide } from './decide.ts';
import type { Decision } from './decision.ts';
import { isWatched } from './eligibility.ts';
import { RateLimit } from './rate-limit.ts';

export interface FailoverOptions {
  karmadaVersion: KarmadaVersion;
  maxEvictions: number;
  releaseAfter?: number;
}

export class FailoverController {
  private readonly runtime: Runtime;
  private readonly fleet: LiveFleet;
  private readonly options: FailoverOptions;
  private readonly bindings: BindingCache;
  private readonly clusterState: () => ClusterState;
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
    this.clusterState = watchClusterState(watch, options.karmadaVersion);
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

  private async reconcile(key: string): Promise<number | undefined> {
    const stored = this.bindings.get(key);
    const dependencies = this.bindings.dependenciesOf(key);
    // A malformed binding is not a deleted one, so its pins stay.
    if (this.bindings.failureOf(key)) return undefined;
    if (!stored) {
      this.unwrittenTimers.delete(key);
      await this.dropOrphanedPins(key.replace(/.*\//, ''), dependencies);
      return undefined;
    }
    const binding = this.runtime.options.dryRun ? this.withUnwrittenTimers(key, stored) : stored;
    const observation = await observe(this.fleet, binding, dependencies);
    const { releaseAfter } = this.options;
    const decision = decide(observation, {
      clusterState: this.clusterState,
      mayEvictAt: this.limit.nextAllowedAt,
      releaseAfter,
    });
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
    { target, changes, summary, event }: Write,
    { startsEviction }: Decision = {},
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
      await this.fleet.client.patch(resourceOf(target), target, changes, this.runtime.leading());
    } catch (error) {
      // Without an answer, the eviction may have happened.
      if (error instanceof ApiError) giveBack?.();
      throw error;
    }
    if (!event) return;
    this.steps.inc({ reason: event.reason });
    await recorder.record(subject, { ...event, message: summary });
  }

  private async dropOrphanedPins(owner: string, dependencies: Binding[]): Promise<void> {
    const unpinning = { binding: undefined, owner, setBefore: Infinity };
    const clusters = pinnedClusters(dependencies, owner);
    const unpin = clusters
      .map((cluster) => unpinNeedless(dependencies, { ...unpinning, cluster }))
      .find(Boolean);
    if (unpin) await this.apply(unpin.target, unpin);
  }

  private withUnwrittenTimers(key: string, stored: Binding): Binding {
    const earlier = this.unwrittenTimers.get(key);
    if (!earlier && !isWatched(stored) && TIMERS.clusters(stored).length === 0) return stored;
    const changes = timerChanges(
      withAnnotations(stored, earlier ?? {}),
      isWatched(stored),
      this.fleet.serverTime(),
    );
    const timers = { ...earlier, ...changes };
    if (changes) this.unwrittenTimers.set(key, timers);
    return withAnnotations(stored, timers);
  }
}
