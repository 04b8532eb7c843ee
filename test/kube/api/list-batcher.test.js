import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Failure } from '../../../src/base/errors.ts';
import { ListBatcher } from '../../../src/kube/api/list-batcher.ts';
import { describeSelector, matches, parseSelector } from '../../../src/kube/labels.ts';
import { manualClock } from '../../support/clock.js';

const pod = (namespace, name, labels) => ({ metadata: { namespace, name, labels } });
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** A batcher before a server with these pods. `alter` may change an answer, or throw. */
function serving(pods, alter = (objects) => objects) {
  const clock = manualClock();
  const batcher = new ListBatcher(clock);
  /** The names that each `[namespace, selector]` gets, and what reached the server. */
  async function listTogether(lists) {
    const asked = [];
    const list = async ({ namespace, labels }) => {
      asked.push(`${namespace ?? '*'}: ${describeSelector(labels)}`);
      const found = pods
        .filter(({ metadata }) => !namespace || metadata.namespace === namespace)
        .filter(({ metadata }) => matches(metadata.labels, labels));
      return alter(found, namespace);
    };
    const listing = Promise.allSettled(
      lists.map(([namespace, selector]) =>
        batcher.list('pods', { namespace, labels: parseSelector(selector) }, list),
      ),
    );
    await clock.advance(1000);
    const names = (await listing).map(
      ({ value, reason }) => value?.map(({ metadata }) => metadata.name).join() ?? reason.message,
    );
    return { asked, names, across: asked.filter((each) => each.startsWith('*')) };
  }
  return { clock, listTogether };
}

const without = (field) => (objects) =>
  objects.map(({ metadata }) => ({ metadata: { ...metadata, [field]: undefined } }));

const SHOP = [
  pod('shop', 'api', { app: 'api' }),
  pod('shop', 'web', { app: 'web', track: 'stable' }),
  pod('shop', 'canary', { app: 'web', track: 'canary' }),
  pod('shop', 'db', { app: 'db' }),
];
const SELECTORS = ['app=api', 'app=web,track=stable', 'app=gone', 'track'];
const IN_SHOP = SELECTORS.map((selector) => ['shop', selector]);
const NAMES = ['api', 'web', '', 'web,canary'];

test('lists that come together share a request, and each gets its own objects', async () => {
  const { asked, names } = await serving(SHOP).listTogether(IN_SHOP);
  assert.deepEqual([asked, names], [['shop: track', 'shop: app in (api,web,gone)'], NAMES]);
});

test('a list that comes alone is asked for as it is', async () => {
  const { asked } = await serving(SHOP).listTogether([IN_SHOP[1]]);
  assert.deepEqual(asked, ['shop: app=web,track=stable']);
});

test('an API that leaves labels out is asked once for each', async () => {
  assert.deepEqual((await serving(SHOP, without('labels')).listTogether(IN_SHOP)).names, NAMES);
});

test('a batch has a largest size', async () => {
  const { asked, names } = await serving(SHOP).listTogether(Array(60).fill(['shop', 'app=db']));
  assert.deepEqual([asked.length, [...new Set(names)]], [3, ['db']]);
});

/** So many namespaces, each with one pod and one list. */
function teams(count, labelsOf = (index) => ({ app: `app${index}` })) {
  const selectorOf = (index) => Object.entries(labelsOf(index))[0].join('=');
  return {
    pods: times(count, (index) => pod(`team${index}`, `pod${index}`, labelsOf(index))),
    lists: times(count, (index) => [`team${index}`, selectorOf(index)]),
    own: times(count, (index) => `pod${index}`),
  };
}

const { pods, lists, own } = teams(12);

test("many namespaces share a request, and none gets another's objects", async () => {
  const strangers = [pod('team1', 'stranger', { app: 'app0' }), pod('x', 'y', { app: 'app0' })];
  const { asked, names } = await serving([...pods, ...strangers]).listTogether(lists);
  assert.deepEqual(asked, [`*: app in (${times(12, (index) => `app${index}`).join()})`]);
  assert.deepEqual(names, own);
});

test('each key of a label has a request of its own', async () => {
  const mixed = teams(24, (index) => ({ [index % 2 ? 'name' : 'app']: `app${index}` }));
  const { asked, across, names } = await serving(mixed.pods).listTogether(mixed.lists);
  assert.deepEqual([asked.length, across.length, names], [2, 2, mixed.own]);
});

for (const [which, each] of Object.entries({
  'a few namespaces': teams(9),
  'namespaces with the same label': teams(40, () => ({ app: 'web' })),
})) {
  test(`${which} are asked one by one`, async () => {
    const { across, names } = await serving(each.pods).listTogether(each.lists);
    assert.deepEqual([across, names], [[], each.own]);
  });
}

test('a full batch does not wait for its window to end', async () => {
  const clock = manualClock();
  const batcher = new ListBatcher(clock, 250);
  const asked = [];
  const list = async (query) => {
    asked.push(query);
    return [];
  };
  for (const [namespace, selector] of teams(51).lists) {
    void batcher.list('pods', { namespace, labels: parseSelector(selector) }, list);
  }
  await Promise.resolve();
  assert.equal(asked[0].labels[0].values.length, 50);
  assert.deepEqual(clock.pending(), [250]);
});

test('a selector stays short enough for a URL', async () => {
  const long = (text) => text.padStart(63, 'a');
  const many = teams(40, (index) => ({ app: long(`new${index}`) }));
  const either = many.lists.map(([namespace], index) => [
    namespace,
    `app in (${long(`old${index}`)},${long(`new${index}`)})`,
  ]);
  const { asked, names } = await serving(many.pods).listTogether(either);
  assert.deepEqual([asked.length, names], [2, many.own]);
  assert.ok(asked.every((each) => encodeURIComponent(each).length < 4100));
});

const refuse = () => {
  throw new Failure('refused');
};
const acrossOnly = (alter) => (objects, namespace) => (namespace ? objects : alter(objects));
const STRANGERS = times(600, (index) => pod('other', `stranger${index}`, { app: 'app0' }));

for (const [what, alter] of Object.entries({
  fails: refuse,
  'has no labels': without('labels'),
  'is mostly of other namespaces': (objects) => [...objects, ...STRANGERS],
})) {
  test(`a list across namespaces that ${what} changes no answer, and is left for ten minutes`, async () => {
    const { clock, listTogether } = serving(pods, acrossOnly(alter));
    for (const [wait, expected] of [
      [0, 1],
      [590_000, 0],
      [10_000, 1],
    ]) {
      await clock.advance(wait);
      const { across, names } = await listTogether(lists);
      assert.deepEqual([across.length, names], [expected, own]);
    }
  });
}

for (const [what, alter] of Object.entries({
  'leaves namespaces out': (objects) => objects.slice(3),
  'names no namespace': without('namespace'),
})) {
  test(`an answer that ${what} is not taken to mean that they are empty`, async () => {
    assert.deepEqual((await serving(pods, acrossOnly(alter)).listTogether(lists)).names, own);
  });
}

test('a server that fails every list gives each the failure, and none an empty list', async () => {
  const { names } = await serving(pods, refuse).listTogether([...lists, ...IN_SHOP]);
  assert.deepEqual(new Set(names), new Set(['refused']));
});
