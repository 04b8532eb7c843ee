// Sends requests to one server, with kubectl's retries, time limit and warnings.
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import { gunzipSync } from 'node:zlib';
import type { Clock } from '../../base/clock.ts';
import { codeOf, Failure } from '../../base/errors.ts';
import { formatDuration } from '../duration.ts';
import type { Host } from '../host.ts';
import { Credentials, type CredentialOptions, type Identity } from './credentials.ts';
import type { Endpoint } from './endpoint.ts';
import { Unreachable } from './errors.ts';
import { describeNetworkError, open, openFollowingRedirects } from './http.ts';
import { ServerClock } from './server-clock.ts';

export interface ApiRequest {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: string;
  query?: Record<string, string | undefined>;
  accept?: string;
  body?: { type: string; value: unknown };
  /** The answer comes from a member, so its Date header is not this server's time. */
  isProxied?: boolean;
  signal?: AbortSignal;
}

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
}

export interface TransportOptions extends CredentialOptions {
  /** Milliseconds for each request; zero means no limit. */
  requestTimeout: number;
  userAgent: string;
  log?: (line: string) => void;
}

const MAX_RETRIES = 10;
const PAUSE_AFTER_RESET = 250;

export class Transport {
  readonly endpoint: Endpoint;
  readonly clock: Clock;
  readonly serverClock: ServerClock;
  private readonly host: Host;
  private readonly options: TransportOptions;
  private readonly credentials: Credentials;

  constructor(endpoint: Endpoint, host: Host, options: TransportOptions) {
    this.endpoint = endpoint;
    this.clock = host.clock;
    this.serverClock = new ServerClock(host.clock);
    this.host = host;
    this.options = options;
    this.credentials = new Credentials(endpoint, host, options);
  }

  /** The server's address, without any password that its URL holds. */
  get address(): string {
    const { origin, pathname } = this.endpoint.server;
    return origin + pathname.replace(/\/$/, '');
  }

  async send(request: ApiRequest): Promise<Reply> {
    const signal = request.signal ?? this.host.signal;
    const attempt = (identity: Identity) => {
      const milliseconds = this.options.requestTimeout;
      const exceeded = () => this.unreachable(`no answer within ${formatDuration(milliseconds)}`);
      return this.clock.withTimeLimit({ milliseconds, signal, exceeded }, (limited) =>
        this.sendWithRetries(request, identity, limited),
      );
    };
    const identity = await this.credentials.current();
    const reply = await attempt(identity);
    const mayRenew = reply.status === 401 && this.credentials.reject(identity);
    return mayRenew ? attempt(await this.credentials.current()) : reply;
  }

  private async sendWithRetries(request: ApiRequest, identity: Identity, signal: AbortSignal) {
    for (let retries = 0; ; retries += 1) {
      const mayRetry = retries < MAX_RETRIES;
      let pause: number | undefined;
      try {
        const reply = await this.exchange(request, identity, signal);
        pause = requestedPause(reply);
        if (pause === undefined || !mayRetry) return reply;
      } catch (error) {
        signal.throwIfAborted();
        // A write may have been carried out before the connection broke.
        const isSafe = request.method === 'GET' && codeOf(error) === 'ECONNRESET';
        if (!isSafe || !mayRetry) throw this.connectionFailure(error);
        pause = PAUSE_AFTER_RESET;
      }
      await this.clock.sleep(pause, signal);
    }
  }

  /** The lines of a watch. For any status but 200, the whole reply instead. */
  async stream(
    request: ApiRequest & { signal: AbortSignal },
  ): Promise<AsyncIterable<string> | Reply> {
    const identity = await this.credentials.current();
    const response = await this.openResponse(request, identity, request.signal, 'identity').catch(
      (error: unknown) => {
        throw this.connectionFailure(error);
      },
    );
    if (response.statusCode === 200) return linesOf(response);
    if (response.statusCode === 401) this.credentials.reject(identity);
    return readReply(response);
  }

  private async exchange(request: ApiRequest, identity: Identity, signal: AbortSignal) {
    const encoding = this.endpoint.cluster['disable-compression'] ? 'identity' : 'gzip';
    return readReply(await this.openResponse(request, identity, signal, encoding));
  }

  private async openResponse(
    request: ApiRequest,
    identity: Identity,
    signal: AbortSignal,
    encoding: string,
  ) {
    const { method, body } = request;
    const url = new URL(this.address + request.path);
    for (const [name, value] of Object.entries(request.query ?? {})) {
      if (value !== undefined) url.searchParams.set(name, value);
    }
    const headers = {
      ...identity.headers,
      accept: request.accept ?? 'application/json',
      'accept-encoding': encoding,
      'user-agent': this.options.userAgent,
      ...(body && { 'content-type': body.type }),
    };
    const started = this.clock.now();
    const sent = { url, method, headers, signal, body: body && JSON.stringify(body.value) };
    // A member must not be able to send the control plane's credentials elsewhere.
    const send = request.isProxied ? open : openFollowingRedirects;
    const response = await send(sent, identity.connections);
    if (!request.isProxied) this.serverClock.observe(response.headers.date);
    this.options.log?.(
      `${method} ${url.href} ${response.statusCode} in ${this.clock.now() - started} ms`,
    );
    warningsIn(response.headers.warning).forEach((warning) => this.host.warn(warning));
    return response;
  }

  private connectionFailure(error: unknown): Failure {
    if (error instanceof Failure) return error;
    if (!/CERT|SIGNATURE|OSSL/.test(codeOf(error) ?? '')) {
      return this.unreachable(describeNetworkError(error));
    }
    return new Failure(`no secure connection to ${this.address}: ${describeNetworkError(error)}`, {
      hint: "check the kubeconfig's certificates and tls-server-name",
    });
  }

  private unreachable(reason: string): Unreachable {
    const { context } = this.endpoint;
    return new Unreachable(`cannot reach the server at ${this.address}: ${reason}`, {
      hint: `check that it is running${context ? `, and that context "${context}" is the right one` : ''}`,
    });
  }
}

/** Closes the reader at the end: left open, it would re-emit a later error with no listener, and crash. */
async function* linesOf(response: IncomingMessage): AsyncGenerator<string> {
  const reader = createInterface({ input: response, crlfDelay: Infinity });
  try {
    yield* reader;
  } finally {
    reader.close();
    response.destroy();
  }
}

async function readReply(response: IncomingMessage): Promise<Reply> {
  const { statusCode: status = 0, headers } = response;
  const bytes = Buffer.concat(await response.toArray());
  const plain = headers['content-encoding'] === 'gzip' ? gunzipSync(bytes) : bytes;
  return { status, headers, text: plain.toString() };
}

function requestedPause({ status, headers }: Reply): number | undefined {
  const seconds = headers['retry-after'] ?? '';
  const isBusy = status === 429 || status >= 500;
  return isBusy && /^\d+$/.test(seconds) ? Number(seconds) * 1000 : undefined;
}

function warningsIn(header = ''): string[] {
  const text = Buffer.from(header, 'latin1').toString();
  const warnings = text.matchAll(/299 \S+ "((?:[^"\\]|\\.)*)"/g);
  return Array.from(warnings, ([, quoted = '']) => quoted.replace(/\\(.)/g, '$1'));
}
