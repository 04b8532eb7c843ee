// A fleet and bindings on which Karmada's releases disagree.
import { CLUSTERS } from '../../../scripts/lab/manifests.ts';
import { combinations } from './batch.js';
import { node } from './nodes.js';
import { AGGREGATED, DUPLICATED, DYNAMIC, WEIGHTED } from './workloads.js';

/** member2 lies in two zones, and has an even number of Nodes: old releases treat both otherwise. */
const FLEET = {
  member1: { region: 'east', zones: ['a'], nodes: [] },
  member2: { region: 'east', zones: ['a', 'b'], nodes: [node('small', '5')] },
  member3: { region: 'west', zones: ['c'], nodes: [node('small', '3'), node('large', '34')] },
};

export async function varyFleet(lab) {
  for (const [member, { nodes, ...spec }] of Object.entries(FLEET)) {
    await lab.api().patch(`${CLUSTERS}/${member}`, { spec });
    await lab.api(member).create(...nodes);
  }
}

const inZones = (...values) => ({
  fieldSelector: { matchExpressions: [{ key: 'zone', operator: 'In', values }] },
});
const named = (name) => ({ clusterNames: [name] });
const spread = (spreadByField, minGroups, maxGroups) => ({ spreadByField, minGroups, maxGroups });

function weighted(...rules) {
  const staticWeightList = rules.map(([targetCluster, weight]) => ({ targetCluster, weight }));
  return { ...WEIGHTED, weightPreference: { staticWeightList } };
}

const PLACEMENTS = {
  even: { replicaScheduling: WEIGHTED },
  static: {
    replicaScheduling: weighted(
      [named('member1'), 5],
      [named('member2'), 3],
      [named('member3'), 2],
    ),
  },
  'static-zones': { replicaScheduling: weighted([inZones('a'), 3], [inZones('c'), 1]) },
  dynamic: { replicaScheduling: DYNAMIC },
  'dynamic-zones': { clusterAffinity: inZones('a', 'c'), replicaScheduling: DYNAMIC },
  'dynamic-two': { spreadConstraints: [spread('cluster', 2, 2)], replicaScheduling: DYNAMIC },
  aggregated: { replicaScheduling: AGGREGATED },
  'aggregated-region': {
    spreadConstraints: [spread('region', 1, 1), spread('cluster', 1, 2)],
    replicaScheduling: AGGREGATED,
  },
  'duplicated-zones': { clusterAffinity: inZones('a'), replicaScheduling: DUPLICATED },
  'duplicated-one': { spreadConstraints: [spread('cluster', 1, 1)], replicaScheduling: DUPLICATED },
};

const PODS = {
  bare: {},
  tiny: { requests: { cpu: '10m' } },
  medium: { requests: { cpu: '700m', memory: '1Gi' } },
  large: { requests: { cpu: '3', memory: '8Gi' } },
  memory: { requests: { memory: '20Gi' } },
  huge: { requests: { cpu: '9' } },
  tolerating: { tolerations: [{ key: 'dedicated', operator: 'Exists' }] },
};

export const VARIED = combinations(PLACEMENTS, PODS, [7, 12, 0, 23, 5, 9, 38, 2]);
