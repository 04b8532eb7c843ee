// A fleet whose summaries promise more than its Nodes can take, and bindings that feel it.
import { combinations } from './batch.js';
import { container, dropResourceModels, node, tenant, untilSummarised } from './nodes.js';
import { AGGREGATED, DUPLICATED, DYNAMIC, WEIGHTED } from './workloads.js';

export const SSD = { disk: 'ssd' };
const DEDICATED = { key: 'dedicated', value: 'batch', effect: 'NoSchedule' };

/** No Node of member2 has two cores, although it has 18 in all. */
const ADDED = {
  member1: [node('fast', '8', { labels: SSD }), tenant('fast', '2500m')],
  member2: Array.from({ length: 11 }, (_, index) => node(`small-${index}`, '1500m')),
  member3: [
    node('dedicated', '32', { labels: SSD, taints: [DEDICATED] }),
    node('cordoned', '8', { unschedulable: true }),
    node('few-slots', '8', { pods: '3' }),
    tenant('dedicated', '1', { initContainers: [container('init', { cpu: '9' })] }),
  ],
};

export async function makeNodesUneven(lab) {
  await lab.capacity('member2', 1.5);
  await lab.capacity('member3', 5);
  for (const member of ['member2', 'member3']) await dropResourceModels(lab, member);
  for (const member of lab.members) await lab.api(member).create(...ADDED[member]);
  await untilSummarised(lab);
}

const notOnSsd = { matchExpressions: [{ key: 'disk', operator: 'NotIn', values: ['ssd'] }] };

export const PODS = {
  bare: {},
  narrow: { requests: { cpu: '1' } },
  wide: { requests: { cpu: '2' } },
  huge: { requests: { cpu: '6' } },
  selecting: { requests: { cpu: '500m' }, nodeSelector: SSD },
  tolerating: { requests: { cpu: '2' }, tolerations: [DEDICATED] },
  both: { requests: { cpu: '1' }, nodeSelector: SSD, tolerations: [DEDICATED] },
  avoiding: {
    requests: { cpu: '800m', memory: '1Gi' },
    affinity: {
      nodeAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [notOnSsd] },
      },
    },
  },
};

const atMost = (maxGroups) => [{ spreadByField: 'cluster', minGroups: 1, maxGroups }];

const PLACEMENTS = {
  even: { replicaScheduling: WEIGHTED },
  dynamic: { replicaScheduling: DYNAMIC },
  'dynamic-two': { spreadConstraints: atMost(2), replicaScheduling: DYNAMIC },
  aggregated: { replicaScheduling: AGGREGATED },
  'duplicated-one': { spreadConstraints: atMost(1), replicaScheduling: DUPLICATED },
};

export const SENSITIVE = combinations(PLACEMENTS, PODS, [17, 6, 11, 24, 9]);
