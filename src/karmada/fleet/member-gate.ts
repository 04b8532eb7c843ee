import pLimit from 'p-limit';
import type { Clock } from '../../base/clock.ts';
import { Failure } from '../../base/errors.ts';
import { formatDuration } from '../../kube/duration.ts';

// Each holds a connection. With no bound, a busy round opens thousands, and starves the Lease.
const READS_AT_ONCE = 256;
// A member that is back answers within this, so it is worth waiting for.
const PATIENCE_WITH_TRIAL = 500;

interface Route {
  answeredAt: number;
  /** A read has run out of time, and none has been answered since it began. */
  isSilent: boolean;
  /** Set while the silent route is being tried. It resolves when reads should stop waiting. */
  trial?: Promise<unknown>;
}

/** Bounds the reads of members, in number and in time, so that a silent one delays no other. */
export class MemberGate {
  private readonly clock: Clock;
  private readonly signal: AbortSignal;
  private readonly timeLimit: number;
  private readonly inTurn = pLimit(READS_AT_ONCE);
  private readonly routes = new Map<string, Route>();

  constructor(clock: Clock, signal: AbortSignal, timeLimit: number) {
    this.clock = clock;
    this.signal = signal;
    this.timeLimit = timeLimit;
  }

  /** `name` tells apart what can fall silent alone, such as one API of one member. */
  read<T>(name: string, read: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const route = this.routes.get(name) ?? { answeredAt: 0, isSilent: false };
    this.routes.set(name, route);
    return this.inTurn(async () => {
      if (route.isSilent) await (route.trial ??= this.trial(route, read));
      if (route.isSilent) throw this.noAnswer();
      return this.timed(route, read);
    });
  }

  /** Goes on in the background, and only finds out whether the route is back. */
  private trial(route: Route, read: (signal: AbortSignal) => Promise<unknown>): Promise<unknown> {
    const reading = this.timed(route, read).finally(() => (route.trial = undefined));
    return Promise.race([reading, this.clock.sleep(PATIENCE_WITH_TRIAL, this.signal)]).catch(
      () => {},
    );
  }

  private async timed<T>(route: Route, read: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const started = this.clock.now();
    let isLate = false;
    const exceeded = () => {
      isLate = true;
      return this.noAnswer();
    };
    try {
      return await this.clock.withTimeLimit(
        { milliseconds: this.timeLimit, signal: this.signal, exceeded },
        read,
      );
    } finally {
      if (!isLate) route.answeredAt = this.clock.now();
      route.isSilent = isLate && route.answeredAt <= started;
    }
  }

  private noAnswer(): Failure {
    const limit = formatDuration(this.timeLimit);
    return new Failure(`no answer through Karmada's proxy within ${limit}`);
  }
}
