// Measures a preview that reads large members, behind a proxy that plays their Nodes and Pods.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { needing } from '../../test/support/nodes.js';
import { binding, BY_ROOM, cluster } from '../../test/support/objects.js';
import { startProxy } from '../../test/support/proxy.js';
import { directoryWith } from '../../test/support/run.js';
import { BINARY, followPeak } from './measure.js';
import { servePage } from './pages.js';

const numbers = (length) => Array.from({ length }, (_, index) => index);
const MEMBERS = numbers(10).map((index) => `member${index}`);
const NODES = numbers(1000);
const PODS = numbers(20_000);
const WORKLOADS = numbers(200);

/** Real objects are mostly fields that an estimator does not read. */
const bulk = (size, prefix) =>
  numbers(size).map((index) => ({ name: `${prefix}_${index}`, value: `${index}`.padEnd(50, '-') }));

const nodeAt = (index) => ({
  metadata: {
    name: `node-${index}`,
    labels: Object.fromEntries([
      ['kubernetes.io/hostname', `node-${index}`],
      ...numbers(15).map((label) => [`example.com/label-${label}`, `value-${index % 7}`]),
    ]),
  },
  status: { allocatable: { cpu: '16', memory: '64Gi', pods: '110' }, images: bulk(80, 'image') },
});

function podAt(index) {
  const requests = { cpu: `${100 + (index % 900)}m`, memory: `${128 + (index % 2000)}Mi` };
  const containers = ['app', 'sidecar'].map((name) => ({
    name,
    env: bulk(20, name),
    resources: { requests },
  }));
  return {
    metadata: { name: `pod-${index}`, namespace: 'default', managedFields: bulk(30, 'field') },
    spec: { nodeName: `node-${index % NODES.length}`, containers },
    status: { phase: 'Running' },
  };
}

function playMembers(request, response) {
  const url = new URL(request.url, 'https://proxy');
  if (url.pathname.endsWith('/proxy/api/v1/nodes')) return servePage(NODES, url, response, nodeAt);
  return url.pathname.endsWith('/proxy/api/v1/pods') && servePage(PODS, url, response, podAt);
}

async function measure(args, home) {
  const started = performance.now();
  const env = { KUBECONFIG: path.join(home, 'config'), HOME: home };
  const child = spawn(BINARY, args.split(' '), {
    cwd: home,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const [stdout, peak] = await Promise.all([text(child.stdout), followPeak(child, 20)]);
  assert.equal(child.exitCode, 0);
  console.log(`${args}: ${((performance.now() - started) / 1000).toFixed(1)} s, ${peak} MiB`);
  return stdout;
}

export async function benchEstimator(plane) {
  const status = { resourceSummary: { allocatable: { cpu: '16k', pods: '110k' } } };
  for (const name of MEMBERS) await plane.create(cluster(name, { status }));
  for (const index of WORKLOADS) {
    const spec = needing({ cpu: `${100 + index}m` });
    await plane.create(binding(`web-${index}`, { placement: BY_ROOM, spec }));
  }
  const cleanups = [];
  const proxy = await startProxy({ after: (each) => cleanups.push(each) }, plane, playMembers);
  try {
    const home = directoryWith({ config: plane.kubeconfig({ cluster: proxy.cluster }) });
    const preview = 'rebalance --all --dry-run -o json';
    const live = JSON.parse(await measure(`${preview} --estimator`, home)).items;
    assert.equal(
      live.filter(({ exact }) => exact).length,
      WORKLOADS.length,
      'a member was not read',
    );
    await measure('snapshot fleet.json.gz --estimator', home);
    const saved = JSON.parse(await measure(`${preview} --snapshot fleet.json.gz`, home)).items;
    assert.deepEqual(saved, live);
    console.log(
      `A Pod is ${JSON.stringify(podAt(1)).length} bytes, a Node ${JSON.stringify(nodeAt(1)).length}.`,
    );
  } finally {
    for (const cleanup of cleanups) cleanup();
  }
}
