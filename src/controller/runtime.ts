// What both controllers run on: caches, a queue, a Lease, Events, probes and metrics.
import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { hostname } from 'node:os';
import { Counter, Gauge, Registry } from 'prom-client';
import type { Clock } from '../base/clock.ts';
import { Failure, Interrupted, messageOf } from '../base/errors.ts';
import type { Client } from '../kube/api/client.ts';
import { isConflict, isForbiddenOrNotFound } from '../kube/api/errors.ts';
import { Informer, type InformerOptions } from '../kube/api/informer.ts';
import type { KubeObject, ObjectKey } from '../kube/objects.ts';
import { Recorder } from './events.ts';
import { Lease } from './lease.ts';
import type { Log } from './log.ts';
import { serveProbes, type Address } from './probes.ts';
import { WorkQueue, type Reconcile } from './queue.ts';
import { whyUnready } from './readiness.ts';

export interface RuntimeOptions {
  /** The `source.component` of its Events. */
  name: string;
  client: Client;
  log: Log;
  /** Every namespace when absent. */
  namespace?: string;
  /** A dry run takes no Lease and writes nothing. */
  dryRun: boolean;
  lease: ObjectKey;
  leaseDuration: number;
  listen?: Address;
  workers: number;
  signal: AbortSignal;
}

const SYNC_POLL = 50;

export class Runtime {
  readonly options: RuntimeOptions;
  readonly clock: Clock;
  readonly queue: WorkQueue;
  readonly recorder: Recorder;
  readonly registry = new Registry();
  private readonly stopping = new AbortController();
  private readonly informers: Pick<Informer<KubeObject>, 'run' | 'hasSynced' | 'fault'>[] = [];
  private readonly lease: Lease | undefined;

  constructor(options: RuntimeOptions) {
    const { client, log, dryRun, name, workers } = options;
    const errors = this.counter('reconcile_errors_total', 'Reconciliations that failed.');
    const onError = (key: string, error: unknown) => {
      if (isConflict(error)) return;
      errors.inc();
      log('error', messageOf(error), { object: key });
    };
    const election = {
      key: options.lease,
      duration: options.leaseDuration,
      identity: `${hostname()}_${randomUUID()}`,
    };
    this.options = options;
    this.clock = client.clock;
    this.queue = new WorkQueue({ clock: client.clock, workers, onError });
    this.recorder = new Recorder(dryRun ? undefined : client, name, log, client.clock);
    this.lease = dryRun ? undefined : new Lease(client, election, log);
    this.gauge('leader', 'Whether this replica holds the Lease.', () =>
      Number(this.lease?.isHeld ?? false),
    );
    this.gauge('queue_depth', 'Objects that wait to be reconciled.', () => this.queue.depth);
    setMaxListeners(0, this.stopping.signal);
  }

  /** Aborts when the controller stops, for whatever reason. */
  get signal(): AbortSignal {
    return this.stopping.signal;
  }

  /** The options of a write, which only the leader may make. */
  leading(): { signal: AbortSignal } {
    if (!this.lease?.isHeld) throw new Failure('this replica does not hold the lease');
    return { signal: this.signal };
  }

  counter(name: string, help: string, labelNames: string[] = []): Counter {
    return new Counter({
      name: `kubectl_karmada_${name}`,
      help,
      labelNames,
      registers: [this.registry],
    });
  }

  gauge(name: string, help: string, read: () => number): void {
    const collect = () => gauge.set(read());
    const gauge: Gauge = new Gauge({
      name: `kubectl_karmada_${name}`,
      help,
      collect,
      registers: [this.registry],
    });
  }

  watch<T extends KubeObject>(options: InformerOptions<T>): Informer<T> {
    const { client, namespace, log } = this.options;
    const onFailure = ({ message }: Failure) => log('warning', message);
    const informer = new Informer(client, { namespace, onFailure, ...options });
    this.informers.push(informer);
    return informer;
  }

  /** Runs until it is interrupted. `lead` is called once the caches have synced and the Lease is ours. */
  async run(lead: () => Promise<Reconcile> | Reconcile): Promise<void> {
    const { listen, log, signal: interruption } = this.options;
    const { signal, lease } = this;
    const isSynced = () => this.informers.every(({ hasSynced }) => hasSynced);
    const faults = () => [lease, ...this.informers].flatMap((each) => each?.fault ?? []);
    const readiness = () => whyUnready(isSynced(), faults(), this.clock.now());
    const server = listen && (await serveProbes(listen, this.registry, readiness));
    const bound = server?.address();
    if (bound instanceof Object) log('info', 'serving probes and metrics', { port: bound.port });
    interruption.addEventListener('abort', () => this.stopping.abort(interruption.reason));
    const watching = this.informers.map((informer) => informer.run(signal));
    try {
      interruption.throwIfAborted();
      while (!isSynced()) await this.pauseUnlessRefused();
      log(
        'info',
        lease ? 'the caches have synced; waiting for the lease' : 'the caches have synced',
      );
      await lease?.acquire(signal);
      const start = async () => {
        this.queue.start(await lead());
        log('info', lease ? 'leading' : 'dry run: changes are logged, and not made');
      };
      await Promise.all([start(), lease ? lease.keep(signal) : this.clock.sleep(Infinity, signal)]);
    } catch (error) {
      if (error instanceof Interrupted) return;
      log('error', messageOf(error));
      throw error;
    } finally {
      this.stopping.abort(new Interrupted());
      await Promise.all([this.queue.stop(), ...watching]);
      if (lease?.isHeld) await lease.release();
      server?.close().closeAllConnections();
      log('info', 'stopped');
    }
  }

  /** Throws if a permission or an API is missing, since waiting would not help. */
  private async pauseUnlessRefused(): Promise<void> {
    const faults = this.informers.flatMap(({ fault }) => fault?.failure ?? []);
    const refusal = faults.find(isForbiddenOrNotFound);
    if (refusal) throw refusal;
    await this.clock.sleep(SYNC_POLL, this.signal);
  }
}
