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
  close: () => void;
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
    const last = this.open.get(name);
    if (last && !this.limits.fit([...last.requests, request])) last.close();
    const batch = this.open.get(name) ?? this.openBatch(name, send);
    batch.requests.push(request);
    return batch.answer;
  }

  private openBatch(name: string, send: (requests: Request[]) => Promise<Answer>) {
    const requests: Request[] = [];
    let close = () => {};
    const closed = new Promise<void>((resolve) => {
      const cancel = this.clock.setTimer(this.limits.window, () => close());
      close = () => {
        cancel();
        this.open.delete(name);
        resolve();
      };
    });
    const batch = { requests, close, answer: closed.then(() => send(requests)) };
    this.open.set(name, batch);
    return batch;
  }
}
