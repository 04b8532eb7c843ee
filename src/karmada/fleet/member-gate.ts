// Bounds the requests to members, in number and in time, so that a silent member delays no other.
import pLimit from 'p-limit';
import type { Clock, TimeLimit } from '../../base/clock.ts';
import { formatDuration } from '../../kube/duration.ts';
import { MemberFailure } from './member.ts';

// Each holds a connection. With no bound, a busy controller opens thousands, and loses its Lease.
const REQUESTS_AT_ONCE = 256;
// A member that has recovered answers within this time, so requests wait that long for a probe.
const WAIT_FOR_PROBE = 500;

type Limit = Pick<TimeLimit, 'milliseconds' | 'signal'>;
type Send<T> = (signal: AbortSignal) => Promise<T>;

interface Route {
  answeredAt: number;
  /** A request has run out of time, and none has been answered since it began. */
  isSilent: boolean;
  /** Set while a silent route is probed. It resolves when requests should stop waiting. */
  probe?: Promise<unknown>;
}

export class MemberGate {
  private readonly clock: Clock;
  private readonly inTurn = pLimit(REQUESTS_AT_ONCE);
  private readonly routes = new Map<string, Route>();

  constructor(clock: Clock) {
    this.clock = clock;
  }

  /** `name` tells apart what can fall silent alone, such as one API of one member. */
  read<T>(name: string, limit: Limit, send: Send<T>): Promise<T> {
    const route = this.routes.get(name) ?? { answeredAt: 0, isSilent: false };
    this.routes.set(name, route);
    return this.inTurn(async () => {
      if (route.isSilent) await (route.probe ??= this.probe(route, limit, send));
      if (route.isSilent) throw timeout(limit);
      return this.timed(route, limit, send);
    });
  }

  /** Goes on in the background. Its result is dropped: it only finds out if the route answers. */
  private probe(route: Route, limit: Limit, send: Send<unknown>): Promise<unknown> {
    const request = this.timed(route, limit, send).finally(() => (route.probe = undefined));
    return Promise.race([request, this.clock.sleep(WAIT_FOR_PROBE, limit.signal)]).catch(() => {});
  }

  private async timed<T>(route: Route, limit: Limit, send: Send<T>): Promise<T> {
    const started = this.clock.now();
    let isLate = false;
    const exceeded = () => {
      isLate = true;
      return timeout(limit);
    };
    try {
      return await this.clock.withTimeLimit({ ...limit, exceeded }, send);
    } finally {
      // A request that its caller gave up says nothing about the member.
      if (!limit.signal.aborted) {
        if (!isLate) route.answeredAt = this.clock.now();
        route.isSilent = isLate && route.answeredAt <= started;
      }
    }
  }
}

function timeout({ milliseconds }: Limit): MemberFailure {
  const message = `no answer through Karmada's proxy within ${formatDuration(milliseconds)}`;
  return new MemberFailure('Timeout', message);
}
