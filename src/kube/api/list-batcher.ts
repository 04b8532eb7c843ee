// Joins lists that are asked for at about the same time into one, as in `app in (api,web)`.
import type { Clock } from '../../base/clock.ts';
import { groupBy, sumOf } from '../../base/collections.ts';
import { catchFailure, Failure } from '../../base/errors.ts';
import { matches, satisfies, type SelectorRequirement } from '../labels.ts';
import type { KubeObject } from '../objects.ts';
import { Batches } from './batches.ts';

export interface ListQuery {
  /** Every namespace when absent. */
  namespace?: string;
  labels: SelectorRequirement[];
}

type List = (query: ListQuery) => Promise<KubeObject[]>;

/** One list, with the values that it selects of the label that its batch shares. */
interface Request {
  namespace: string;
  values: string[];
}

type ByNamespace = Map<string | undefined, KubeObject[]>;

const BRIEF_WINDOW = 20;
// Keeps the answer small enough to arrive in time.
const MOST_IN_NAMESPACE = 25;
// A server goes through all of its objects for a list across namespaces, so that must spare it many.
const FEWEST_NAMESPACES = 10;
const MOST_ACROSS_NAMESPACES = 50;
// Gateways commonly refuse a URL of over 8 KiB.
const MOST_CHARACTERS = 4000;
const ENCODED_COMMA = '%2C';
// Objects of namespaces that nobody asked about. A page of them does no harm.
const TOLERATED_SURPLUS = 500;
const PAUSE_AFTER_SETBACK = 600_000;
// Many workloads share one value of these, so asking for it would fetch the pods of them all.
const BROAD_LABEL = /\/(component|managed-by|part-of|version)$/;

const fitsIn = (most: number) => (requests: Request[]) =>
  requests.length <= most &&
  sumOf(requests, ({ values }) => values.join(ENCODED_COMMA).length + ENCODED_COMMA.length) <=
    MOST_CHARACTERS;

function unionOf(key: string, requests: Request[]) {
  return { key, operator: 'In', values: [...new Set(requests.flatMap(({ values }) => values))] };
}

/** A metrics API need not repeat its pods' labels, and then its answer cannot be split. */
function areLabelled(objects: KubeObject[], union: SelectorRequirement): boolean {
  return objects.every(({ metadata }) => satisfies(metadata.labels ?? {}, union));
}

/** Tries one list across namespaces, then one for each namespace, and last each list alone. */
export class ListBatcher {
  private readonly clock: Clock;
  private readonly acrossNamespaces: Batches<Request, ByNamespace | undefined>;
  private readonly inNamespace: Batches<Request, KubeObject[] | undefined>;
  /** By batch name: until when it is not tried across namespaces. */
  private readonly pausedUntil = new Map<string, number>();

  /** `window` is the milliseconds for which a list waits for others. */
  constructor(clock: Clock, window = BRIEF_WINDOW) {
    this.clock = clock;
    this.acrossNamespaces = new Batches(clock, {
      window,
      fit: fitsIn(MOST_ACROSS_NAMESPACES),
    });
    // Its lists have waited already, and arrive together.
    this.inNamespace = new Batches(clock, { window: 0, fit: fitsIn(MOST_IN_NAMESPACE) });
  }

  /** `collection` is the same for every `list` that reads the same kind from the same server. */
  async list(collection: string, query: Required<ListQuery>, list: List): Promise<KubeObject[]> {
    const { namespace, labels } = query;
    const { key, values } =
      labels.find((each) => each.operator === 'In' && !BROAD_LABEL.test(each.key)) ?? {};
    if (!key || !values) return list(query);

    const name = `${collection} ${key}`;
    const request = { namespace, values };
    const byNamespace = await this.acrossNamespaces.join(name, request, (requests) =>
      this.listAcrossNamespaces(name, unionOf(key, requests), requests, list),
    );
    // A gateway may leave a namespace out of that answer, so only a list of its own shows it empty.
    const shared =
      byNamespace?.get(namespace) ??
      (await this.inNamespace.join(`${name} ${namespace}`, request, async (requests) => {
        if (requests.length === 1) return undefined;
        const union = unionOf(key, requests);
        const objects = await list({ namespace, labels: [union] });
        return areLabelled(objects, union) ? objects : undefined;
      }));
    return shared?.filter(({ metadata }) => matches(metadata.labels ?? {}, labels)) ?? list(query);
  }

  /** Undefined when it is not worth asking, or of no use. Its failure is never a list's answer. */
  private async listAcrossNamespaces(
    name: string,
    union: Required<SelectorRequirement>,
    requests: Request[],
    list: List,
  ): Promise<ByNamespace | undefined> {
    const namespaces = new Set(requests.map(({ namespace }) => namespace));
    // A value that these namespaces have in common, as `app=web`, is likely in many more.
    const areValuesCommon = union.values.length * 2 < namespaces.size;
    const isPaused = this.clock.monotonic() < (this.pausedUntil.get(name) ?? 0);
    if (namespaces.size < FEWEST_NAMESPACES || areValuesCommon || isPaused) return undefined;

    const pause = () => this.pausedUntil.set(name, this.clock.monotonic() + PAUSE_AFTER_SETBACK);
    const objects = await catchFailure(list({ labels: [union] }));
    if (objects instanceof Failure || !areLabelled(objects, union)) {
      pause();
      return undefined;
    }
    const byNamespace = groupBy(objects, ({ metadata }) => metadata.namespace);
    const wanted = sumOf([...namespaces], (each) => byNamespace.get(each)?.length ?? 0);
    if (objects.length - wanted > Math.max(wanted, TOLERATED_SURPLUS)) pause();
    return byNamespace;
  }
}
