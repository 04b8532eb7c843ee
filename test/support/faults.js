import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { answer, startProxy } from './proxy.js';
import { directoryWith } from './run.js';

const refusal =
  (code, headers) =>
  ({ response }) =>
    answer(response, code, { kind: 'Status', code }, headers);

const afterTheWrite = (strike) => async (exchange) => {
  (await exchange.forward()).resume();
  strike(exchange);
};

const reset = ({ response }) => response.destroy();

/** Each strikes every other try of a write, unless it chooses its own victims. */
export const FAULTS = {
  '429s': {
    strike: refusal(429, { 'retry-after': '0' }),
    chooses: (_request, tries) => tries % 2 === 1,
  },
  '500s': { strike: refusal(500) },
  '504s after the write': { strike: afterTheWrite(refusal(504)) },
  'resets before the write': { strike: reset },
  'resets after the write': { strike: afterTheWrite(reset) },
  'stalled replies': { strike: afterTheWrite(() => {}), flags: '--request-timeout 1500ms' },
  'expired credentials': {
    strike({ response, rotateToken }) {
      rotateToken();
      refusal(401)({ response });
    },
  },
  'a kill after each write': {
    strike: afterTheWrite(({ kill }) => kill()),
    // A controller writes these at every start, so it would never get further.
    chooses: ({ method, url }) => method !== 'GET' && !/leases|karmada-system/.test(url),
  },
};

const firstWatches = ({ url }, tries) => url.includes('watch=') && tries <= 2;

export const WATCH_FAULTS = {
  'expired watches': {
    // A real server ends the answer only some time after this event.
    strike({ response }) {
      const event = { type: 'ERROR', object: { kind: 'Status', code: 410 } };
      response.writeHead(200).write(`${JSON.stringify(event)}\n`);
    },
    chooses: firstWatches,
  },
  'watches that break within an event': {
    strike: ({ response }) => response.writeHead(200).write('{"type":', () => response.destroy()),
    chooses: firstWatches,
  },
};

const everyOtherWrite = ({ method }, tries) => method !== 'GET' && tries % 2 === 1;

/**
 * A proxy with one fault, and the means to start commands behind it. Once a command is killed,
 * nothing that it sends arrives, so it cannot tidy up.
 */
export async function startFaultyProxy(test, plane, fault, intercept = () => false) {
  const { strike, chooses = everyOtherWrite, flags = '' } = fault;
  const tokenFile = path.join(directoryWith(), 'token');
  const tries = new Map();
  const faulty = { strikes: 0 };
  let tokens = 0;
  let running;
  const rotateToken = () => writeFileSync(tokenFile, `token-${(tokens += 1)}`);
  const kill = () => {
    running.isKilled = true;
    running.interrupt();
  };

  const proxy = await startProxy(test, plane, async (request, response, forward) => {
    if (running.isKilled) return response.destroy();
    if (request.headers.authorization !== `Bearer token-${tokens}`) {
      return refusal(401)({ response });
    }
    request.headers.authorization = 'Bearer admin';
    const kind = `${request.method} ${request.url.replace(/(\?(watch=)?).*/, '$1')}`;
    tries.set(kind, (tries.get(kind) ?? 0) + 1);
    if (!chooses(request, tries.get(kind))) return intercept(request, response);
    faulty.strikes += 1;
    await strike({ response, forward, kill, rotateToken });
    return true;
  });

  rotateToken();
  faulty.start = (line, options) => {
    const connection = { cluster: proxy.cluster, user: { tokenFile } };
    running = plane.start(`${line} ${flags}`, { ...options, ...connection });
    return running;
  };
  return faulty;
}
