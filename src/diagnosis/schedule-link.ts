// From a binding to its targets: whether the scheduler has placed it, and whom it leaves out by a slip.
import { groupBy } from '../base/collections.ts';
import { didYouMean, listed, nearest } from '../base/text.ts';
import { mismatchFinderFor } from '../karmada/api/affinity.ts';
import {
  failedScheduledCondition,
  isPlacedOn,
  observedGroup,
  type Binding,
} from '../karmada/api/binding.ts';
import type { Affinity } from '../karmada/api/placement.ts';
import { releasesOf } from '../karmada/api/version.ts';
import type { SelectorRequirement } from '../kube/labels.ts';
import { isPlacementSettled } from '../moves/replacement.ts';
import type { ObjectType } from '../kube/kinds.ts';
import type { ClusterState } from '../scheduler/cluster-state.ts';
import { describeExclusion } from '../scheduler/explain/messages.ts';
import { apiName, servesKind, type Member, type Members } from '../scheduler/members.ts';
import { filterResultsOf } from '../scheduler/pass.ts';
import { describePassedOver } from '../scheduler/passed-over.ts';
import { predict, type Prediction } from '../scheduler/predict.ts';
import { skipReasonOf } from '../scheduler/reasons.ts';
import { problem, type Problem } from './problem.ts';

const MAX_CAUSES = 3;

/** Those that the policy allows come first, since what keeps them out is the surprise. */
function describeExclusions({ passes }: Prediction): string {
  const last = passes.at(-1);
  const results = last ? filterResultsOf(last.decisive) : [];
  const excluded = results
    .flatMap(({ member, exclusion }) => (exclusion ? { member, exclusion } : []))
    .sort(
      (a, b) => Number(a.exclusion.kind === 'affinity') - Number(b.exclusion.kind === 'affinity'),
    );
  const causes = [...groupBy(excluded, ({ exclusion }) => describeExclusion(exclusion))].slice(
    0,
    MAX_CAUSES,
  );
  return causes
    .map(([cause, group]) => {
      const [first, ...others] = group.map(({ member }) => member.name);
      return `${first} ${cause}${others.length > 0 ? ` (likewise ${listed(others)})` : ''}`;
    })
    .join('; ');
}

function schedulingFailure(
  binding: Binding,
  clusterState: ClusterState | undefined,
): Problem | undefined {
  const condition = failedScheduledCondition(binding);
  if (!condition) return undefined;
  const prediction = clusterState && predict(binding, clusterState);
  // The condition lingers after an edit that leaves the scheduler nothing to do.
  if (prediction && !prediction.scheduleReason && binding.spec.clusters?.length) return undefined;
  const { failure, passedOver = [] } = prediction ?? {};
  if (!prediction || !failure) {
    const hint = prediction
      ? 'that may be out of date; `rebalance` has it scheduled again'
      : undefined;
    return problem(
      'Unschedulable',
      'schedule',
      `the scheduler says: ${condition.message || condition.reason}`,
      hint,
    );
  }
  const isFiltered = failure.reason === 'NoClusterFit';
  const causes = isFiltered && describeExclusions(prediction);
  const fix = isFiltered
    ? "fix the policy's placement, or the clusters"
    : 'ask for less, or let the policy use more clusters';
  const hint = passedOver.length > 0 ? describePassedOver(passedOver, binding) : fix;
  return problem(
    'Unschedulable',
    'schedule',
    causes ? `no cluster fits: ${causes}` : failure.message,
    hint,
  );
}

/** A letter more or less, two swapped, or another case. `zone-a` and `zone-b` differ on purpose. */
function isTypo(written: string, meant: string): boolean {
  const letters = (word: string) => word.toLowerCase().split('').sort().join('');
  const digits = (word: string) => word.replace(/\D/g, '');
  const isClose = written !== meant && meant.length > 3 && nearest(written, [meant]) !== undefined;
  const isShifted =
    Math.abs(written.length - meant.length) === 1 || letters(written) === letters(meant);
  return isClose && isShifted && digits(written) === digits(meant);
}

