import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ListBatcher } from '../../../src/kube/api/list-batcher.ts';
import { describeSelector, matches, parseSelector } from '../../../src/kube/labels.ts';
import { manualClock } from '../../support/clock.js';

const PODS = {
  api: { app: 'api' },
  web: { app: 'web', track: 'stable' },
  canary: { app: 'web', track: 'canary' },
  db: { app: 'db' },
};

/** The names that each selector gets, and the selectors that reached the server. */
async function listTogether(selectors, { repeatsLabels = true } = {}) {
  const clock = manualClock();
  const batcher = new ListBatcher(clock);
  const asked = [];
  const list = async (selector) => {
    asked.push(describeSelector(selector));
    return Object.entries(PODS)
      .filter(([, labels]) => matches(labels, selector))
      .map(([name, labels]) => ({ metadata: { name, ...(repeatsLabels && { labels }) } }));
  };
  const listing = Promise.all(
    selectors.map((selector) => batcher.list('pods', parseSelector(selector), list)),
  );
  await clock.advance(1000);
  const lists = await listing;
  return { asked, names: lists.map((each) => each.map(({ metadata }) => metadata.name).join()) };
}

const SELECTORS = ['app=api', 'app=web,track=stable', 'app=gone', 'track'];
const NAMES = ['api', 'web', '', 'web,canary'];

test('lists that come together share a request, and each gets its own objects', async () => {
  const { asked, names } = await listTogether(SELECTORS);
  assert.deepEqual([asked, names], [['track', 'app in (api,web,gone)'], NAMES]);
});

test('a list that comes alone is asked for as it is', async () => {
  assert.deepEqual((await listTogether([SELECTORS[1]])).asked, [SELECTORS[1]]);
});

test('an API that leaves labels out is asked once for each', async () => {
  assert.deepEqual((await listTogether(SELECTORS, { repeatsLabels: false })).names, NAMES);
});

test('a batch has a largest size', async () => {
  const { asked, names } = await listTogether(Array(60).fill('app=db'));
  assert.deepEqual([asked.length, [...new Set(names)]], [3, ['db']]);
});
