// Bindings share what the filters and the estimates found. None may get another's answer by that.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { itemsOf } from '../support/fleet.js';
import { binding, BY_ROOM, cluster, TAINTED } from '../support/objects.js';

function modelled(name, count, options) {
  const member = cluster(name, options);
  member.spec.resourceModels = [{ grade: 0, ranges: [{ name: 'cpu', min: '4', max: '100' }] }];
  member.status.resourceSummary.allocatableModelings = [{ grade: 0, count }];
  return member;
}

const CLUSTERS = [
  modelled('a', 2, { spec: { region: 'east' } }),
  modelled('b', 3),
  modelled('tainted', 4, { spec: { ...TAINTED } }),
];

const asking = (cpu) => ({ replicaRequirements: { resourceRequest: { cpu } } });
const VARIANTS = {
  plain: {},
  'on-tainted': { on: { tainted: 9 } },
  tolerant: { placement: { clusterTolerations: [{ operator: 'Exists' }] } },
  listed: { placement: { clusterAffinity: { clusterNames: ['b'] } } },
  grouped: { placement: { clusterAffinities: [{ affinityName: 'one', exclude: ['a'] }] } },
  spread: { placement: { spreadConstraints: [{ spreadByField: 'region', maxGroups: 1 }] } },
  evicted: { spec: { gracefulEvictionTasks: [{ fromCluster: 'b' }] } },
  larger: { spec: asking('4') },
  unserved: { spec: { resource: { apiVersion: 'apps/v1', kind: 'Unserved', name: 'unserved' } } },
};

const BINDINGS = Object.entries(VARIANTS).map(([name, { on = { a: 9 }, placement, spec }]) =>
  binding(name, { on, placement: { ...BY_ROOM, ...placement }, spec: { ...asking('1'), ...spec } }),
);

async function outcomesOf(bindings) {
  const items = await itemsOf('rebalance --all', [...CLUSTERS, ...bindings]);
  return items.map(({ workload, after, unschedulable }) => [
    workload.name,
    { after, unschedulable },
  ]);
}

test('each binding gets the same answer among others as alone', async () => {
  const alone = Object.fromEntries(
    (await Promise.all(BINDINGS.map((each) => outcomesOf([each])))).flat(),
  );
  for (const name of Object.keys(VARIANTS).slice(1)) {
    assert.notDeepEqual(alone[name], alone.plain, name);
  }
  assert.deepEqual(Object.fromEntries(await outcomesOf(BINDINGS)), alone);
});
