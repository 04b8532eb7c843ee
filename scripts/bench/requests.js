// Counts a command's requests to a real API server, behind a proxy that plays the fleet.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { groupBy } from '../../src/base/collections.ts';
import { crd } from '../../test/support/crds.js';
import { startProxy } from '../../test/support/proxy.js';
import { directoryWith } from '../../test/support/run.js';
import { BINARY } from './measure.js';
import { servePage } from './pages.js';
import { platformPolicy, propagatedFleetOf } from './propagated-fleet.js';

const SMALL = 500;
const LARGE = 5000;

const pluralOf = ({ kind }) => `${kind.toLowerCase().replace(/y$/, 'ie')}s`;
const policyCrd = (kind, scope) =>
  crd('policy.karmada.io/v1alpha1', kind, scope, { plural: pluralOf({ kind }) });
const urlOf = ({ url }) => new URL(url, 'https://proxy');

/** By path. The later pages of a list are not counted. */
function countsOf(requests) {
  const urls = requests.map(urlOf).filter(({ searchParams }) => !searchParams.get('continue'));
  const byPath = groupBy(urls, ({ pathname }) => pathname);
  return Object.fromEntries(Array.from(byPath, ([pathname, own]) => [pathname, own.length]));
}

async function runOn(plane, size, args) {
  const lists = groupBy(propagatedFleetOf(size).items, pluralOf);
  const cleanups = [];
  const scope = { after: (cleanup) => cleanups.push(cleanup) };
  const proxy = await startProxy(scope, plane, (request, response) => {
    const url = urlOf(request);
    const items = lists.get(url.pathname.split('/').at(-1));
    return items !== undefined && servePage(items, url, response);
  });
  try {
    const home = directoryWith({ config: plane.kubeconfig({ cluster: proxy.cluster }) });
    const { stdout } = await promisify(execFile)(BINARY, [...args, '-o', 'json'], {
      env: { KUBECONFIG: path.join(home, 'config'), HOME: home },
      maxBuffer: Infinity,
    });
    return { requests: proxy.requests, report: JSON.parse(stdout) };
  } finally {
    for (const cleanup of cleanups) cleanup();
  }
}

/** `check` is given each report and its fleet's size, and shows that the work was done. */
async function compareRequests(plane, args, check) {
  await plane.install(
    policyCrd('ClusterPropagationPolicy', 'Cluster'),
    policyCrd('OverridePolicy', 'Namespaced'),
    policyCrd('ClusterOverridePolicy', 'Cluster'),
  );
  const requestsFor = async (size) => {
    const { requests, report } = await runOn(plane, size, args);
    check(report, size);
    return requests;
  };
  const small = countsOf(await requestsFor(SMALL));
  const requests = await requestsFor(LARGE);
  const large = countsOf(requests);
  assert.deepEqual(large, small, `the requests of ${args[0]} grow with the fleet`);
  const counts = Object.values(large);
  console.log(
    `${args[0]}, on ${SMALL} workloads and on ${LARGE}: the same ${counts.length} paths, each asked ` +
      `at most ${Math.max(...counts)} times; ${requests.length} requests with the larger's pages`,
  );
}

export function benchStatusRequests(plane) {
  return compareRequests(plane, ['status', '-A'], ({ items }, size) => {
    assert.equal(items.length, size, 'status missed some workloads');
  });
}

export function benchPlanRequests(plane) {
  const folder = directoryWith({ 'edit.json': JSON.stringify(platformPolicy(1)) });
  return compareRequests(plane, ['plan', '-f', folder], ({ totals }, size) => {
    assert.equal(totals.workloads, size / 2, 'plan missed some workloads');
  });
}
