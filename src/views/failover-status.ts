// `failover status` in lines, with the workloads that need a look first.
import { listed } from '../base/text.ts';
import { NO_FALLBACK } from '../failover/controller/eligibility.ts';
import type { ControllerStatus } from '../failover/controller/presence.ts';
import { describeWorkload, describeWorkloadOf, workloadOf } from '../karmada/api/binding.ts';
import { describePlacement } from '../karmada/api/targets.ts';
import { formatAge } from '../kube/duration.ts';
import type { Observation } from '../moves/observation.ts';
import { orphanedPins } from '../moves/pinning.ts';
import { bindsData } from '../moves/volumes.ts';
import { asArguments, describeStaleReport } from '../status/down.ts';
import { indent, line, table, toned, type Line, type Part, type Tone } from '../terminal/lines.ts';
import type { ClusterHealthItem, FailoverStatusItem } from './failover-status-item.ts';
import { warningLines, type TargetItem } from './move.ts';
import type { QuarantineItem, SurgeItem } from './open-move-items.ts';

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

function clusterRow(cluster: ClusterHealthItem): Part[] {
  const { name, replicas, ready, health, timer, lastReport } = cluster;
  if (cluster.stale) {
    return [
      name,
      toned('bad', 'Down'),
      '',
      `it is not Ready, and ${describeStaleReport({ replicas, staleReport: lastReport })}`,
    ];
  }
  const counted = timer && `unhealthy for ${timer.elapsedSeconds}s of ${timer.tolerationSeconds}s`;
  const timing = timer?.paused ? `${counted} (paused)` : counted;
  return [
    name,
    toned(HEALTH_TONES[health], health),
    replicas ? `${ready}/${replicas} ready` : '',
    timing ?? (health === 'Unknown' && cluster.problem),
  ];
}

function quarantineLines(quarantine: QuarantineItem, evict: EvictLine): Line[] {
  const { cluster, reason, ageSeconds, phase, purgeMode, waitingFor, nextStep } = quarantine;
  const { graceLeftSeconds, heldForData } = quarantine;
  const tone = phase === 'Stuck' ? 'bad' : 'warn';
  const details = [
    waitingFor && `waiting for ${waitingFor}`,
    graceLeftSeconds === 0 && 'the grace period has ended, and the old copy stays',
    graceLeftSeconds && `the grace period ends in ${formatAge(graceLeftSeconds * 1000)}`,
    nextStep && `the next step of the controller or \`failover evict\` is ${nextStep}`,
    phase === 'Held' &&
      `the old copy runs until ${evict(cluster, heldForData ? '--delete-data' : '--purge-mode Gracefully')}`,
  ];
  return [
    line(
      `${cluster} `,
      toned(tone, phase),
      ` for ${formatAge(ageSeconds * 1000)}: ${reason}, ${heldForData ? 'and a purge would delete data' : `purge mode ${purgeMode}`}`,
    ),
    ...indent(details.flatMap((detail) => (detail ? [line(detail)] : []))),
  ];
}

function surgeLines({
  before,
  held,
  deadline,
  overdue,
  restores,
  waitingFor,
  warning,
}: SurgeItem): Line[] {
  const move = restores ? `a restore to ${restores}` : 'a surge';
  const details = [
    held.length > 0 && `it holds ${describePlacement(held)}`,
    waitingFor && `waiting for ${waitingFor}`,
    warning,
    overdue
      ? 'its deadline has passed, so `failover run` or `failover release --all` settles it'
      : `the command that began it finishes it${deadline ? `; its deadline is ${deadline}` : ''}`,
  ];
  return [
    line(toned('warn', 'Open move'), `: ${move}, from ${describePlacement(before)}`),
    ...indent(details.flatMap((detail) => (detail ? [line(detail)] : []))),
  ];
}

function holdLines(held: TargetItem[]): Line[] {
  return held.length > 0
    ? [line(`an eviction holds ${describePlacement(held)}, until its replacement serves`)]
    : [];
}

const describeMissing = (what: string) =>
  what === NO_FALLBACK ? 'another cluster that could take it' : what;

function workloadLines(view: FailoverStatusItem): Line[] {
  const { missing, leftAlone, clusters, quarantines, otherTasks, keptClaims } = view;
  const named = asArguments(view.workload);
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
      ...warningLines(clusters.flatMap(({ staysBecause }) => staysBecause ?? [])),
      ...warningLines(
        clusters.length === 0 && quarantines.length > 0 ? ['it is placed nowhere'] : [],
      ),
      ...(view.surge ? surgeLines(view.surge) : holdLines(view.held)),
      ...warningLines(view.holdWarning ? [view.holdWarning] : []),
      ...quarantines.flatMap((each) => quarantineLines(each, evict)),
      ...otherTasks.map(({ cluster, producer, reason }) =>
        line(`${cluster} has a task of ${producer}: ${reason}`),
      ),
      ...keptClaims.map(({ name: claim, cluster }) =>
        line(`${claim} is kept on ${cluster}, until ${evict(cluster, '--delete-data')}`),
      ),
      ...view.leftClaims.map(({ name: claim, cluster }) => line(`${claim} is left on ${cluster}`)),
    ]),
  ];
}

/** Lower for what needs a look sooner. */
function urgencyOf({ quarantines: held, clusters, surge }: FailoverStatusItem): number {
  if (surge || held.some(({ phase }) => phase !== 'Quarantined')) return 0;
  if (clusters.some(({ health, stale }) => stale || health === 'Unhealthy')) return 1;
  return held.length > 0 ? 2 : 3;
}

export function* statusLines(
  items: FailoverStatusItem[],
  controller: ControllerStatus,
): Generator<Line> {
  const ranked = items
    .map((item) => ({ item, urgency: urgencyOf(item) }))
    .sort((a, b) => a.urgency - b.urgency);
  for (const [index, { item }] of ranked.entries()) {
    if (index > 0) yield [];
    yield* workloadLines(item);
  }
  const notes = items.some(({ builtInFailover }) => builtInFailover) ? [BUILT_IN_NOTE] : [];
  if (controller.state === 'Unknown' && items.some(({ armed }) => armed)) {
    notes.push(
      ...warningLines([
        `"armed" assumes that \`failover run\` is running, which cannot be told: ${controller.reason}`,
      ]),
    );
  }
  if (notes.length > 0) yield* [[], ...notes];
}

/** What is still pinned for a workload that has since been deleted. */
export function orphanLines(observation: Observation): Line[] {
  const { binding } = observation;
  const release = `failover release ${asArguments(workloadOf(binding))}${bindsData(binding) ? ' --delete-data' : ''}`;
  const clusters = new Set(orphanedPins(observation).map(({ cluster }) => cluster));
  return [...clusters].map((cluster) =>
    line(
      `${describeWorkloadOf(binding)} is kept on ${cluster} for a deleted workload, until \`${release}\``,
    ),
  );
}
