// Serves a member's PodMetrics, as metrics-server would.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { ApiError } from '../api.ts';
import { pkiFiles } from '../credentials.ts';
import { messageOf } from '../errors.ts';
import { HOST } from '../ports.ts';
import type { Member, Pod } from './member.ts';
import { isReady, workloadOf } from './pods.ts';

export const METRICS = 'metrics.k8s.io/v1beta1';

const ROOT = `/apis/${METRICS}`;
const PODS = /^(\/namespaces\/[^/]+)?\/pods(\/[^/]+)?$/;
const DISCOVERY = {
  apiVersion: 'v1',
  kind: 'APIResourceList',
  groupVersion: METRICS,
  resources: [
    {
      name: 'pods',
      singularName: '',
      namespaced: true,
      kind: 'PodMetrics',
      verbs: ['get', 'list'],
    },
  ],
};

/** A workload's load is shared evenly by its ready pods in all members. */
function podMetrics(pod: Pod, member: Member, fleet: Member[]) {
  const workload = workloadOf(pod);
  const total = Number(member.lab.switches.read('load', workload) ?? 0);
  const sharers = fleet
    .flatMap(({ pods }) => pods.all())
    .filter((other) => isReady(other) && workloadOf(other) === workload);
  const { containers } = pod.spec;
  const cpu = `${Math.round(total / Math.max(sharers.length, 1) / containers.length)}m`;
  const { name, namespace, labels } = pod.metadata;
  return {
    apiVersion: METRICS,
    kind: 'PodMetrics',
    metadata: { name, namespace, labels },
    timestamp: new Date().toISOString(),
    window: '15s',
    containers: containers.map((one) => ({ name: one.name, usage: { cpu, memory: '32Mi' } })),
  };
}

async function answer({ pathname, searchParams }: URL, member: Member, fleet: Member[]) {
  if (pathname === ROOT) return DISCOVERY;
  const rest = pathname.slice(ROOT.length);
  if (!pathname.startsWith(ROOT) || !PODS.test(rest)) throw new ApiError(404, 'not found');

  // The API server applies the selector.
  const query = new URLSearchParams({ labelSelector: searchParams.get('labelSelector') ?? '' });
  const found = await member.api.get<Pod | { items: Pod[] }>(`/api/v1${rest}?${query.toString()}`);
  if (!('items' in found)) return podMetrics(found, member, fleet);
  const items = found.items.filter(isReady).map((pod) => podMetrics(pod, member, fleet));
  return { apiVersion: METRICS, kind: 'PodMetricsList', metadata: {}, items };
}

export function serveMetrics(member: Member, fleet: Member[], port: number): void {
  const pki = pkiFiles(member.lab.directory);
  const tls = {
    key: readFileSync(pki.key),
    cert: readFileSync(pki.cert),
    ca: readFileSync(pki.proxyCert),
    requestCert: true,
  };
  const server = createServer(tls, (request, response) => {
    const send = (code: number, body: unknown) => {
      response.writeHead(code, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    };
    answer(new URL(request.url ?? '/', `https://${HOST}`), member, fleet).then(
      (body) => send(200, body),
      (error: unknown) => {
        const code = error instanceof ApiError ? error.status : 500;
        const message = messageOf(error);
        send(code, { apiVersion: 'v1', kind: 'Status', status: 'Failure', code, message });
      },
    );
  });
  server.listen(port, HOST);
}
