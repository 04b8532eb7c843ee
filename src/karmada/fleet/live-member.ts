// Reads a member through Karmada's cluster proxy.
import { Failure } from '../../base/errors.ts';
import { Client } from '../../kube/api/client.ts';
import { isExpired } from '../../kube/api/errors.ts';
import { pathOf } from '../../kube/api/paths.ts';
import type { ApiRequest, Transport } from '../../kube/api/transport.ts';
import { describeSelector } from '../../kube/labels.ts';
import { apiVersionOf, type ObjectKey, type RawObject, type Resource } from '../../kube/objects.ts';
import { CLUSTERS } from '../api/resources.ts';
import type { MemberGate } from './member-gate.ts';
import { MemberFailure, type MemberReader, type MemberListOptions, type Tally } from './member.ts';
import { isAbsent, toMemberFailure, type MemberRequest } from './proxy-errors.ts';

/** For each request, so that a list may have any number of pages. */
const TIME_LIMIT = 5000;
/** A list that expires between pages is read again whole, in a single request. */
const WHOLE_LIST_TIME_LIMIT = 120_000;
/** Many members are tallied at once, and each page of Pods is megabytes. */
const TALLIED_PAGE_SIZE = '200';
/** A member that has answered is alive, and its pages share the network with all the others'. */
const LATER_PAGE_TIME_LIMIT = 30_000;

type Query = ApiRequest['query'];

/** Makes the requests of one read, each through the gate. */
class GatedClient extends Client {
  private readonly gate: MemberGate;
  private readonly route: string;
  private readonly signal: AbortSignal;
  timeLimit = TIME_LIMIT;

  constructor({ name, transport, gate }: LiveMember, { group }: Resource, signal: AbortSignal) {
    super(transport, pathOf(CLUSTERS, { name }, 'proxy'));
    this.gate = gate;
    // A member's metrics API can fall silent while its API server answers.
    this.route = `${name} ${group}`;
    this.signal = signal;
  }

  override async callForText(request: ApiRequest, action: string): Promise<string> {
    const limit = { milliseconds: this.timeLimit, signal: this.signal };
    try {
      return await this.gate.read(this.route, limit, (signal) =>
        super.callForText({ ...request, signal }, action),
      );
    } catch (error) {
      if (isExpired(error)) this.timeLimit = WHOLE_LIST_TIME_LIMIT;
      throw error;
    }
  }
}

export class LiveMember implements MemberReader {
  readonly name: string;
  readonly transport: Transport;
  readonly gate: MemberGate;

  constructor(name: string, transport: Transport, gate: MemberGate) {
    this.name = name;
    this.transport = transport;
    this.gate = gate;
  }

  list(resource: Resource, { namespace, labels, signal }: MemberListOptions): Promise<RawObject[]> {
    return this.read({ verb: 'list', resource }, signal, (client) =>
      client.list(resource, { namespace, labelSelector: describeSelector(labels) }),
    );
  }

  tally<T>(resource: Resource, tally: Tally<T>, signal: AbortSignal): Promise<T> {
    const { fieldSelector, start, add } = tally;
    const readAll = async (client: GatedClient) => {
      const total = start();
      await client.visit(resource, { fieldSelector }, TALLIED_PAGE_SIZE, (object) => {
        client.timeLimit = LATER_PAGE_TIME_LIMIT;
        add(total, object);
      });
      return total;
    };
    return this.read({ verb: 'list', resource }, signal, (client) =>
      readAll(client).catch((error: unknown) => {
        if (!isExpired(error)) throw error;
        return readAll(client);
      }),
    );
  }

  find(
    resource: Resource,
    key: ObjectKey,
    { subresource, signal }: { subresource?: string; signal: AbortSignal },
  ): Promise<RawObject | undefined> {
    const request = { verb: 'get', resource, name: key.name, subresource } as const;
    return this.readIfPresent(request, signal, (client) =>
      client.read<RawObject>(resource, key, { subresource }),
    );
  }

  /** The end of one container's log. */
  logOf(pods: Resource, pod: ObjectKey, query: Query, signal: AbortSignal): Promise<string> {
    const request = {
      method: 'GET',
      path: pathOf(pods, pod, 'log'),
      query,
      accept: '*/*',
    } as const;
    return this.read(
      { verb: 'get', resource: pods, name: pod.name, subresource: 'log' },
      signal,
      (client) => client.callForText(request, `read the log of ${pod.name}`),
    );
  }

  /** For the metrics APIs, whose paths name no collection. Empty when there is no such metric. */
  async itemsAt(
    api: Resource,
    { path, query, signal }: { path: string; query: Query; signal: AbortSignal },
  ): Promise<unknown[]> {
    const request = { method: 'GET', path: `/apis/${apiVersionOf(api)}/${path}`, query } as const;
    const list = await this.readIfPresent({ verb: 'list', resource: api }, signal, (client) =>
      client.call<{ items?: unknown[] }>(request, `read ${path}`),
    );
    return list?.items ?? [];
  }

  private readIfPresent<T>(
    request: MemberRequest,
    signal: AbortSignal,
    send: (client: Client) => Promise<T>,
  ): Promise<T | undefined> {
    return this.read(request, signal, (client) =>
      send(client).catch((error: unknown) => {
        if (isAbsent(error, request)) return undefined;
        throw error;
      }),
    );
  }

  private async read<T>(
    request: MemberRequest,
    signal: AbortSignal,
    send: (client: GatedClient) => Promise<T>,
  ): Promise<T> {
    try {
      return await send(new GatedClient(this, request.resource, signal));
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof Failure) || error instanceof MemberFailure) throw error;
      throw toMemberFailure(error, request);
    }
  }
}
