// A settled fleet with all that `snapshot --templates` saves, made from a seed. Each namespace has
// a policy and an override policy. One cluster-wide policy holds half of every namespace.
import fc from 'fast-check';
import {
  binding,
  BY_ROOM,
  cluster,
  condition,
  DUPLICATED,
  EVENLY,
  PACKED,
} from '../../test/support/objects.js';
import { deploymentOf, reportOf, workOf } from './propagated-objects.js';

const SEED = 1;
const TEAMS = 50;
const TIERS = 10;
const STRATEGIES = [EVENLY, BY_ROOM, PACKED, DUPLICATED];
const POLICY_API = 'policy.karmada.io/v1alpha1';
const DEPLOYMENTS = { apiVersion: 'apps/v1', kind: 'Deployment' };

const CLUSTERS = Array.from({ length: 100 }, (_, index) =>
  cluster(`member${index}`, {
    cores: 4000 + index * 37,
    labels: { tier: `t${index % TIERS}`, registry: index < 50 ? 'central' : 'mirror' },
  }),
);
for (const { status } of CLUSTERS) status.resourceSummary.allocatable.pods = '20k';

const onTier = (tier) => ({ labelSelector: { matchLabels: { tier: `t${tier % TIERS}` } } });

function policySpec(holder, strategy, tier) {
  return {
    resourceSelectors: [{ ...DEPLOYMENTS, labelSelector: { matchLabels: { holder } } }],
    placement: { ...strategy, clusterAffinity: onTier(tier) },
  };
}

/** As its author writes it. Another tier moves all that it holds. */
export const teamPolicy = (team, tier = team) => ({
  apiVersion: POLICY_API,
  kind: 'PropagationPolicy',
  metadata: { name: 'team', namespace: `team${team}` },
  spec: policySpec('team', STRATEGIES[team % STRATEGIES.length], tier),
});

export const platformPolicy = (tier = 0) => ({
  apiVersion: POLICY_API,
  kind: 'ClusterPropagationPolicy',
  metadata: { name: 'platform' },
  spec: policySpec('platform', BY_ROOM, tier),
});

function mirrorOverride(team) {
  const targetCluster = { labelSelector: { matchLabels: { registry: 'mirror' } } };
  const imageOverrider = [
    { component: 'Registry', operator: 'replace', value: 'mirror.example.com' },
  ];
  return {
    apiVersion: POLICY_API,
    kind: 'OverridePolicy',
    metadata: { name: 'mirror', namespace: `team${team}` },
    spec: {
      resourceSelectors: [DEPLOYMENTS],
      overrideRules: [{ targetCluster, overriders: { imageOverrider } }],
    },
  };
}

/** What Karmada writes on the templates and bindings that the policy holds. */
function claimOf({ kind, metadata: { namespace, name } }) {
  const prefix = `${kind.toLowerCase()}.karmada.io`;
  return {
    labels: { [`${prefix}/permanent-id`]: namespace ?? name },
    annotations: {
      [`${prefix}/name`]: name,
      ...(namespace && { [`${prefix}/namespace`]: namespace }),
    },
  };
}

const stored = (policy) => ({
  ...policy,
  metadata: { ...policy.metadata, labels: claimOf(policy).labels },
});

/** The scheduler leaves a full division alone, so replicas are simply dealt out in turn. */
function sharesFor({ clusterAffinity, replicaScheduling }, replicas, first) {
  const { tier } = clusterAffinity.labelSelector.matchLabels;
  const names = CLUSTERS.filter(({ metadata }) => metadata.labels.tier === tier).map(
    ({ metadata }) => metadata.name,
  );
  if (!replicaScheduling) return Object.fromEntries(names.map((name) => [name, replicas]));
  const step = replicaScheduling.replicaDivisionPreference === 'Aggregated' ? 0 : 1;
  const shares = {};
  for (let replica = 0; replica < replicas; replica += 1) {
    const name = names[(first + replica * step) % names.length];
    shares[name] = (shares[name] ?? 0) + 1;
  }
  return shares;
}

function boundTo(template, policy, shares) {
  const { name, namespace } = template.metadata;
  const { replicas, template: pod } = template.spec;
  const resourceRequest = pod.spec.containers[0].resources.requests;
  const bound = binding(name, {
    namespace,
    on: shares,
    placement: policy.spec.placement,
    spec: { replicas, replicaRequirements: { resourceRequest }, conflictResolution: 'Abort' },
    status: {
      conditions: [
        condition('Scheduled', 'True'),
        condition('FullyApplied', 'True', 'FullyAppliedSuccess'),
      ],
      aggregatedStatus: Object.entries(shares).map(([clusterName, share]) => ({
        clusterName,
        applied: true,
        ...reportOf(share),
      })),
    },
  });
  const { labels, annotations } = claimOf(policy);
  const id = { 'resourcebinding.karmada.io/permanent-id': `${namespace}.${name}` };
  bound.metadata.labels = { ...labels, ...id };
  Object.assign(bound.metadata.annotations, annotations);
  return bound;
}

function objectsOf({ replicas, cpu, first }, index) {
  const team = index % TEAMS;
  const holder = Math.floor(index / TEAMS) % 2 === 0 ? 'team' : 'platform';
  const policy = holder === 'team' ? teamPolicy(team) : platformPolicy();
  const written = { name: `app${index}`, namespace: `team${team}`, labels: { holder } };
  const template = deploymentOf(written, { replicas, cpu }, claimOf(policy));
  const shares = sharesFor(policy.spec.placement, replicas, first);
  const bound = boundTo(template, policy, shares);
  const works = CLUSTERS.filter(({ metadata }) => shares[metadata.name]).map(
    ({ metadata: { name, labels } }) =>
      workOf(template, bound, { cluster: name, share: shares[name], registry: labels.registry }),
  );
  return [template, bound, ...works];
}

const workloads = fc.record({
  replicas: fc.integer({ min: 1, max: 8 }),
  cpu: fc.constantFrom('100m', '250m', '500m', '1'),
  first: fc.nat(9),
});

export function propagatedFleetOf(size) {
  const teams = Array.from({ length: TEAMS }, (_, team) => [
    stored(teamPolicy(team)),
    mirrorOverride(team),
  ]);
  const objects = fc.sample(workloads, { seed: SEED, numRuns: size }).flatMap(objectsOf);
  return {
    apiVersion: 'v1',
    kind: 'List',
    items: [...CLUSTERS, stored(platformPolicy()), ...teams.flat(), ...objects],
  };
}
