// Counts the requests of `status -A` to a real API server, behind a proxy that plays the fleet.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { groupBy } from '../../src/base/collections.ts';
import { startProxy } from '../../test/support/proxy.js';
import { directoryWith } from '../../test/support/run.js';
import { BINARY } from './measure.js';
import { servePage } from './pages.js';
import { propagatedFleetOf } from './propagated-fleet.js';

const SMALL = 500;
const LARGE = 5000;

const pluralOf = ({ kind }) => `${kind.toLowerCase().replace(/y$/, 'ie')}s`;
const urlOf = ({ url }) => new URL(url, 'https://proxy');

/** By path. The later pages of a list are not counted. */
function countsOf(requests) {
  const urls = requests.map(urlOf).filter(({ searchParams }) => !searchParams.get('continue'));
  const byPath = groupBy(urls, ({ pathname }) => pathname);
  return Object.fromEntries(Array.from(byPath, ([pathname, own]) => [pathname, own.length]));
}

async function requestsFor(plane, size) {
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
    const { stdout } = await promisify(execFile)(BINARY, ['status', '-A', '-o', 'json'], {
      env: { KUBECONFIG: path.join(home, 'config'), HOME: home },
      maxBuffer: Infinity,
    });
    assert.equal(JSON.parse(stdout).items.length, size, 'status missed some workloads');
    return proxy.requests;
  } finally {
    for (const cleanup of cleanups) cleanup();
  }
}

export async function benchStatusRequests(plane) {
  const small = countsOf(await requestsFor(plane, SMALL));
  const requests = await requestsFor(plane, LARGE);
  const large = countsOf(requests);
  assert.deepEqual(large, small, 'the requests of status grow with the fleet');
  const counts = Object.values(large);
  console.log(
    `status -A, on ${SMALL} workloads and on ${LARGE}: the same ${counts.length} paths, each asked ` +
      `at most ${Math.max(...counts)} times; ${requests.length} requests with the larger's pages`,
  );
}
