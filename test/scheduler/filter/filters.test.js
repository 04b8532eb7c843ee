// Which clusters pass the scheduler's filters.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { cluster, LONG_AGO, TAINTED } from '../../support/objects.js';
import { steady } from '../../support/scheduling.js';

/** A Duplicated workload goes to every cluster that passes. */
async function passing(clusters, options) {
  const { after } = await steady(clusters, { replicas: 1, placement: {}, ...options });
  return after.map(({ name }) => name);
}

const expression = (key, operator, ...values) => ({ key, operator, values });
const labels = (...matchExpressions) => ({ labelSelector: { matchExpressions } });
const fields = (...matchExpressions) => ({ fieldSelector: { matchExpressions } });

const FLEET = [
  cluster('a', {
    labels: { env: 'prod', gpu: 'yes' },
    spec: { provider: 'aws', region: 'east', zones: ['east-1', 'east-2'] },
  }),
  cluster('b', {
    labels: { env: 'test' },
    spec: { provider: 'gcp', region: 'west', zones: ['west-1'] },
  }),
  cluster('bare'),
];

describe('clusterAffinity', () => {
  for (const [rule, clusterAffinity, expected] of [
    ['an empty one admits every cluster', {}, ['a', 'b', 'bare']],
    ['clusterNames admits those that it lists', { clusterNames: ['b', 'gone'] }, ['b']],
    ['an empty clusterNames admits every cluster', { clusterNames: [] }, ['a', 'b', 'bare']],
    ['exclude keeps out those that it lists', { exclude: ['a'] }, ['b', 'bare']],
    ['exclude wins over clusterNames', { clusterNames: ['a', 'b'], exclude: ['a'] }, ['b']],
    ['matchLabels needs the value', { labelSelector: { matchLabels: { env: 'test' } } }, ['b']],
    [
      'label In takes any listed value',
      labels(expression('env', 'In', 'prod', 'test')),
      ['a', 'b'],
    ],
    [
      'label NotIn admits a missing label',
      labels(expression('env', 'NotIn', 'prod')),
      ['b', 'bare'],
    ],
    ['label Exists needs only the key', labels(expression('gpu', 'Exists')), ['a']],
    ['label DoesNotExist', labels(expression('env', 'DoesNotExist')), ['bare']],
    [
      'every expression must hold',
      labels(expression('env', 'Exists'), expression('gpu', 'DoesNotExist')),
      ['b'],
    ],
    [
      'NotIn without values is invalid, and matches nothing',
      labels(expression('env', 'NotIn')),
      [],
    ],
    ['a field selects by provider', fields(expression('provider', 'In', 'gcp')), ['b']],
    ['region NotIn admits no region', fields(expression('region', 'NotIn', 'east')), ['b', 'bare']],
    ['zone In needs only one zone listed', fields(expression('zone', 'In', 'east-2')), ['a']],
    ['zone NotIn needs none listed', fields(expression('zone', 'NotIn', 'east-2')), ['b', 'bare']],
    ['zone Exists needs a zone', fields(expression('zone', 'Exists')), ['a', 'b']],
    ['zone DoesNotExist needs none', fields(expression('zone', 'DoesNotExist')), ['bare']],
    [
      'names, labels and fields must all hold',
      {
        clusterNames: ['b', 'bare'],
        ...labels(expression('env', 'Exists')),
        ...fields(expression('region', 'In', 'east')),
      },
      [],
    ],
  ]) {
    test(rule, async () => {
      assert.deepEqual(await passing(FLEET, { placement: { clusterAffinity } }), expected);
    });
  }
});

describe('taints and tolerations', () => {
  const GPU = { key: 'gpu', value: 'a100', effect: 'NoSchedule' };
  const DOWN = { key: 'down', effect: 'NoExecute' };
  const equal = (key, value) => ({ key, operator: 'Equal', value });
  const exists = (key) => ({ key, operator: 'Exists' });

  for (const [rule, taints, clusterTolerations, isAdmitted] of [
    ['NoSchedule keeps a workload out', [GPU], [], false],
    ['NoExecute keeps a workload out', [DOWN], [], false],
    ['PreferNoSchedule does not', [{ ...GPU, effect: 'PreferNoSchedule' }], [], true],
    ['Equal tolerates the same value', [GPU], [equal('gpu', 'a100')], true],
    ['Equal does not tolerate another value', [GPU], [equal('gpu', 't4')], false],
    ['Equal does not tolerate another key', [GPU], [equal('tpu', 'a100')], false],
    ['the default operator is Equal', [GPU], [{ key: 'gpu', value: 'a100' }], true],
    ['no value tolerates a taint with none', [DOWN], [{ key: 'down' }], true],
    ['no value does not tolerate a taint with one', [GPU], [{ key: 'gpu' }], false],
    ['Exists tolerates any value of its key', [GPU], [exists('gpu')], true],
    ['Exists does not tolerate another key', [GPU], [exists('tpu')], false],
    ['an effect tolerates that effect', [DOWN], [{ ...exists(), effect: 'NoExecute' }], true],
    ['an effect tolerates no other', [GPU], [{ ...exists(), effect: 'NoExecute' }], false],
    ['each taint needs a toleration', [GPU, DOWN], [exists('gpu')], false],
    ['each taint may have its own', [GPU, DOWN], [exists('down'), exists('gpu')], true],
  ]) {
    test(rule, async () => {
      const clusters = [cluster('a', { spec: { taints } })];
      const names = await passing(clusters, { placement: { clusterTolerations } });
      assert.deepEqual(names, isAdmitted ? ['a'] : []);
    });
  }
});

describe("a cluster's state", () => {
  const serving = (groupVersion, kind) => ({
    status: { apiEnablements: [{ groupVersion, resources: [{ kind }] }] },
  });
  const CURRENT = { on: { a: 1 } };

  for (const [rule, state, options, isAdmitted] of [
    ['not Ready, but untainted, passes', { ready: 'False' }, {}, true],
    ['being deleted fails', { metadata: { deletionTimestamp: LONG_AGO } }, {}, false],
    ['serving another version of the kind fails', serving('apps/v1beta2', 'Deployment'), {}, false],
    ['serving another kind of the group fails', serving('apps/v1', 'DaemonSet'), {}, false],
    ['a current target need not serve the kind', serving('v1', 'Pod'), CURRENT, true],
    [
      'a current target must still match the affinity',
      { spec: TAINTED },
      { ...CURRENT, placement: { clusterAffinity: { exclude: ['a'] } } },
      false,
    ],
    [
      'an eviction task keeps out even a current target',
      {},
      { ...CURRENT, spec: { gracefulEvictionTasks: [{ fromCluster: 'a' }] } },
      false,
    ],
  ]) {
    test(rule, async () => {
      assert.deepEqual(await passing([cluster('a', state)], options), isAdmitted ? ['a'] : []);
    });
  }

  for (const spreadByField of ['provider', 'region', 'zone']) {
    test(`spreading by ${spreadByField} keeps out a cluster without one`, async () => {
      const spreadConstraints = [
        { spreadByField, minGroups: 2, maxGroups: 3 },
        { spreadByField: 'cluster', minGroups: 1, maxGroups: 3 },
      ];
      assert.deepEqual(await passing(FLEET, { placement: { spreadConstraints } }), ['a', 'b']);
    });
  }
});
