// A running command's printer, global flags and connection.
import { setMaxListeners } from 'node:events';
import { Interrupted } from '../base/errors.ts';
import type { Meter } from '../base/meter.ts';
import { VERSION } from '../base/version.ts';
import type { Fleet } from '../karmada/fleet/fleet.ts';
import { LiveFleet } from '../karmada/fleet/live-fleet.ts';
import { SnapshotFleet } from '../karmada/fleet/snapshot/snapshot-fleet.ts';
import type { Connection } from '../kube/api/connect.ts';
import type { Host } from '../kube/host.ts';
import type { Context } from './context.ts';
import { connectionOptions, type Globals } from './global-flags.ts';
import type { Printer } from './printer.ts';

const LOGS_REQUESTS_FROM = 6;
const LONG_RUNNING_REQUEST_TIMEOUT = 30_000;

/** What a running command works with. The kubeconfig is opened only if it asks to connect. */
export class Session {
  readonly context: Context;
  readonly printer: Printer;
  readonly globals: Globals;
  readonly host: Host;
  private readonly lifetime = new AbortController();
  private live: Promise<LiveFleet> | undefined;

  constructor(context: Context, printer: Printer, globals: Globals) {
    this.context = context;
    this.printer = printer;
    this.globals = globals;
    // Each watch listens for it.
    setMaxListeners(0, this.lifetime.signal);
    this.host = { ...context, warn: printer.warn, meter: printer.meter };
  }

  /** Ends the watches of a watched fleet. */
  stopWatching(): void {
    this.lifetime.abort(new Interrupted());
  }

  /** Any Kubernetes server. */
  server(): Promise<LiveFleet> {
    this.live ??= this.connectLive(0, this.host.meter);
    return this.live;
  }

  /** The same, once it is known to be a Karmada control plane. */
  async karmada(): Promise<LiveFleet> {
    return (await this.server()).requireKarmada();
  }

  /** The files of `--snapshot`, or else the server. A watched one is cheap to read again. */
  async fleet(snapshot: readonly string[], { isWatched = false } = {}): Promise<Fleet> {
    if (snapshot.length > 0) return this.snapshot(snapshot);
    return isWatched ? this.watchedKarmada() : this.karmada();
  }

  watchedKarmada(): Promise<LiveFleet> {
    this.live ??= this.connectWatched();
    return this.karmada();
  }

  snapshot(files: readonly string[]): Promise<SnapshotFleet> {
    return new SnapshotFleet(this.globals.namespace ?? 'default', this.host).load(files);
  }

  /** For what runs for long, where one stalled reply must not stop everything. */
  longRunningKarmada(): Promise<LiveFleet> {
    return this.timedKarmada(LONG_RUNNING_REQUEST_TIMEOUT);
  }

  /** Each request has this long, unless `--request-timeout` is given. */
  async timedKarmada(requestTimeout: number): Promise<LiveFleet> {
    this.live ??= this.connectLive(requestTimeout);
    return this.karmada();
  }

  private async connectLive(defaultRequestTimeout: number, meter?: Meter): Promise<LiveFleet> {
    return new LiveFleet(await this.connect(defaultRequestTimeout), this.printer.warn, meter);
  }

  private async connectWatched(): Promise<LiveFleet> {
    const { WatchedFleet } = await import('../karmada/fleet/watched-fleet.ts');
    return new WatchedFleet(
      await this.connect(LONG_RUNNING_REQUEST_TIMEOUT),
      this.printer.warn,
      this.lifetime.signal,
      this.host.meter,
    );
  }

  private async connect(defaultRequestTimeout: number): Promise<Connection> {
    const { connect } = await import('../kube/api/connect.ts');
    const options = {
      ...connectionOptions(this.globals),
      requestTimeout: this.globals.requestTimeout || defaultRequestTimeout,
      userAgent: `kubectl-karmada/${VERSION}`,
      log: this.globals.v >= LOGS_REQUESTS_FROM ? this.printer.note : undefined,
    };
    return connect(options, this.host);
  }
}