function mislabelling(
  { name, labels }: Member,
  { key, operator, values = [] }: SelectorRequirement,
): Problem[] {
  const isNear = ([written, value]: [string, string]) =>
    written === key
      ? values.some((meant) => isTypo(value, meant))
      : isTypo(written, key) && values.includes(value);
  const near = operator === 'In' ? Object.entries(labels).find(isNear) : undefined;
  if (!near) return [];
  const message = `${name} is left out: it has the label ${near.join('=')}, and the policy asks for ${key}=${values.join('|')}`;
  return [
    {
      ...problem('ClusterLeftOut', 'schedule', message, 'fix the label, or the policy'),
      cluster: name,
      gist: `it has ${near.join('=')}`,
    },
  ];
}

function leftOut(
  affinity: Affinity,
  type: ObjectType,
  { members, karmadaVersion }: ClusterState,
): Problem[] {
  const findMismatch = mismatchFinderFor(affinity, releasesOf(karmadaVersion)[0]);
  const api = apiName(type.apiVersion, type.kind);
  const unknown = (affinity.clusterNames ?? []).filter((name) => !members.has(name));
  const known = [...members.values()].flatMap((member): Problem[] => {
    const mismatch = findMismatch(member);
    if (mismatch?.by === 'labelSelector') return mislabelling(member, mismatch.requirement);
    if (mismatch || servesKind(member, type) || !member.isReady) return [];
    const message = `${member.name} is left out, since it does not serve ${api}`;
    return [
      {
        ...problem('MissingAPI', 'schedule', message, 'install or propagate its CRD there'),
        cluster: member.name,
        gist: api,
      },
    ];
  });
  const misnamed = unknown.map((cluster) => ({
    ...problem(
      'ClusterLeftOut',
      'schedule',
      `the policy names the cluster ${cluster}, which does not exist`,
      didYouMean(cluster, members.keys()),
    ),
    cluster,
    gist: 'there is no such cluster',
  }));
  return [...misnamed, ...known];
}

// Many bindings share an affinity, and each would otherwise be held against every cluster.
const LEFT_OUT = new WeakMap<Members, Map<string, Problem[]>>();

function leftOutByMistake(binding: Binding, clusterState: ClusterState): Problem[] {
  const { members } = clusterState;
  const { placement, resource } = binding.spec;
  const groups = placement?.clusterAffinities;
  const inUse =
    groups?.find(({ affinityName }) => affinityName === observedGroup(binding)) ?? groups?.[0];
  const affinity = inUse ?? placement?.clusterAffinity ?? {};
  const key = `${apiName(resource.apiVersion, resource.kind)} ${JSON.stringify(affinity)}`;
  const known = LEFT_OUT.get(members) ?? new Map<string, Problem[]>();
  const found = known.get(key) ?? leftOut(affinity, resource, clusterState);
  LEFT_OUT.set(members, known.set(key, found));
  return found.filter(({ cluster = '' }) => !isPlacedOn(binding, cluster));
}

export function scheduleProblems(
  binding: Binding,
  clusterState: ClusterState | undefined,
): Problem[] {
  const skipReason = skipReasonOf(binding);
  if (skipReason === 'deleting') return [problem('Moving', 'schedule', 'it is being deleted')];
  if (skipReason === 'suspended') {
    const hint = 'whatever set spec.suspension.scheduling on its binding must lift it';
    return [problem('Suspended', 'schedule', 'its scheduling is suspended', hint)];
  }
  if (skipReason) return [];
  const unsettled = isPlacementSettled(binding)
    ? undefined
    : problem('Behind', 'schedule', 'the scheduler has not answered its latest change yet');
  const slipped = clusterState ? leftOutByMistake(binding, clusterState) : [];
  const failure = schedulingFailure(binding, clusterState);
  const obstacle = failure ? { ...failure, gist: slipped[0]?.message } : unsettled;
  return obstacle ? [obstacle, ...slipped] : slipped;
}
