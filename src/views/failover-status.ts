import { formatAge } from '../kube/duration.ts';
import { listed } from '../base/text.ts';
import { indent, line, table, toned, type Line, type Part, type Tone } from '../terminal/lines.ts';

interface ClusterStatus {
  name: string;
  replicas?: number;
  ready: number;
  health: 'Healthy' | 'Unhealthy' | 'Unknown';
  timer?: { elapsedSeconds: number; tolerationSeconds: number; paused: boolean };
}

interface Quarantine {
  cluster: string;
  reason?: string;
  ageSeconds: number;
  phase: string;
  purgeMode: string;
  graceLeftSeconds?: number;
  waitingFor?: string;
  nextStep?: string;
}

export interface FailoverView {
  title: string;
  workload: { kind: string; name: string; namespace?: string };
  missing: string[];
  leftAlone?: string;
  clusters: ClusterStatus[];
  quarantines: Quarantine[];
  otherTasks: { cluster: string; producer?: string; reason?: string }[];
  keptClaims: { cluster: string; name: string }[];
}

type EvictLine = (cluster: string, flags: string) => string;

export const HEALTH_TONES: Record<ClusterStatus['health'], Tone> = {
  Healthy: 'good',
  Unhealthy: 'bad',
  Unknown: 'warn',
};

export const BUILT_IN_NOTE = line(
  toned('warn', '! '),
  "Karmada's own application failover is evicting too. A task that `failover run` adopts in time is held, and " +
    'purged as usual. But it can miss one, dependencies and volume claims may be deleted first, and nothing stops ' +
    'an eviction with nowhere to go. Turn it off with --controllers=*,-applicationFailover.',
);

function clusterRow({ name, replicas, ready, health, timer }: ClusterStatus): Part[] {
  const counted = timer && `unhealthy for ${timer.elapsedSeconds}s of ${timer.tolerationSeconds}s`;
  const timing = timer?.paused ? `${counted} (paused)` : counted;
  return [
    name,
    toned(HEALTH_TONES[health], health),
    replicas ? `${ready}/${replicas} ready` : '',
    timing,
  ];
}

function quarantineLines(quarantine: Quarantine, evict: EvictLine): Line[] {
  const { cluster, reason, ageSeconds, phase, purgeMode, waitingFor, nextStep } = quarantine;
  const { graceLeftSeconds } = quarantine;
  const tone = phase === 'Stuck' ? 'bad' : 'warn';
  const details = [
    waitingFor && `waiting for ${waitingFor}`,
    graceLeftSeconds !== undefined &&
      `the grace period ends in ${formatAge(graceLeftSeconds * 1000)}`,
    nextStep && `next, for the controller or \`failover evict\`: ${nextStep}`,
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

export function failoverLines(view: FailoverView): Line[] {
  const { title, missing, leftAlone, clusters, quarantines, otherTasks, keptClaims } = view;
  const { kind, name, namespace } = view.workload;
  const named = `${kind.toLowerCase()}/${name}${namespace ? ` -n ${namespace}` : ''}`;
  const evict: EvictLine = (cluster, flags) =>
    `\`failover evict ${named} --cluster ${cluster} ${flags}\``;
  const arming =
    missing.length > 0
      ? toned('warn', `not armed: it lacks ${listed(missing)}`)
      : toned('good', 'armed');
  return [
    line(
      toned('strong', title),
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
