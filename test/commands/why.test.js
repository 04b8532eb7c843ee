import assert from 'node:assert/strict';
import { test } from 'node:test';
import { onFleet } from '../support/fleet.js';
import {
  binding,
  BY_ROOM,
  cluster,
  healthy,
  ONE_CORE_EACH,
  TAINTED,
  weighted,
} from '../support/objects.js';

test("gives each cluster's verdict, the arithmetic, and what a rebalance would change", async () => {
  const gold = { labels: { tier: 'gold' } };
  const web = binding('web', {
    on: { full: 6 },
    placement: { ...BY_ROOM, clusterAffinity: { labelSelector: { matchLabels: gold.labels } } },
    spec: {
      ...ONE_CORE_EACH,
      gracefulEvictionTasks: [{ fromCluster: 'left', reason: 'Sick', producer: 'someone' }],
    },
    metadata: { annotations: { 'clusterpropagationpolicy.karmada.io/name': 'golden' } },
  });
  web.metadata.annotations['policy.karmada.io/applied-placement'] = JSON.stringify(
    web.spec.placement,
  );
  const clusters = [
    cluster('full', { ...gold, cores: 0 }),
    cluster('roomy', { ...gold, cores: 12 }),
    cluster('plain'),
    cluster('tainted', { ...gold, spec: TAINTED }),
    cluster('old', { ...gold, status: { apiEnablements: [] } }),
    cluster('left', gold),
  ];
  const { stdout } = await onFleet('why deploy web', [...clusters, web]);
  for (const expected of [
    /Claim\n +✓ ClusterPropagationPolicy golden holds it/,
    /✓ roomy is eligible; room for 12 more \(limit: cpu\)/,
    /✗ plain does not have the label tier=gold/,
    /✗ tainted is still tainted maintenance:NoSchedule/,
    /✗ old does not serve apps\/v1 Deployment/,
    /✗ left has an eviction task \(Sick, from someone\)/,
    /full +6 +2.00 +2\n +roomy +12 +4.00 +4/,
    /A rebalance\n +moves 4 of its replicas/,
  ]) {
    assert.match(stdout, expected);
  }
});

test('points out settings that have no effect', async () => {
  const spreadConstraints = [{ spreadByField: 'cluster', minGroups: 1, maxGroups: 1 }];
  const web = binding('web', {
    placement: { ...weighted({ member1: 1, typo: 1 }), spreadConstraints },
  });
  const { stdout } = await onFleet('why deploy web', [cluster('member1'), web]);
  assert.match(
    stdout,
    /spreadConstraints: under static weights.*\n +staticWeightList\[1\]: it matches no cluster/,
  );
});

test('many workloads get a line each, or with -o wide a page each', async () => {
  const fleet = [
    cluster('member1'),
    cluster('member2'),
    binding('a', { status: healthy({ member1: 6 }) }),
    binding('b', { on: { member1: 1, member2: 1 }, status: healthy({ member1: 1 }) }),
  ];
  const expected = `WORKLOAD               NOW                    NEXT    AFTER A REBALANCE      STATE
Deployment default/a   member1=6              stays   member1=3, member2=3   Ready
Deployment default/b   member1=1, member2=1   stays   stays                  Behind on member2
`;
  assert.equal((await onFleet('why --all', fleet)).stdout, expected);
  assert.equal((await onFleet('why --all -o wide', fleet)).stdout.match(/^Division$/gm).length, 2);
});
