// The FederatedHPA controller: it syncs each one every period, unless Karmada's autoscaler is on.
import { catchFailure, Failure, messageOf } from '../../base/errors.ts';
import type { Runtime } from '../../controller/runtime.ts';
import { AUTOSCALERS } from '../../karmada/api/resources.ts';
import { BindingCache } from '../../karmada/fleet/binding-cache.ts';
import type { LiveFleet } from '../../karmada/fleet/live-fleet.ts';
import type { Cache, Watcher } from '../../karmada/fleet/watches.ts';
import { matches, type SelectorRequirement } from '../../kube/labels.ts';
import { describeKey, type ObjectKey } from '../../kube/objects.ts';
import { watchClusterState, type ClusterState } from '../../scheduler/cluster-state.ts';
import { DEFAULT_MODEL } from '../../scheduler/model.ts';
import type { AutoscalerInput } from '../calculator/autoscaler-input.ts';
import { condition } from '../calculator/conditions.ts';
import { decide } from '../calculator/decide.ts';
import { FIXES, type Algorithm } from '../calculator/defects.ts';
import {
  firstHistory,
  historyWarnings,
  savedHistory,
  type History,
} from '../calculator/history.ts';
import { isCanary } from '../inputs/collect.ts';
import { LiveSource } from '../inputs/live-source.ts';
import { NamesakeFinder } from '../inputs/namesakes.ts';
import { bindingKeyOf, readWorkload, type Lookups } from '../inputs/read-workload.ts';
import { rivalsAmong } from '../inputs/rivals.ts';
import { autoscalerSchema, type Autoscaler } from '../schemas.ts';
import { checkAccess, isReachable } from './access.ts';
import { Canary } from './canary.ts';
import { Scaler } from './scaler.ts';
import { StandingBack, type MemberState } from './standing-back.ts';
import { mergeConditions } from './status.ts';

// With a brief one, a busy controller finds few reads to join, and so gets busier still.
const LONGEST_BATCH_WINDOW = 250;

export interface AutoscalerOptions {
  algorithm: Algorithm;
  /** Milliseconds. */
  period: number;
  selector: SelectorRequirement[];
}

export class AutoscalerController {
  private readonly runtime: Runtime;
  private readonly options: AutoscalerOptions;
  private readonly source: LiveSource;
  private readonly namesakes: NamesakeFinder;
  private readonly scaler: Scaler;
  private readonly autoscalers: Cache<Autoscaler>;
  private readonly bindings: BindingCache;
  private readonly clusterState: () => ClusterState;
  /** By UID. It is newer than the annotation, which is written only when it must be. */
  private readonly histories = new Map<string | undefined, History>();
  private readonly canary: Canary;
  /** A dry run writes nothing, and so has no need to stand back. */
  private standingBack: StandingBack | undefined;
  private rivalOf: Lookups['rival'] | undefined;

  constructor(runtime: Runtime, fleet: LiveFleet, options: AutoscalerOptions) {
    const watch: Watcher = (informer) => runtime.watch(informer);
    this.runtime = runtime;
    this.options = options;
    const batchWindow = Math.min(options.period / 10, LONGEST_BATCH_WINDOW);
    this.source = new LiveSource(fleet, runtime.signal, batchWindow);
    // Shorter than a period, so that no FederatedHPA is decided twice by one list.
    this.namesakes = new NamesakeFinder(fleet, options.period / 4);
    this.scaler = new Scaler(runtime, this.source, options.algorithm);
    const { client, lease, log } = runtime.options;
    this.canary = new Canary(client, lease, (message) => log('warning', message));
    this.bindings = new BindingCache(watch, false, () => {});
    this.clusterState = watchClusterState(watch, DEFAULT_MODEL);
    this.autoscalers = watch({
      resource: AUTOSCALERS,
      schema: autoscalerSchema,
      onChange: (key, now, before) => {
        if (!now) this.histories.delete(before?.metadata.uid);
        if (now?.metadata.generation === before?.metadata.generation) return;
        this.rivalOf = undefined;
        runtime.queue.add(key);
      },
    });
    runtime.gauge('fhpa_standing_back', "Whether Karmada's own autoscaler is on.", () =>
      Number(this.standingBack?.isActive ?? false),
    );
  }

  async run(): Promise<void> {
    try {
      await this.runtime.run(async () => {
        const ready = [...this.clusterState().members.values()].filter(({ isReady }) => isReady);
        await Promise.all([
          ...ready.map(({ name }) => checkAccess(this.source.fleet.member(name), this.runtime)),
          this.runtime.options.dryRun ? undefined : this.watchKarmadasAutoscaler(),
        ]);
        return (key) => this.reconcile(key);
      });
    } finally {
      await this.canary.remove();
    }
  }

