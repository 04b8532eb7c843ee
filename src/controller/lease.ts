// Elects one leader among the replicas of a controller, through a Lease.
import type { Clock } from '../base/clock.ts';
import { Failure, messageOf } from '../base/errors.ts';
import type { Client } from '../kube/api/client.ts';
import { isConflict, isForbiddenOrNotFound } from '../kube/api/errors.ts';
import type { KubeObject, ObjectKey, Resource } from '../kube/objects.ts';
import type { Log } from './log.ts';
import type { Fault } from './readiness.ts';

interface LeaseObject extends KubeObject {
  spec?: { holderIdentity?: string; leaseDurationSeconds?: number; leaseTransitions?: number };
}

export interface LeaseOptions {
  key: ObjectKey;
  identity: string;
  /** Milliseconds. Renewal must succeed within two thirds of this. */
  duration: number;
}

export const LEASES: Resource = {
  group: 'coordination.k8s.io',
  version: 'v1',
  kind: 'Lease',
  plural: 'leases',
  namespaced: true,
};

const RELEASE_TIME_LIMIT = 2000;

const exceeded = () => new Failure('the server did not answer a request for the lease in time');

/** A Lease's times need six fractional digits. */
const microTime = (now: number) => new Date(now).toISOString().replace('Z', '000Z');

/** Expiry is measured locally, from the last change that we saw, since replicas' clocks may differ. */
export class Lease {
  /** Set while the Lease cannot be read or written. */
  fault: Fault | undefined;
  private readonly client: Client;
  private readonly clock: Clock;
  private readonly options: LeaseOptions;
  private readonly log: Log;
  /** The Lease's latest resourceVersion, and the monotonic time at which we first saw it. */
  private observed = { version: '', at: 0 };
  private renewedAt = -Infinity;

  constructor(client: Client, options: LeaseOptions, log: Log) {
    this.client = client;
    this.clock = client.clock;
    this.options = options;
    this.log = log;
  }

  /** False from the moment that renewal is overdue, even if this process was frozen meanwhile. */
  get isHeld(): boolean {
    return this.timeLeft > 0;
  }

  private get timeLeft(): number {
    return this.renewedAt + (this.options.duration * 2) / 3 - this.clock.monotonic();
  }

  /** client-go's proportion: 2 s for a Lease of 15 s. */
  private get retryPeriod(): number {
    return (this.options.duration * 2) / 15;
  }

  async acquire(signal: AbortSignal): Promise<void> {
    await this.attempt(this.options.duration, signal);
    while (!this.isHeld) {
      await this.clock.sleep(this.retryPeriod, signal);
      await this.attempt(this.options.duration, signal);
    }
  }

  /** Renews until the signal aborts, or throws once the lease is lost. */
  async keep(signal: AbortSignal): Promise<never> {
    while (this.isHeld) {
      await this.clock.sleep(Math.min(this.retryPeriod, this.timeLeft), signal);
      if (this.isHeld) await this.attempt(Math.min(this.timeLeft, 2 * this.retryPeriod), signal);
    }
    throw new Failure(`lost the lease ${this.options.key.name}, and so stopped`);
  }

  /** Lets another replica take over at once. */
  async release(): Promise<void> {
    // The controller's own signal has already aborted.
    const { signal } = new AbortController();
    const limit = { milliseconds: RELEASE_TIME_LIMIT, signal, exceeded };
    try {
      await this.clock.withTimeLimit(limit, (limited) => this.clearHolder(limited));
    } catch (error) {
      this.log(
        'warning',
        `could not release the lease, which will expire instead: ${messageOf(error)}`,
      );
    }
  }

  private async clearHolder(signal: AbortSignal): Promise<void> {
    const lease = await this.client.find<LeaseObject>(LEASES, this.options.key, { signal });
    if (lease?.spec?.holderIdentity !== this.options.identity) return;
    const spec = {
      holderIdentity: '',
      leaseDurationSeconds: 1,
      renewTime: microTime(this.client.serverTime()),
    };
    await this.client.patch(LEASES, lease, { spec }, { signal });
  }

  private async attempt(milliseconds: number, signal: AbortSignal): Promise<void> {
    const started = this.clock.monotonic();
    try {
      const holds = await this.clock.withTimeLimit({ milliseconds, signal, exceeded }, (limited) =>
        this.acquireOrRenew(limited),
      );
      this.renewedAt = holds ? started : -Infinity;
      this.fault = undefined;
    } catch (error) {
      signal.throwIfAborted();
      if (isForbiddenOrNotFound(error)) throw error;
      if (isConflict(error)) return;
      const failure = error instanceof Failure ? error : new Failure(messageOf(error));
      this.fault = { failure, since: this.fault?.since ?? this.clock.now() };
      this.log('warning', failure.message);
    }
  }

  /** Creates, renews or takes over the Lease. False while another replica holds it. */
  private async acquireOrRenew(signal: AbortSignal): Promise<boolean> {
    const { key, identity, duration } = this.options;
    const now = microTime(this.client.serverTime());
    const ours = {
      holderIdentity: identity,
      leaseDurationSeconds: Math.ceil(duration / 1000),
      renewTime: now,
    };
    const lease = await this.client.find<LeaseObject>(LEASES, key, { signal });
    if (!lease) {
      await this.client.create(
        LEASES,
        { metadata: key, spec: { ...ours, acquireTime: now } },
        { signal },
      );
      return true;
    }
    const {
      holderIdentity: holder,
      leaseDurationSeconds = 0,
      leaseTransitions = 0,
    } = lease.spec ?? {};
    const version = lease.metadata.resourceVersion ?? '';
    if (version !== this.observed.version) this.observed = { version, at: this.clock.monotonic() };
    const hasExpired = this.clock.monotonic() - this.observed.at > leaseDurationSeconds * 1000;
    if (holder && holder !== identity && !hasExpired) return false;

    const takeover =
      holder === identity ? {} : { acquireTime: now, leaseTransitions: leaseTransitions + 1 };
    await this.client.patch(LEASES, lease, { spec: { ...ours, ...takeover } }, { signal });
    return true;
  }
}
