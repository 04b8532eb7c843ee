// What Karmada refuses in a propagation policy, once its defaults are filled in.
import { strategyOf, type AffinityGroup, type Placement } from '../../karmada/api/placement.ts';
import type { Policy } from '../../karmada/api/policy.ts';
import type { Release } from '../../karmada/api/releases.ts';
import { isLabelKey } from '../../kube/labels.ts';
import { isGraceful } from './defaults.ts';
import {
  affinityViolations,
  foreignSelectors,
  isUnrestricted,
  valuesMatching,
  unknownChoices,
  violationIf,
  type Violation,
} from './violation.ts';

const PLACEMENT = ['spec', 'placement'];
const SCHEDULING = 'spec.placement.replicaScheduling';
const GROUPS = 'spec.placement.clusterAffinities.*';
const MAX_GROUP_NAME = 32;

const CHOICES = {
  'spec.activationPreference': ['Lazy'],
  'spec.conflictResolution': ['Abort', 'Overwrite'],
  'spec.preemption': ['Always', 'Never'],
  'spec.schedulePriority.priorityClassSource': ['KubePriorityClass'],
  'spec.failover.cluster.purgeMode': ['Directly', 'Gracefully'],
  'spec.placement.spreadConstraints.*.spreadByField': ['cluster', 'region', 'zone', 'provider'],
  [`${SCHEDULING}.replicaSchedulingType`]: ['Duplicated', 'Divided'],
  [`${SCHEDULING}.replicaDivisionPreference`]: ['Aggregated', 'Weighted'],
  [`${SCHEDULING}.weightPreference.dynamicWeight`]: ['AvailableReplicas'],
};

const isAtLeast = (least: number) => (value: unknown) => Number(value) >= least;
const isKey = (value: unknown) => isLabelKey(String(value));
const isGroupName = (value: unknown) => isKey(value) && String(value).length <= MAX_GROUP_NAME;
const GROUP_NAME = `must be a valid label key of at most ${MAX_GROUP_NAME} characters`;

/** A pattern, what its values must satisfy, and the words for one that does not. */
const LIMITS: [string, (value: unknown) => boolean, string][] = [
  ['spec.priority', (value) => value === (Number(value) | 0), 'must fit in 32 bits'],
  [`${SCHEDULING}.weightPreference.staticWeightList.*.weight`, isAtLeast(1), 'must be 1 or more'],
  ['spec.placement.spreadConstraints.*.minGroups', isAtLeast(0), 'must be 0 or more'],
  ['spec.placement.spreadConstraints.*.maxGroups', isAtLeast(0), 'must be 0 or more'],
  [
    'spec.failover.application.decisionConditions.tolerationSeconds',
    isAtLeast(0),
    'must be 0 or more',
  ],
  ['spec.failover.application.gracePeriodSeconds', isAtLeast(1), 'must be 1 or more'],
  [
    'spec.failover.application.statePreservation.rules.*.aliasLabelName',
    isKey,
    'must be a valid label key',
  ],
  [
    'spec.failover.cluster.statePreservation.rules.*.aliasLabelName',
    isKey,
    'must be a valid label key',
  ],
  ['spec.placement.workloadAffinity.affinity.groupByLabelKey', isKey, 'must be a valid label key'],
  [
    'spec.placement.workloadAffinity.antiAffinity.groupByLabelKey',
    isKey,
    'must be a valid label key',
  ],
  [`${GROUPS}.affinityName`, isGroupName, GROUP_NAME],
  [`${GROUPS}.overflowAffinities.*.affinityName`, isGroupName, GROUP_NAME],
];

const repeatsEarlier = <T>(items: T[], at: number) => items.indexOf(items[at] as T) < at;

function groupViolations(group: AffinityGroup, at: number, placement: Placement): Violation[] {
  const path = [...PLACEMENT, 'clusterAffinities', at];
  const names = (placement.clusterAffinities ?? []).map(({ affinityName }) => affinityName);
  const { overflowAffinities: overflows } = group;
  const tiers = [group, ...(overflows ?? [])].map(({ affinityName }) => affinityName);
  const dividesByRoom = ['dynamic', 'aggregated'].includes(strategyOf(placement));
  const overflow = [...path, 'overflowAffinities'];
  return [
    ...violationIf(tiers.includes(undefined), path, 'needs an affinityName for each group'),
    ...violationIf(repeatsEarlier(names, at), [...path, 'affinityName'], 'repeats an earlier name'),
    ...violationIf(overflows && !dividesByRoom, overflow, 'needs dynamic weights or Aggregated'),
    ...violationIf(
      overflows && isUnrestricted(group),
      overflow,
      'needs a group that names or selects clusters',
    ),
    ...violationIf(new Set(tiers).size < tiers.length, overflow, 'repeats an affinityName'),
  ];
}