  /** Returns after the first check. */
  private async watchKarmadasAutoscaler(): Promise<void> {
    const { clock, signal, options } = this.runtime;
    const { log } = options;
    const tryMembers = () => this.tryMembers();
    const standingBack = new StandingBack({
      canary: this.canary,
      tryMembers,
      clock,
      log,
      signal,
    });
    this.standingBack = standingBack;
    await standingBack.check();

    const keepChecking = async () => {
      while (!signal.aborted) {
        await clock
          .sleep(this.options.period, signal)
          .then(() => standingBack.check())
          .catch((error: unknown) => signal.aborted || log('error', messageOf(error)));
        if (standingBack.isActive) this.histories.clear();
      }
    };
    void keepChecking();
  }

  /** Karmada's autoscaler takes every FederatedHPA, whatever our selector. */
  private async tryMembers(): Promise<MemberState[][]> {
    const placements = [...this.autoscalers.objects.values()].map((autoscaler) => {
      const binding = this.bindings.get(describeKey(bindingKeyOf(autoscaler)));
      return (binding?.spec.clusters ?? []).map((cluster) => cluster.name);
    });
    const { members } = this.clusterState();
    const states = new Map<string, MemberState>();
    const tryMember = async (name: string) => {
      if (!members.get(name)?.isReady) return;
      const answers = await isReachable(this.source.fleet.member(name), this.runtime);
      states.set(name, answers ? 'Answers' : 'Silent');
    };
    await Promise.all([...new Set(placements.flat())].map(tryMember));
    return placements.map((names) => names.map((name) => states.get(name) ?? 'NotReady'));
  }

  private async reconcile(key: string): Promise<number | undefined> {
    const started = this.runtime.clock.now();
    const autoscaler = this.autoscalers.objects.get(key);
    if (!autoscaler || isCanary(autoscaler)) return undefined;
    const isOurs =
      matches(autoscaler.metadata.labels ?? {}, this.options.selector) &&
      !autoscaler.metadata.deletionTimestamp;
    if (isOurs && !this.standingBack?.isActive) await this.scale(autoscaler);
    return started + this.options.period;
  }

  private async scale(autoscaler: Autoscaler): Promise<void> {
    const { algorithm } = this.options;
    this.rivalOf ??= rivalsAmong(this.autoscalers.objects.values());
    const lookups = {
      members: this.clusterState().members,
      binding: (key: ObjectKey) =>
        this.bindings.get(describeKey(key)) ?? this.bindings.failureOf(describeKey(key)),
      rival: this.rivalOf,
      namesakes: this.namesakes,
      readsForDefects: algorithm === 'karmada',
    };
    const input = await catchFailure(readWorkload(this.source, autoscaler, lookups));
    // The canary may have been answered while a slow member was read.
    if (this.standingBack?.isActive) return undefined;
    if (input instanceof Failure) return this.reportInvalid(autoscaler, input);

    const { uid } = autoscaler.metadata;
    await this.warn(autoscaler, 'IncompleteInput', input.warnings ?? []);
    if (!this.histories.has(uid)) {
      await this.warn(autoscaler, 'InvalidHistory', historyWarnings(autoscaler));
    }

    const now = this.runtime.clock.now();
    const history =
      this.histories.get(uid) ?? savedHistory(autoscaler, now) ?? firstHistory(input.current, now);
    const decision = decide(input, FIXES[algorithm], history, now);
    this.histories.set(uid, decision.history);
    if (this.runtime.options.dryRun) return this.reportDisagreement(input, decision.desired);
    this.histories.set(uid, await this.scaler.apply(input, decision, now));
    return undefined;
  }

  private async warn(autoscaler: Autoscaler, reason: string, messages: string[]): Promise<void> {
    for (const message of messages) {
      await this.runtime.recorder.recordOnce(autoscaler, { type: 'Warning', reason, message });
    }
  }

  private async reportDisagreement(
    { autoscaler, current }: AutoscalerInput,
    desired: number,
  ): Promise<void> {
    const theirs = autoscaler.status?.desiredReplicas ?? current;
    if (theirs === desired) return;
    const rival = autoscaler.status?.conditions
      ? `the status says ${theirs}`
      : `there are ${current}, and no other autoscaler has decided`;
    const message = `would want ${desired} replicas, where ${rival}`;
    await this.warn(autoscaler, 'Disagrees', [message]);
  }

  private async reportInvalid(autoscaler: Autoscaler, { message }: Failure): Promise<void> {
    const reason = 'InvalidMetricSourceType';
    await this.warn(autoscaler, reason, [message]);
    if (this.runtime.options.dryRun) return;
    const conditions = mergeConditions(
      autoscaler,
      [condition('ScalingActive', false, reason, message)],
      this.runtime.clock.now(),
    );
    const { currentReplicas = 0, desiredReplicas = 0 } = autoscaler.status ?? {};
    await this.scaler.setStatus(autoscaler, { currentReplicas, desiredReplicas, conditions });
  }
}
