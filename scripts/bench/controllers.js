// Measures the controllers on a real API server, behind a proxy that plays the large fleet.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { autoscaler, pods } from '../../test/support/autoscalers.js';
import { armed, binding, cluster, healthy } from '../../test/support/objects.js';
import { answer, startProxy } from '../../test/support/proxy.js';
import { directoryWith, ROOT } from '../../test/support/run.js';
import { withControlPlane } from '../with-control-plane.js';

const BINARY = path.join(ROOT, 'dist', 'kubectl-karmada');
const MEMBERS = Array.from({ length: 10 }, (_, index) => `member${index}`);
const MEMBER_DELAY = 50;
const PAGE = 500;

const times = (count, make) =>
  Array.from({ length: count }, (_, index) => make(`app${index}`, index));
const stored = (object) => ({
  ...object,
  metadata: { ...object.metadata, generation: 1, resourceVersion: '1', uid: object.metadata.name },
});
const peakMebibytes = (pid) =>
  Math.round(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024);

/** Serves a list in pages, and a watch that stays silent. */
function serveList(items, { searchParams }, response) {
  if (searchParams.has('watch')) return response.writeHead(200).flushHeaders() ?? true;
  const first = Number(searchParams.get('continue'));
  const metadata = {
    resourceVersion: '1',
    continue: first + PAGE < items.length ? String(first + PAGE) : undefined,
  };
  return answer(response, 200, { metadata, items: items.slice(first, first + PAGE).map(stored) });
}

async function measure(plane, command, lists, intercept, observe) {
  const cleanups = [];
  const proxy = await startProxy(
    { after: (cleanup) => cleanups.push(cleanup) },
    plane,
    (request, response) => {
      const url = new URL(request.url, 'https://proxy');
      const items = request.method === 'GET' && lists[url.pathname.split('/').at(-1)];
      return items ? serveList(items, url, response) : intercept(request, url, response);
    },
  );
  const KUBECONFIG = path.join(
    directoryWith({ config: plane.kubeconfig({ cluster: proxy.cluster }) }),
    'config',
  );
  const env = { KUBECONFIG, HOME: directoryWith() };
  const child = spawn(BINARY, [command, 'run', '--lease-namespace=default'], {
    env,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  try {
    console.log(`${await observe(proxy)}; at most ${peakMebibytes(child.pid)} MiB`);
  } finally {
    child.kill();
    await once(child, 'exit');
    for (const cleanup of cleanups) cleanup();
  }
}

function idleFailover(plane) {
  const resourcebindings = times(30_000, (name, index) => {
    const on = { [`member${index % 100}`]: 3 };
    return binding(name, { on, spec: armed(), status: healthy(on) });
  });
  const clusters = times(100, (_, index) => cluster(`member${index}`));
  return measure(
    plane,
    'failover',
    { resourcebindings, clusters },
    () => false,
    async (proxy) => {
      await sleep(20_000);
      const writes = proxy.writes().filter(({ url }) => !url.includes('/leases'));
      return `failover run, 30,000 healthy bindings for 20 s: ${writes.length} writes beside the Lease`;
    },
  );
}

function busyAutoscaler(plane) {
  const on = Object.fromEntries(MEMBERS.map((member) => [member, 1]));
  const federatedhpas = times(1000, (name) =>
    autoscaler({
      metadata: { name },
      scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name },
    }),
  );
  const lists = {
    federatedhpas,
    resourcebindings: times(1000, (name) => binding(name, { on })),
    clusters: MEMBERS.map((name) => cluster(name)),
  };
  const looks = [];
  const decided = new Map();
  const intercept = async ({ method, body }, { pathname }, response) => {
    const [, member] = /clusters\/(\w+)\/proxy/.exec(pathname) ?? [];
    const [, name] = /\/(app\d+)\b/.exec(pathname) ?? [];
    if (member) {
      await sleep(MEMBER_DELAY);
      const [pod, metrics] = pods(member, 1, '50m');
      return answer(response, 200, {
        metadata: {},
        items: [pathname.includes('metrics') ? metrics : pod],
      });
    }
    if (!name) return false;
    if (method === 'GET') {
      looks.push(Date.now());
      return answer(response, 200, {
        apiVersion: 'autoscaling/v1',
        kind: 'Scale',
        metadata: { name },
        spec: { replicas: 10 },
        status: { selector: 'app=web' },
      });
    }
    if (body.includes('ValidMetricFound') && !decided.has(name)) decided.set(name, Date.now());
    return answer(response, 200, stored(federatedhpas[Number(name.slice(3))]));
  };
  return measure(plane, 'fhpa', lists, intercept, async () => {
    for (let waited = 0; waited < 50 && decided.size < federatedhpas.length; waited += 1)
      await sleep(1000);
    const seconds = (Math.max(...decided.values()) - looks[0]) / 1000;
    return `fhpa run, 10 members ${MEMBER_DELAY} ms away: the first round of ${decided.size} objects takes ${seconds.toFixed(1)} s`;
  });
}

await withControlPlane(async (plane) => {
  await idleFailover(plane);
  await busyAutoscaler(plane);
});
