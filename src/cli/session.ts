import type { Fleet } from '../karmada/fleet/fleet.ts';
import { LiveFleet } from '../karmada/fleet/live-fleet.ts';
import { SnapshotFleet } from '../karmada/fleet/snapshot/snapshot-fleet.ts';
import type { Host } from '../kube/host.ts';
import { VERSION } from '../base/version.ts';
import type { Context } from './context.ts';
import { connectionOptions, type Globals } from './global-flags.ts';
import type { Printer } from './printer.ts';

const LOGS_REQUESTS_FROM = 6;
const LASTING_REQUEST_TIMEOUT = 30_000;

/** What a running command works with. The kubeconfig is opened only if it asks to connect. */
export class Session {
  readonly context: Context;
  readonly printer: Printer;
  readonly globals: Globals;
  readonly host: Host;
  private live: Promise<LiveFleet> | undefined;

  constructor(context: Context, printer: Printer, globals: Globals) {
    this.context = context;
    this.printer = printer;
    this.globals = globals;
    this.host = { ...context, warn: printer.warn };
  }

  /** Any Kubernetes server. */
  server(): Promise<LiveFleet> {
    this.live ??= this.connect();
    return this.live;
  }

  /** The same, once it is known to be a Karmada control plane. */
  async karmada(): Promise<LiveFleet> {
    return (await this.server()).requireKarmada();
  }

  /** The files of `--snapshot`, or else the server. */
  fleet(snapshot: readonly string[]): Promise<Fleet> {
    return snapshot.length === 0 ? this.karmada() : this.snapshot(snapshot);
  }

  snapshot(files: readonly string[]): Promise<SnapshotFleet> {
    return new SnapshotFleet(this.globals.namespace ?? 'default', this.host).load(files);
  }

  /** For what runs for long, where one stalled reply must not stop everything. */
  async lastingKarmada(): Promise<LiveFleet> {
    this.live ??= this.connect(LASTING_REQUEST_TIMEOUT);
    return this.karmada();
  }

  private async connect(defaultRequestTimeout = 0): Promise<LiveFleet> {
    const { connect } = await import('../kube/api/connect.ts');
    const options = {
      ...connectionOptions(this.globals),
      requestTimeout: this.globals.requestTimeout || defaultRequestTimeout,
      userAgent: `kubectl-karmada/${VERSION}`,
      log: this.globals.v >= LOGS_REQUESTS_FROM ? this.printer.note : undefined,
    };
    return new LiveFleet(await connect(options, this.host), this.printer.warn);
  }
}