function spreadViolations({ spreadConstraints = [] }: Placement): Violation[] {
  const path = [...PLACEMENT, 'spreadConstraints'];
  const spread = spreadConstraints.map(({ spreadByField }) => spreadByField);
  return [
    ...spreadConstraints.flatMap(
      ({ spreadByField, spreadByLabel, minGroups = 1, maxGroups = 0 }, at) => [
        ...violationIf(
          spreadByField && spreadByLabel,
          [...path, at],
          'has both spreadByField and spreadByLabel',
        ),
        ...violationIf(
          spreadByField && repeatsEarlier(spread, at),
          [...path, at],
          `spreads by ${spreadByField} again`,
        ),
        ...violationIf(
          maxGroups > 0 && maxGroups < minGroups,
          [...path, at, 'maxGroups'],
          'is below minGroups',
        ),
      ],
    ),
    ...violationIf(
      spread.some(Boolean) && !spread.includes('cluster'),
      path,
      'must also spread by cluster',
    ),
  ];
}

function placementViolations(placement: Placement): Violation[] {
  const { clusterAffinity, clusterAffinities, workloadAffinity } = placement;
  const together = workloadAffinity?.affinity?.groupByLabelKey;
  return [
    ...violationIf(
      clusterAffinity && clusterAffinities,
      [...PLACEMENT, 'clusterAffinities'],
      'cannot go with clusterAffinity',
    ),
    ...(clusterAffinities ?? []).flatMap((group, at) => groupViolations(group, at, placement)),
    ...spreadViolations(placement),
    ...violationIf(
      together && together === workloadAffinity.antiAffinity?.groupByLabelKey,
      [...PLACEMENT, 'workloadAffinity'],
      'has the same groupByLabelKey for affinity and antiAffinity',
    ),
  ];
}

function settingViolations({ spec }: Policy): Violation[] {
  const { resourceSelectors = [], failover, suspension } = spec;
  const application = failover?.application;
  const path = ['spec', 'failover', 'application'];
  return [
    ...violationIf(
      resourceSelectors.length === 0,
      ['spec', 'resourceSelectors'],
      'needs at least one selector',
    ),
    ...resourceSelectors.flatMap(({ name }, at) =>
      violationIf(
        spec.preemption === 'Always' && !name,
        ['spec', 'resourceSelectors', at],
        'needs a name, since preemption is Always',
      ),
    ),
    ...violationIf(application && !spec.propagateDeps, path, 'needs propagateDeps: true'),
    ...violationIf(
      application && !application.decisionConditions,
      path,
      'needs decisionConditions',
    ),
    ...violationIf(
      application?.gracePeriodSeconds !== undefined && !isGraceful(application.purgeMode),
      [...path, 'gracePeriodSeconds'],
      'goes only with purgeMode Gracefully',
    ),
    ...violationIf(
      suspension?.dispatching && suspension.dispatchingOnClusters?.clusterNames,
      ['spec', 'suspension', 'dispatchingOnClusters'],
      'cannot go with dispatching: true',
    ),
  ];
}

function editViolations(policy: Policy, before: Policy): Violation[] {
  const key = `${policy.kind.toLowerCase()}.karmada.io/permanent-id`;
  const id = before.metadata.labels?.[key];
  return [
    ...violationIf(
      policy.spec.schedulerName !== before.spec.schedulerName,
      ['spec', 'schedulerName'],
      `cannot be changed from ${before.spec.schedulerName}`,
    ),
    ...violationIf(
      id && id !== policy.metadata.labels?.[key],
      ['metadata', 'labels'],
      `would change or lose ${key}; to remove the last label of your own, write labels: {}`,
    ),
  ];
}

function releaseViolations(policy: Policy, release: Release): Violation[] {
  const oldModes = release.hasOldPurgeModes ? ['Immediately', 'Graciously'] : [];
  const operators = valuesMatching(policy, 'spec.placement.clusterTolerations.*.operator');
  return [
    ...unknownChoices(policy, {
      'spec.failover.application.purgeMode': ['Directly', 'Gracefully', 'Never', ...oldModes],
    }),
    ...operators.flatMap(({ path, value }) =>
      violationIf(
        release.refusesComparingTolerations && (value === 'Lt' || value === 'Gt'),
        path,
        'must be Equal or Exists',
      ),
    ),
    ...(release.refusesForeignSelectors ? foreignSelectors(policy) : []),
  ];
}

export function policyViolations(
  policy: Policy,
  before: Policy | undefined,
  release: Release,
): Violation[] {
  return [
    ...unknownChoices(policy, CHOICES),
    ...releaseViolations(policy, release),
    ...LIMITS.flatMap(([pattern, isValid, problem]) =>
      valuesMatching(policy, pattern).flatMap(({ path, value }) =>
        violationIf(!isValid(value), path, problem),
      ),
    ),
    ...['spec.placement.clusterAffinity', GROUPS, `${GROUPS}.overflowAffinities.*`].flatMap(
      (pattern) => affinityViolations(policy, pattern),
    ),
    ...settingViolations(policy),
    ...placementViolations(policy.spec.placement ?? {}),
    ...(before ? editViolations(policy, before) : []),
  ];
}
