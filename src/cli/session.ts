import type { Connection } from '../kube/api/connect.ts';
import type { Host } from '../kube/host.ts';
import { VERSION } from '../version.ts';
import type { Context } from './context.ts';
import { connectionOptions, type Globals } from './global-flags.ts';
import type { Printer } from './printer.ts';

const LOGS_REQUESTS_FROM = 6;

/** What a running command works with. The kubeconfig is opened only if it asks to connect. */
export class Session {
  readonly context: Context;
  readonly printer: Printer;
  readonly globals: Globals;
  readonly host: Host;
  private connection: Promise<Connection> | undefined;

  constructor(context: Context, printer: Printer, globals: Globals) {
    this.context = context;
    this.printer = printer;
    this.globals = globals;
    this.host = { ...context, warn: printer.warn };
  }

  connect(): Promise<Connection> {
    const options = {
      ...connectionOptions(this.globals),
      userAgent: `kubectl-karmada/${VERSION}`,
      log: this.globals.v >= LOGS_REQUESTS_FROM ? this.printer.note : undefined,
    };
    this.connection ??= import('../kube/api/connect.ts').then(({ connect }) =>
      connect(options, this.host),
    );
    return this.connection;
  }
}
