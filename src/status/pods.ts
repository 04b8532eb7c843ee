// A workload's pods in one member, each with why it is not ready.
import { catchFailure, Failure } from '../base/errors.ts';
import { fieldAt, listAt, textAt, type Json } from '../base/json.ts';
import { compareText } from '../base/text.ts';
import type { Workload } from '../karmada/api/binding.ts';
import type { Fleet } from '../karmada/fleet/fleet.ts';
import { LiveFleet } from '../karmada/fleet/live-fleet.ts';
import { PODS } from '../kube/core-resources.ts';
import type { RawObject } from '../kube/objects.ts';
import { podUnreadyReasons, podsOf } from './unready-reasons.ts';

const LOG_LINES = '200';
const LOG_BYTES = '262144';

export interface PodSummary {
  name: string;
  ready: boolean;
  phase: string;
  restarts: number;
  images: string[];
  /** Why it is not ready, in the member's words. */
  reason?: string;
  /** The one whose log most likely says why. */
  container?: string;
}

function summaryOf(pod: RawObject): PodSummary {
  const statuses = ['initContainerStatuses', 'containerStatuses'].flatMap((field) =>
    listAt(pod, 'status', field),
  );
  const isTrue = (condition: Json) =>
    textAt(condition, 'type') === 'Ready' && textAt(condition, 'status') === 'True';
  const ready = listAt(pod, 'status', 'conditions').some(isTrue);
  const phase = pod.metadata.deletionTimestamp
    ? 'Terminating'
    : (textAt(pod, 'status', 'phase') ?? 'Unknown');
  const ailing = statuses.find((each) => fieldAt(each, 'ready') !== true);
  return {
    name: pod.metadata.name,
    ready,
    phase,
    restarts: statuses.reduce<number>(
      (sum, each) => sum + Number(fieldAt(each, 'restartCount') ?? 0),
      0,
    ),
    images: listAt(pod, 'spec', 'containers').flatMap((each) => textAt(each, 'image') ?? []),
    reason: ready || phase === 'Succeeded' ? undefined : (podUnreadyReasons(pod)[0] ?? 'not ready'),
    container: textAt(ailing ?? listAt(pod, 'spec', 'containers')[0], 'name'),
  };
}

const NOT_IN_FILE = 'a snapshot holds no pods or logs for this';

async function listPods(fleet: Fleet, workload: Workload, cluster: string, signal: AbortSignal) {
  if (!(fleet instanceof LiveFleet)) throw new Failure(NOT_IN_FILE);
  const member = fleet.member(cluster);
  const resource = await fleet.resourceFor(workload);
  const object = resource && (await member.find(resource, workload, { signal }));
  const pods = (object ? await podsOf(object, member, signal) : []).map(summaryOf);
  return pods.sort((a, b) => Number(a.ready) - Number(b.ready) || compareText(a.name, b.name));
}

/** Those that are not ready come first. A member that cannot be asked gives a Failure. */
export function readPods(
  fleet: Fleet,
  workload: Workload,
  cluster: string,
  signal: AbortSignal,
): Promise<PodSummary[] | Failure> {
  return catchFailure(listPods(fleet, workload, cluster, signal));
}

export async function readLog(
  fleet: Fleet,
  { namespace, cluster }: { namespace?: string; cluster: string },
  { name, container }: PodSummary,
  signal: AbortSignal,
): Promise<string | Failure> {
  if (!(fleet instanceof LiveFleet)) return new Failure(NOT_IN_FILE);
  const query = { container, tailLines: LOG_LINES, limitBytes: LOG_BYTES };
  return catchFailure(fleet.member(cluster).logOf(PODS, { namespace, name }, query, signal));
}
