// A controller's work queue: the keys of the objects to reconcile, with retries and timers.
import { backoff, type Clock } from '../base/clock.ts';

/** Gives the time at which the key should be reconciled again, if at all. */
export type Reconcile = (key: string) => Promise<number | undefined>;

export interface QueueOptions {
  clock: Clock;
  workers: number;
  onError: (key: string, error: unknown) => void;
}

const FIRST_BACKOFF = 50;
const LONGEST_BACKOFF = 30_000;

/** A key is waiting at most once, and never worked on twice at the same time. */
export class WorkQueue {
  private readonly options: QueueOptions;
  private readonly waiting = new Set<string>();
  private readonly active = new Map<string, Promise<void>>();
  /** For each key, the function that cancels its requeue timer. */
  private readonly timers = new Map<string, () => void>();
  private readonly failures = new Map<string, number>();
  private reconcile: Reconcile | undefined;

  constructor(options: QueueOptions) {
    this.options = options;
  }

  get depth(): number {
    return this.waiting.size;
  }

  /** Keys are kept until `start`. */
  add(key: string): void {
    this.waiting.add(key);
    this.dispatch();
  }

  start(reconcile: Reconcile): void {
    this.reconcile = reconcile;
    this.dispatch();
  }

  async stop(): Promise<void> {
    this.reconcile = undefined;
    await Promise.all(this.active.values());
    for (const cancel of this.timers.values()) cancel();
  }

  private dispatch(): void {
    for (const key of this.waiting) {
      if (!this.reconcile || this.active.size >= this.options.workers) return;
      if (this.active.has(key)) continue;
      this.waiting.delete(key);
      const done = this.work(key, this.reconcile).finally(() => {
        this.active.delete(key);
        this.dispatch();
      });
      this.active.set(key, done);
    }
  }

  private async work(key: string, reconcile: Reconcile): Promise<void> {
    const { clock } = this.options;
    this.timers.get(key)?.();
    this.timers.delete(key);
    let nextAt: number | undefined;
    try {
      // Deferred, so that `reconcile` never runs inside a call of `add`.
      nextAt = await Promise.resolve(key).then(reconcile);
      this.failures.delete(key);
    } catch (error) {
      const failures = this.failures.get(key) ?? 0;
      this.failures.set(key, failures + 1);
      nextAt = clock.now() + backoff(failures, FIRST_BACKOFF, LONGEST_BACKOFF);
      if (this.reconcile) this.options.onError(key, error);
    }
    if (nextAt === undefined) return;
    this.timers.set(
      key,
      clock.setTimer(nextAt - clock.now(), () => this.add(key)),
    );
  }
}
