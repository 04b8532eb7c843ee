// Measures the controllers on a real API server, behind a proxy that plays the large fleet.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { armed, binding, cluster, healthy } from '../../test/support/objects.js';
import { answer, startProxy } from '../../test/support/proxy.js';
import { directoryWith, eventually } from '../../test/support/run.js';
import { autoscaledFleet } from './autoscaled-fleet.js';
import { BINARY, median, peakMebibytes } from './measure.js';
import { servePage } from './pages.js';

const ROUNDS = 4;

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const seconds = (milliseconds) => `${(milliseconds / 1000).toFixed(1)} s`;

function stored(object, resourceVersion = '1') {
  const { metadata } = object;
  const uid = metadata.name;
  return { ...object, metadata: { ...metadata, generation: 1, resourceVersion, uid } };
}

/** Runs a controller over the lists, and prints what `observe` says of it. */
async function measure(plane, command, lists, intercept, observe) {
  const cleanups = [];
  const watches = {};
  const scope = { after: (cleanup) => cleanups.push(cleanup) };
  const proxy = await startProxy(scope, plane, (request, response) => {
    const url = new URL(request.url, 'https://proxy');
    const plural = url.pathname.split('/').at(-1);
    if (request.method !== 'GET' || !lists[plural]) return intercept(request, url, response);
    if (!url.searchParams.has('watch')) return servePage(lists[plural], url, response, stored);
    response.writeHead(200).flushHeaders();
    watches[plural] = response;
    return true;
  });
  const home = directoryWith({ config: plane.kubeconfig({ cluster: proxy.cluster }) });
  const child = spawn(BINARY, [command, 'run', '--lease-namespace=default'], {
    env: { KUBECONFIG: path.join(home, 'config'), HOME: home },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(child, 'exit');
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  try {
    const until = (check) => eventually(check, () => `${command} run:\n${log.slice(-2000)}`);
    await until(() => log.includes('leading'));
    console.log(`${await observe({ proxy, watches, until })}; ${peakMebibytes(child.pid)} MiB`);
  } finally {
    child.kill();
    await exited;
    for (const cleanup of cleanups) cleanup();
  }
}

export function benchFailover(plane) {
  const placed = (index, health, metadata) => {
    const on = { [`member${index % 100}`]: 3 };
    return binding(`app${index}`, { on, spec: armed(), status: healthy(on, health), metadata });
  };
  const lists = {
    resourcebindings: times(30_000, (index) => placed(index)),
    clusters: times(100, (index) => cluster(`member${index}`)),
  };
  const evictedAt = [];
  const intercept = ({ method }, { pathname }, response) => {
    if (method !== 'PATCH' || !pathname.includes('resourcebindings')) return false;
    evictedAt.push(Date.now());
    return answer(response, 200, {});
  };

  /** Shows the controller a timer with one second left, and gives how late the eviction comes. */
  async function lateness(index, { watches, until }) {
    const runningSince = new Date();
    const timer = {
      [`unhealthy.kubectl-karmada.io/member${index}`]: JSON.stringify({ runningSince }),
    };
    const annotations = { ...placed(index).metadata.annotations, ...timer };
    const object = stored(placed(index, 'Unhealthy', { annotations }), '2');
    watches.resourcebindings.write(`${JSON.stringify({ type: 'MODIFIED', object })}\n`);
    return (await until(() => evictedAt[index])) - (runningSince.getTime() + 1000);
  }

  return measure(plane, 'failover', lists, intercept, async (running) => {
    await sleep(20_000);
    const writes = running.proxy.writes().filter(({ url }) => !url.includes('/leases'));
    const delays = [];
    for (let index = 0; index < 9; index += 1) delays.push(await lateness(index, running));
    return (
      `failover run, 30,000 bindings: ${writes.length} writes beside the Lease in 20 idle seconds; ` +
      `evicts ${median(delays)} ms after a deadline, and ${Math.max(...delays)} ms at worst`
    );
  });
}

function autoscale(plane, namespaces) {
  const fleet = autoscaledFleet(1000, namespaces);
  const { lists } = fleet;

  // The watch is silent, so the controller writes the status after every decision.
  const decisions = lists.federatedhpas.map(() => []);
  let firstLook;
  let reads = 0;
  const intercept = async ({ method, body }, url, response) => {
    const [name, index] = /app(\d+)/.exec(url.pathname) ?? [];
    if (url.pathname.includes('/proxy/')) {
      reads += 1;
      return fleet.answerAsMember(url, response);
    }
    if (!name) return false;
    firstLook ??= Date.now();
    if (method === 'GET') return answer(response, 200, fleet.scaleOf(name));
    if (body.includes('ValidMetricFound')) decisions[index].push(Date.now());
    return answer(response, 200, stored(lists.federatedhpas[index]));
  };

  return measure(plane, 'fhpa', lists, intercept, async ({ until }) => {
    for (let round = 0; round < ROUNDS; round += 1) {
      await until(() => decisions.every((each) => each[round]));
    }
    const firstRound = Math.max(...decisions.map(([first]) => first)) - firstLook;
    const gaps = decisions.flatMap((each) => each.slice(1).map((at, round) => at - each[round]));
    return (
      `fhpa run, 1,000 objects in ${namespaces} namespaces: all decided in ${seconds(firstRound)}; ` +
      `then each every ${seconds(median(gaps))}, and ${seconds(Math.max(...gaps))} at worst; ` +
      `${Math.round(reads / ROUNDS)} reads of members a round`
    );
  });
}

export async function benchAutoscaler(plane) {
  for (const namespaces of [20, 1000]) await autoscale(plane, namespaces);
}
