// What `--estimator` adds to a prediction. The conformance suite holds the counts to Karmada's.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { itemsOf, onFleet } from '../support/fleet.js';
import { needing, node, nodes, pod } from '../support/nodes.js';
import { binding, BY_ROOM, cluster, EVENLY } from '../support/objects.js';
import { rebalanced } from '../support/scheduling.js';

const FOUR_CORES = { cpu: '4' };
const web = (spec = needing(FOUR_CORES), options) =>
  binding('web', { on: { a: 4 }, placement: BY_ROOM, spec, ...options });
const BOTH = [cluster('a'), cluster('b'), ...nodes('a', [64])];
const FRAGMENTED = nodes('b', [3.5, 3.5, ...Array.from({ length: 8 }, () => 3)]);

test('the flag, or its variable, takes the smaller room', async () => {
  const fleet = [...BOTH, ...FRAGMENTED, web()];
  const env = { KUBECTL_KARMADA_ESTIMATOR: 'true' };
  assert.deepEqual((await rebalanced('', fleet)).shares, { a: 2, b: 2 });
  assert.deepEqual((await rebalanced('--estimator', fleet)).shares, { a: 4 });
  assert.deepEqual((await rebalanced('', fleet, { env })).shares, { a: 4 });
  assert.deepEqual((await rebalanced('--estimator=false', fleet, { env })).shares, { a: 2, b: 2 });
});

const GPU = 'nvidia.com/gpu';
const affinity = (...matchExpressions) => ({
  hardNodeAffinity: { nodeSelectorTerms: [{ matchExpressions }] },
});
const BATCH = { taints: [{ key: 'dedicated', value: 'batch', effect: 'NoSchedule' }] };

const LIMITS = [
  [FRAGMENTED, needing(FOUR_CORES), '31 cores are free, but no node has 4'],
  [nodes('b', [8]), needing({ memory: '100Gi' }), '64Gi of memory is free, but no node has 100Gi'],
  [nodes('b', [8]), needing({ [GPU]: '1' }), `no node has any ${GPU} free`],
  [
    nodes('b', [8], { spec: BATCH }),
    needing(FOUR_CORES),
    'no node tolerates it, as it has no toleration for dedicated=batch:NoSchedule',
  ],
  [
    nodes('b', [8], { spec: { unschedulable: true } }),
    needing(FOUR_CORES),
    'no node tolerates it, as it has no toleration for node.kubernetes.io/unschedulable:NoSchedule',
  ],
  [nodes('b', [8]), needing({}, { nodeSelector: { pool: 'gpu' } }), 'no node matches pool=gpu'],
  [
    nodes('b', [8], { labels: { generation: '3' } }),
    needing({}, affinity({ key: 'generation', operator: 'Gt', values: ['3'] })),
    'no node matches generation gt (3)',
  ],
  [
    [node('b', 'one', 8, { allocatable: { pods: '1' } }), pod('b', 'one', {})],
    needing(FOUR_CORES),
    'no node has a free pod slot',
  ],
  [
    [node('b', 'one', 8, { allocatable: { memory: '1Gi' } }), node('b', 'two', 1)],
    needing({ cpu: '4', memory: '2Gi' }),
    'no one node has enough of cpu, memory and a pod slot',
  ],
  [
    [node('b', 'one', 8, { spec: BATCH }), node('b', 'two', 1)],
    needing(FOUR_CORES),
    'it may run on 1 of 2 nodes, where 1 core is free, but no node has 4',
  ],
];

for (const [inMember, spec, limit] of LIMITS) {
  test(`why says: ${limit}`, async () => {
    const fleet = [...BOTH, ...inMember, web(spec)];
    const { stdout } = await onFleet('why deploy/web --estimator', fleet);
    const line = stdout.split('\n').find((each) => each.includes(' b is eligible'));
    assert.ok(line.includes('room for 0 more') && line.endsWith(`: ${limit}`), line);
  });
}

test("a fallback group's lack of room is named, although the first group's error stands", async () => {
  const clusterAffinities = ['a', 'b'].map((name) => ({
    affinityName: name,
    clusterNames: [name],
  }));
  const placement = { ...BY_ROOM, clusterAffinities };
  const fleet = [...BOTH, ...FRAGMENTED, web(undefined, { placement })];
  const [item] = await itemsOf('failover evict deploy/web --cluster a --estimator', fleet);
  assert.match(item.unschedulable, /^no cluster fits.*; in the group "b", .*room for 0 of 4/);
  const { stdout } = await onFleet('why deploy/web --estimator', fleet);
  assert.match(stdout, /b is in the group "b", .*31 cores are free, but no node has 4/);
});

test('a member whose nodes are not in the file is not taken as empty', async () => {
  const { shares, exact, said } = await rebalanced('--estimator', [...BOTH, web()]);
  assert.deepEqual([shares, exact], [{ a: 2, b: 2 }, false]);
  assert.match(said, /the nodes of b are not known: .*`snapshot --estimator` saves them/);
});

test('only the predictions that rest on its room are in doubt', async () => {
  const elsewhere = { ...BY_ROOM, clusterAffinity: { clusterNames: ['a'] } };
  for (const placement of [EVENLY, elsewhere]) {
    const { exact } = await rebalanced('--estimator', [...BOTH, web(undefined, { placement })]);
    assert.equal(exact, true);
  }
  const shrinking = web({ ...needing(FOUR_CORES), replicas: 2 });
  const [{ exact }] = await itemsOf('why deploy/web --estimator', [...BOTH, shrinking]);
  assert.equal(exact, true);
});

test('nodes without the pods that the summary counts are only an upper bound', async () => {
  const resourceSummary = { allocatable: { cpu: '100', pods: '99' }, allocated: { pods: '7' } };
  const busy = cluster('b', { status: { resourceSummary } });
  const { exact, said } = await rebalanced('--estimator', [
    ...BOTH,
    busy,
    ...nodes('b', [8]),
    web(),
  ]);
  assert.equal(exact, false);
  assert.match(said, /the snapshot has none of its Pods/);
});

test('a malformed Pod puts its member in doubt, and is named', async () => {
  const fleet = [...BOTH, ...nodes('b', [8]), pod('b', 'node-0', { cpu: 'lots' }), web()];
  const { exact, said } = await rebalanced('--estimator', fleet);
  assert.equal(exact, false);
  assert.match(said, /Pod default\/pod is malformed: .*cpu must be a quantity/);
});

test('a gate that changes room is named, from its variable too', async () => {
  const env = { KUBECTL_KARMADA_FEATURE_GATES: 'ResourceQuotaEstimate=true' };
  const { exact, said } = await rebalanced('--estimator', [...BOTH, ...FRAGMENTED, web()], { env });
  assert.equal(exact, false);
  assert.match(said, /ResourceQuotaEstimate=true can change/);
});

for (const variable of ['VERSION', 'ESTIMATOR', 'FEATURE_GATES']) {
  const name = `KUBECTL_KARMADA_${variable}`;
  test(`a bad ${name} is named, and an empty one is unset`, async () => {
    const why = (value) => onFleet('why deploy/web', [...BOTH, web()], { env: { [name]: value } });
    const { code, stderr } = await why('maybe');
    assert.equal(code, 1);
    assert.match(stderr, new RegExp(`^error: invalid ${name}: "maybe"`));
    assert.equal((await why('')).code, 0);
  });
}
