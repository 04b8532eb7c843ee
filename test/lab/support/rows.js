// The rows of "Failover on real Karmada" in docs/measurements.md: each is a policy and five Deployments.
import { deployment, policy } from './objects.js';

/** Every workload starts with replicas on this member, and is then broken there. */
export const BROKEN = 'member1';
export const SPARE = 'member2';
export const REPLICAS = 2;
/** No scenario lasts this long, so a row fails over only once its toleration has been cut. */
export const LONG_TOLERATION = 3600;

const PAIR = { clusterAffinity: { clusterNames: [BROKEN, SPARE] } };

function divided(replicaDivisionPreference, weightPreference) {
  return { replicaSchedulingType: 'Divided', replicaDivisionPreference, weightPreference };
}

const aggregated = { ...PAIR, replicaScheduling: divided('Aggregated') };
const staticWeights = { ...PAIR, replicaScheduling: divided('Weighted') };
const dynamicWeights = {
  replicaScheduling: divided('Weighted', { dynamicWeight: 'AvailableReplicas' }),
};
const affinityGroups = {
  clusterAffinities: [
    { affinityName: 'primary', clusterNames: [BROKEN] },
    { affinityName: 'backup', clusterNames: [SPARE] },
  ],
  replicaScheduling: divided('Weighted'),
};
const duplicated = { ...PAIR, replicaScheduling: { replicaSchedulingType: 'Duplicated' } };
const oneGroup = {
  ...duplicated,
  spreadConstraints: [{ spreadByField: 'cluster', minGroups: 1, maxGroups: 1 }],
};

const SHORT_GRACE = { purgeMode: 'Gracefully', gracePeriodSeconds: 3 };
const LONG_GRACE = { purgeMode: 'Gracefully', gracePeriodSeconds: 600 };
const DIRECTLY = { purgeMode: 'Directly' };

function row(name, placement, purge) {
  const workloads = [1, 2, 3, 4, 5].map((number) => `${name}-${number}`);
  const selector = {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    labelSelector: { matchLabels: { row: name } },
  };
  const application = { decisionConditions: { tolerationSeconds: LONG_TOLERATION }, ...purge };
  const objects = [
    policy(name, selector, { placement, propagateDeps: true, failover: { application } }),
    ...workloads.map((workload) => deployment(workload, REPLICAS, { row: name })),
  ];
  return { name, workloads, objects };
}

export const SCHEDULER_STOPPED = [
  row('stopped-aggregated', aggregated, SHORT_GRACE),
  row('stopped-affinity-groups', affinityGroups, SHORT_GRACE),
  row('stopped-dynamic-weights', dynamicWeights, SHORT_GRACE),
  row('stopped-directly', staticWeights, DIRECTLY),
];
export const BACKLOGGED = [row('backlogged', aggregated, SHORT_GRACE)];
export const BOTH_BROKEN = row('both-broken', aggregated, SHORT_GRACE);
export const SCHEDULER_RUNNING = [
  row('running-long-grace', staticWeights, LONG_GRACE),
  row('running-directly', staticWeights, DIRECTLY),
  BOTH_BROKEN,
  row('duplicated-gracefully', duplicated, LONG_GRACE),
  row('duplicated-directly', duplicated, DIRECTLY),
  row('duplicated-one-group', oneGroup, LONG_GRACE),
];
export const CONTROLLER_KILLED = [row('controller-killed', aggregated, LONG_GRACE)];
export const MEMBER_STOPPED = [row('member-stopped', staticWeights, LONG_GRACE)];

export const ALL = [
  ...SCHEDULER_STOPPED,
  ...SCHEDULER_RUNNING,
  ...CONTROLLER_KILLED,
  ...MEMBER_STOPPED,
  ...BACKLOGGED,
];

export const named = (...names) => names.map((name) => ALL.find((one) => one.name === name));
export const workloadsOf = (rows) => rows.flatMap(({ workloads }) => workloads);
