// The FederatedHPA controller: it syncs each one every period, unless Karmada's autoscaler is on.
import { catchFailure, Failure, messageOf } from '../../base/errors.ts';
import type { Runtime } from '../../controller/runtime.ts';
import { AUTOSCALERS } from '../../karmada/api/resources.ts';
import { BindingCache } from '../../karmada/fleet/binding-cache.ts';
import type { LiveFleet } from '../../karmada/fleet/live-fleet.ts';
import type { Cache, Watcher } from '../../karmada/fleet/watches.ts';
import { isForbidden } from '../../kube/api/errors.ts';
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
import { readWorkload, type Lookups } from '../inputs/read-workload.ts';
import { neighboursAmong } from '../inputs/rivals.ts';
import { autoscalerSchema, type Autoscaler } from '../schemas.ts';
import { checkAccess } from './access.ts';
import { isKarmadasAutoscalerOn } from './canary.ts';
import { Scaler } from './scaler.ts';
import { mergeConditions } from './status.ts';

export interface AutoscalerOptions {
  algorithm: Algorithm;
  /** Milliseconds. */
  period: number;
  selector: SelectorRequirement[];
}

const HOW_TO_TURN_OFF =
  'to turn it off, start karmada-controller-manager with --controllers=*,-federatedHorizontalPodAutoscaler';
const PERIODS_BETWEEN_CANARIES = 4;

export class AutoscalerController {
  private readonly runtime: Runtime;
  private readonly options: AutoscalerOptions;
  private readonly source: LiveSource;
  private readonly scaler: Scaler;
  private readonly autoscalers: Cache<Autoscaler>;
  private readonly bindings: BindingCache;
  private readonly clusterState: () => ClusterState;
  /** By UID. It is newer than the annotation, which is written only when it must be. */
  private readonly histories = new Map<string | undefined, History>();
  private neighbours: Lookups['neighbours'] | undefined;
  private standsBack = false;

  constructor(runtime: Runtime, fleet: LiveFleet, options: AutoscalerOptions) {
    const watch: Watcher = (informer) => runtime.watch(informer);
    this.runtime = runtime;
    this.options = options;
    this.source = new LiveSource(fleet, runtime.signal);
    this.scaler = new Scaler(runtime, this.source, options.algorithm);
    this.bindings = new BindingCache(watch, false, () => {});
    this.clusterState = watchClusterState(watch, DEFAULT_MODEL);
    this.autoscalers = watch({
      resource: AUTOSCALERS,
      schema: autoscalerSchema,
      onChange: (key, now, before) => {
        if (!now) this.histories.delete(before?.metadata.uid);
        if (now?.metadata.generation === before?.metadata.generation) return;
        this.neighbours = undefined;
        runtime.queue.add(key);
      },
    });
    runtime.gauge('fhpa_standing_back', "Whether Karmada's own autoscaler is on.", () =>
      Number(this.standsBack),
    );
  }

  run(): Promise<void> {
    return this.runtime.run(async () => {
      const { dryRun } = this.runtime.options;
      this.standsBack = !dryRun;
      const ready = [...this.clusterState().members.values()].filter(({ isReady }) => isReady);
      await Promise.all([
        ...ready.map(({ name }) => checkAccess(this.source.fleet.member(name), this.runtime)),
        dryRun ? undefined : this.checkKarmadasAutoscaler(),
      ]);
      if (!dryRun) void this.keepChecking();
      return (key) => this.reconcile(key);
    });
  }

  /** If the check fails, the last result stays in force. */
  private async checkKarmadasAutoscaler(): Promise<void> {
    const { client, lease, log } = this.runtime.options;
    const warn = (message: string) => log('warning', message);
    const isOn = await catchFailure(
      isKarmadasAutoscalerOn(client, lease, this.runtime.signal, warn),
    );
    if (isOn instanceof Failure) {
      if (isForbidden(isOn)) throw isOn;
      const stance = this.standsBack ? 'standing back' : 'going on';
      log('warning', `${stance}, but cannot tell if Karmada's autoscaler is on: ${isOn.message}`);
      return;
    }
    if (isOn) {
      log('warning', `standing back, because Karmada's own autoscaler is on; ${HOW_TO_TURN_OFF}`);
      this.histories.clear();
    } else if (this.standsBack) {
      log('info', "Karmada's own autoscaler is off");
    }
    this.standsBack = isOn;
  }

  private async keepChecking(): Promise<void> {
    const { signal, options } = this.runtime;
    while (!signal.aborted) {
      await this.runtime.clock
        .sleep(this.options.period * (this.standsBack ? 1 : PERIODS_BETWEEN_CANARIES), signal)
        .then(() => this.checkKarmadasAutoscaler())
        .catch((error: unknown) => signal.aborted || options.log('error', messageOf(error)));
    }
  }

  private async reconcile(key: string): Promise<number | undefined> {
    const started = this.runtime.clock.now();
    const autoscaler = this.autoscalers.objects.get(key);
    if (!autoscaler || isCanary(autoscaler)) return undefined;
    const isOurs =
      matches(autoscaler.metadata.labels ?? {}, this.options.selector) &&
      !autoscaler.metadata.deletionTimestamp;
    if (isOurs && !this.standsBack) await this.scale(autoscaler);
    return started + this.options.period;
  }

  private async scale(autoscaler: Autoscaler): Promise<void> {
    const { algorithm } = this.options;
    this.neighbours ??= neighboursAmong(this.autoscalers.objects.values());
    const lookups = {
      members: this.clusterState().members,
      binding: (key: ObjectKey) =>
        this.bindings.get(describeKey(key)) ?? this.bindings.failureOf(describeKey(key)),
      neighbours: this.neighbours,
      readsForDefects: algorithm === 'karmada',
    };
    const input = await catchFailure(readWorkload(this.source, autoscaler, lookups));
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
