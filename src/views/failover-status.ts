// `failover status` in lines, with the workloads that need a look first.
import { listed } from '../base/text.ts';
import { NO_FALLBACK } from '../failover/controller/eligibility.ts';
import {
  describeWorkload,
  describeWorkloadOf,
  keyOf,
  type Binding,
} from '../karmada/api/binding.ts';
import { pinsOn } from '../karmada/api/pins.ts';
import { formatAge } from '../kube/duration.ts';
import { describeKey } from '../kube/objects.ts';
import { holdsData } from '../moves/data.ts';
import { indent, line, table, toned, type Line, type Part, type Tone } from '../terminal/lines.ts';
import type {
  ClusterHealthItem,
  FailoverStatusItem,
  QuarantineItem,
} from './failover-status-item.ts';

type EvictLine = (cluster: string, flags: string) => string;

export const HEALTH_TONES: Record<ClusterHealthItem['health'], Tone> = {
  Healthy: 'good',
  Unhealthy: 'bad',
  Unknown: 'warn',
};

const BUILT_IN_NOTE = line(
  toned('warn', '! '),
  "Karmada's own application failover is evicting too. A task that `failover run` adopts in time is held, and " +
    'purged as usual. But it can miss one, dependencies and volume claims may be deleted first, and nothing stops ' +
    'an eviction with nowhere to go. Turn it off with --controllers=*,-applicationFailover.',
);

function clusterRow({ name, replicas, ready, health, timer }: ClusterHealthItem): Part[] {
  const counted = timer && `unhealthy for ${timer.elapsedSeconds}s of ${timer.tolerationSeconds}s`;
  const timing = timer?.paused ? `${counted} (paused)` : counted;
  return [
    name,
    toned(HEALTH_TONES[health], health),
    replicas ? `${ready}/${replicas} ready` : '',
    timing,
  ];
}

function quarantineLines(quarantine: QuarantineItem, evict: EvictLine): Line[] {
  const { cluster, reason, ageSeconds, phase, purgeMode, waitingFor, nextStep } = quarantine;
  const { graceLeftSeconds } = quarantine;
  const tone = phase === 'Stuck' ? 'bad' : 'warn';
  const details = [
    waitingFor && `waiting for ${waitingFor}`,
    graceLeftSeconds !== undefined &&
      `the grace period ends in ${formatAge(graceLeftSeconds * 1000)}`,
    nextStep && `the next step of the controller or \`failover evict\` is ${nextStep}`,
    phase === 'Held' && `the old copy runs until ${evict(cluster, '--purge-mode Gracefully')}`,
  ];
  return [
    line(
      `${cluster} `,
      toned(tone, phase),
      ` for ${formatAge(ageSeconds * 1000)}: ${reason}, purge mode ${purgeMode}`,
    ),
    ...indent(details.flatMap((detail) => (detail ? [line(detail)] : []))),
  ];
}

const describeMissing = (what: string) =>
  what === NO_FALLBACK ? 'another cluster that could take it' : what;

function workloadLines(view: FailoverStatusItem): Line[] {
  const { missing, leftAlone, clusters, quarantines, otherTasks, keptClaims } = view;
  const { kind, name, namespace } = view.workload;
  const named = `${kind.toLowerCase()}/${name}${namespace ? ` -n ${namespace}` : ''}`;
  const evict: EvictLine = (cluster, flags) =>
    `\`failover evict ${named} --cluster ${cluster} ${flags}\``;
  const arming =
    missing.length > 0
      ? toned('warn', `not armed: it lacks ${listed(missing.map(describeMissing))}`)
      : toned('good', 'armed');
  return [
    line(
      toned('strong', describeWorkload(view.workload)),
      ': ',
      arming,
      leftAlone && toned('warn', `, but left alone: ${leftAlone}`),
    ),
    ...indent([
      ...table(clusters.map(clusterRow), 2),
      ...quarantines.flatMap((each) => quarantineLines(each, evict)),
      ...otherTasks.map(({ cluster, producer, reason }) =>
        line(`${cluster} has a task of ${producer}: ${reason}`),
      ),
      ...keptClaims.map(({ name: claim, cluster }) =>
        line(`${claim} is kept on ${cluster}, until ${evict(cluster, '--delete-data')}`),
      ),
    ]),
    [],
  ];
}

/** Lower for what needs a look sooner. */
function urgencyOf({ quarantines: held, clusters }: FailoverStatusItem): number {
  if (held.some(({ phase }) => phase !== 'Quarantined')) return 0;
  if (clusters.some(({ health }) => health === 'Unhealthy')) return 1;
  return held.length > 0 ? 2 : 3;
}

export function statusLines(items: FailoverStatusItem[]): Line[] {
  const pages = items.toSorted((a, b) => urgencyOf(a) - urgencyOf(b)).flatMap(workloadLines);
  return items.some(({ builtInFailover }) => builtInFailover)
    ? [...pages, BUILT_IN_NOTE]
    : pages.slice(0, -1);
}

/** Claims that are kept for a workload which has since been deleted. */
export function orphanLines(bindings: Binding[]): Line[] {
  const present = new Set(bindings.map(keyOf));
  return bindings
    .filter(({ spec }) => holdsData(spec.resource))
    .flatMap((claim) =>
      pinsOn(claim)
        .filter(({ owner }) => !present.has(describeKey({ ...claim.metadata, name: owner })))
        .map(({ cluster }) =>
          line(
            `${describeWorkloadOf(claim)} is kept on ${cluster} until you delete it from Karmada`,
          ),
        ),
    );
}
