// Reads the calculator's input for one FederatedHPA.
import { catchFailure, Failure } from '../../base/errors.ts';
import { compareText } from '../../base/text.ts';
import { bindingName, type Binding } from '../../karmada/api/binding.ts';
import { readinessChangedAt, type Cluster } from '../../karmada/api/cluster.ts';
import { strategyOf } from '../../karmada/api/placement.ts';
import { sharesByName } from '../../karmada/api/targets.ts';
import { isDenied } from '../../karmada/fleet/member.ts';
import type { ObjectKey } from '../../kube/objects.ts';
import type { AutoscalerInput, MemberInput } from '../calculator/autoscaler-input.ts';
import { metricsOf, type Metric } from '../calculator/metrics.ts';
import type { Autoscaler } from '../schemas.ts';
import type { MetricsSource, PodScope } from './metrics-source.ts';
import type { NamesakeFinder } from './namesakes.ts';
import { oldCopiesOf } from './old-copies.ts';
import { checkScalable } from './preconditions.ts';
import { readMember } from './read-member.ts';

/** What the caller has already read from the control plane. */
export interface Lookups {
  /** Whether each member is Ready. */
  members: ReadonlyMap<string, { isReady: boolean; cluster?: Cluster }>;
  /** A failure when the binding is malformed. */
  binding: (key: ObjectKey) => Binding | Failure | undefined;
  /** Another FederatedHPA with the same target. */
  rival: (autoscaler: Autoscaler) => Autoscaler | undefined;
  namesakes: NamesakeFinder;
  /** Whether to read what only Karmada's defects need: unbound members, and namesakes. */
  readsForDefects: boolean;
}

export function bindingKeyOf({ metadata, spec }: Autoscaler): ObjectKey {
  const { kind, name } = spec.scaleTargetRef;
  return { namespace: metadata.namespace ?? '', name: bindingName(kind, name) };
}

export async function readWorkload(
  source: MetricsSource,
  autoscaler: Autoscaler,
  lookups: Lookups,
): Promise<AutoscalerInput> {
  const { namespace = '' } = autoscaler.metadata;
  const metrics = metricsOf(autoscaler);
  const binding = lookups.binding(bindingKeyOf(autoscaler));
  const { clusters = [], placement = {} } = binding instanceof Failure ? {} : (binding?.spec ?? {});
  const shares = sharesByName(clusters);
  const target = await catchFailure(source.target(autoscaler, [...shares.keys()]));
  const replicas = target instanceof Failure ? undefined : target?.replicas;
  const input = {
    autoscaler,
    metrics,
    current: replicas ?? autoscaler.status?.currentReplicas ?? 0,
    isDuplicated: strategyOf(placement) === 'duplicated',
  };

  const checked = checkScalable(autoscaler, target, binding, lookups.rival(autoscaler));
  if ('obstacle' in checked) {
    const failures =
      target instanceof Failure ? [target] : [...(target?.selectorFailures.values() ?? [])];
    return { ...input, members: [], obstacle: checked.obstacle, isDenied: failures.some(isDenied) };
  }

  const [members, namesake] = await Promise.all([
    readMembers(
      source,
      { namespace, selector: checked.selector },
      metrics,
      checked.binding,
      lookups,
    ),
    lookups.readsForDefects ? lookups.namesakes.find(checked.binding) : undefined,
  ]);
  return {
    ...input,
    members,
    isDenied: members.some((each) => each.isDenied && each.assigned !== undefined),
    namesakeClusters: namesake?.clusters,
    warnings: namesake?.warnings,
  };
}

/** All at once, so that a slow member delays no other. */
function readMembers(
  source: MetricsSource,
  pods: Omit<PodScope, 'member'>,
  metrics: Metric[],
  binding: Binding,
  { members, readsForDefects }: Lookups,
): Promise<MemberInput[]> {
  const shares = sharesByName(binding.spec.clusters ?? []);
  const oldCopies = new Map([...oldCopiesOf(binding)].filter(([name]) => members.has(name)));
  const ready = [...members].filter(([, { isReady }]) => isReady).map(([name]) => name);
  const namedByMetrics = metrics.flatMap(({ spec }) => spec.member ?? []);
  const names = new Set([
    ...shares.keys(),
    ...oldCopies.keys(),
    ...namedByMetrics,
    ...(readsForDefects ? ready : []),
  ]);
  const read = async (member: string): Promise<MemberInput> => {
    const role = { assigned: shares.get(member), oldCopy: oldCopies.get(member) };
    if (ready.includes(member)) return readMember(source, { ...pods, member }, metrics, role);
    const readError = members.has(member) ? 'it is not Ready' : 'there is no such cluster';
    const cluster = members.get(member)?.cluster;
    const downSince = cluster && readinessChangedAt(cluster);
    return { name: member, ...role, downSince, readError, pods: [], metrics: [] };
  };
  return Promise.all([...names].sort(compareText).map(read));
}
