// Gathers requests that are made at about the same time, and answers them together.
import type { Clock } from '../../base/clock.ts';

export interface BatchLimits<Request> {
  /** Milliseconds for which a batch stays open to more requests. */
  window: number;
  /** Whether these may form one batch. */
  fit: (requests: Request[]) => boolean;
}

interface Batch<Request, Answer> {
  requests: Request[];
  answer: Promise<Answer>;
}

export class Batches<Request, Answer> {
  private readonly clock: Clock;
  private readonly limits: BatchLimits<Request>;
  private readonly open = new Map<string, Batch<Request, Answer>>();

  constructor(clock: Clock, limits: BatchLimits<Request>) {
    this.clock = clock;
    this.limits = limits;
  }

  /** Requests of one name share an answer, which the first one's `send` gives. */
  join(
    name: string,
    request: Request,
    send: (requests: Request[]) => Promise<Answer>,
  ): Promise<Answer> {
    const batch = this.open.get(name);
    if (batch && this.limits.fit([...batch.requests, request])) {
      batch.requests.push(request);
      return batch.answer;
    }
    const requests = [request];
    const closed = new Promise<void>((resolve) => this.clock.setTimer(this.limits.window, resolve));
    const answer = closed.then(() => {
      if (this.open.get(name)?.requests === requests) this.open.delete(name);
      return send(requests);
    });
    this.open.set(name, { requests, answer });
    return answer;
  }
}
