// Remembers what a run has moved, on the objects that it wrote, so that the same command can carry
// on after a kill. Without it, a workload divided by free room could move again, even back.
import { createHash } from 'node:crypto';
import { OUR_PREFIX } from '../karmada/api/resources.ts';
import type { Selection } from '../karmada/fleet/selection.ts';
import type { Client } from '../kube/api/client.ts';
import { retryOnConflict } from '../kube/api/retry.ts';
import type { KubeObject, Resource } from '../kube/objects.ts';
import { formatTimestamp } from '../kube/time.ts';

/** Its value is `RUN TIME`, or `RUN TIME finished` while a completed run's marks are removed. */
const MARK = `${OUR_PREFIX}/rebalance-run`;
export const NO_MARK = { [MARK]: null };
const FINISHED = 'finished';
const FORGET_AFTER = 24 * 3_600_000;

export interface Marked {
  resource: Resource;
  object: KubeObject;
}

/**
 * Commands that choose the same workloads in the same way are one run. The hash is stored, so the
 * names and the order of the fields here must never change.
 */
export function runIdOf(selection: Selection, namespace: string): string {
  const choice = {
    names: selection.names.map(({ type, name }) => ({ type, name })),
    types: selection.types,
    labels: selection.labels?.map(({ key, operator, values }) => ({ key, operator, values })),
    allNamespaces: selection.allNamespaces,
    cluster: selection.cluster,
    policy: selection.policy,
  };
  const text = JSON.stringify([choice, namespace]);
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}

export class Journal {
  private readonly client: Client;
  private readonly run: string;
  private readonly marked: Marked[] = [];

  constructor(client: Client, run: string) {
    this.client = client;
    this.run = run;
  }

  annotation(...more: string[]): Record<string, string> {
    const now = this.client.serverTime();
    return { [MARK]: [this.run, formatTimestamp(now), ...more].join(' ') };
  }

  /** Picks out, and takes over, the objects that an earlier start of this run wrote. */
  resume<T extends Marked>(candidates: readonly T[]): { written: T[]; isFinished: boolean } {
    const now = this.client.serverTime();
    const written = candidates.filter(({ object }) => {
      const [run, time = ''] = markOn(object);
      return run === this.run && now - Date.parse(time) < FORGET_AFTER;
    });
    this.marked.push(...written);
    return { written, isFinished: written.some(({ object }) => markOn(object).includes(FINISHED)) };
  }

  note(marked: Marked): void {
    this.marked.push(marked);
  }

  /** Removes the marks. One is set to `finished` and goes last, so a run killed meanwhile is not resumed. */
  async finish(signal: AbortSignal): Promise<void> {
    const closing = this.marked.find(({ object }) => markOn(object).includes(FINISHED));
    const anchor = closing ?? this.marked[0];
    if (!anchor) return;
    const others = this.marked.filter((each) => each !== anchor);
    if (!closing && others.length > 0) {
      await this.annotate(anchor, this.annotation(FINISHED), signal);
    }
    for (const each of [...others, anchor]) await this.annotate(each, NO_MARK, signal);
  }

  private annotate({ resource, object }: Marked, annotations: object, signal: AbortSignal) {
    return retryOnConflict(
      async () => {
        const current = await this.client.find<KubeObject>(resource, object.metadata);
        if (!current || markOn(current)[0] !== this.run) return;
        await this.client.patch(resource, current, { metadata: { annotations } });
      },
      this.client.clock,
      signal,
    );
  }
}

function markOn({ metadata }: KubeObject): string[] {
  return metadata.annotations?.[MARK]?.split(' ') ?? [];
}
