// Joins lists that are asked for at about the same time into one, as in `app in (api,web)`.
import type { Clock } from '../../base/clock.ts';
import { matches, satisfies, type SelectorRequirement } from '../labels.ts';
import type { KubeObject } from '../objects.ts';

type Selector = SelectorRequirement[];
type List = (selector: Selector) => Promise<KubeObject[]>;

interface Batch {
  /** For each list in the batch, the values that it selects of the shared label. */
  values: string[][];
  /** The joined list's objects. Undefined when each list must make its own request. */
  shared: Promise<KubeObject[] | undefined>;
}

// Milliseconds for which a batch stays open to more lists.
const BATCH_WINDOW = 20;
// Keeps the answer small enough to arrive in time.
const LARGEST_BATCH = 25;
// Many workloads share one value of these, so asking for it would fetch the pods of them all.
const BROAD_LABEL = /\/(component|managed-by|part-of|version)$/;

export class ListBatcher {
  private readonly clock: Clock;
  private readonly open = new Map<string, Batch>();

  constructor(clock: Clock) {
    this.clock = clock;
  }

  /** `collection` is the same for every `list` that reads the same objects. */
  async list(collection: string, selector: Selector, list: List): Promise<KubeObject[]> {
    const { key, values } =
      selector.find((each) => each.operator === 'In' && !BROAD_LABEL.test(each.key)) ?? {};
    if (!key || !values) return list(selector);

    const name = `${collection} ${key}`;
    const batch = this.open.get(name) ?? this.openBatch(name, key, list);
    if (batch.values.push(values) === LARGEST_BATCH) this.open.delete(name);
    const shared = await batch.shared;
    return (
      shared?.filter(({ metadata }) => matches(metadata.labels ?? {}, selector)) ?? list(selector)
    );
  }

  private openBatch(name: string, key: string, list: List): Batch {
    const values: Batch['values'] = [];
    const shared = new Promise<void>((resolve) => this.clock.setTimer(BATCH_WINDOW, resolve)).then(
      async () => {
        if (this.open.get(name)?.values === values) this.open.delete(name);
        if (values.length === 1) return undefined;
        const union = { key, operator: 'In', values: [...new Set(values.flat())] };
        const objects = await list([union]);
        // A metrics API need not repeat its pods' labels, and then the result cannot be split.
        const areLabelled = objects.every(({ metadata }) =>
          satisfies(metadata.labels ?? {}, union),
        );
        return areLabelled ? objects : undefined;
      },
    );
    this.open.set(name, { values, shared });
    return { values, shared };
  }
}
