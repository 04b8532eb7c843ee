// The API server's time, followed through the Date headers of its answers.
import type { Clock } from '../../base/clock.ts';

// A header has whole seconds, and may have been delayed in the network.
const LARGEST_LAG = 3000;

/** Up to a second behind the server, and never ahead of it unless the server's time is set back. */
export class ServerClock {
  private readonly clock: Clock;
  /** The server's time less our monotonic time. */
  private offset: number | undefined;

  constructor(clock: Clock) {
    this.clock = clock;
  }

  /** The local time, until the first Date header arrives. */
  now(): number {
    return this.offset === undefined ? this.clock.now() : this.offset + this.clock.monotonic();
  }

  observe(dateHeader: string | undefined): void {
    const reported = Date.parse(dateHeader ?? '');
    if (Number.isNaN(reported)) return;
    const offset = reported - this.clock.monotonic();
    const known = this.offset ?? -Infinity;
    // Each header is a lower bound, so the highest is the best, unless the server's time was set back.
    const wasSetBack = known - offset > LARGEST_LAG;
    this.offset = wasSetBack ? offset : Math.max(known, offset);
  }
}
