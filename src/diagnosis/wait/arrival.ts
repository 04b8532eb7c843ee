// Whether a member has the very manifest that its Work holds. After an override's edit, or one to a
// kind without a generation, nothing on the control plane tells that.
import { catchFailure, Failure } from '../../base/errors.ts';
import { listAt, mapAt, textAt, withField, type JsonObject } from '../../base/json.ts';
import { listed } from '../../base/text.ts';
import type { Binding } from '../../karmada/api/binding.ts';
import { asInMember } from '../../karmada/api/work.ts';
import type { LiveFleet } from '../../karmada/fleet/live-fleet.ts';
import { isUnanswered, MemberFailure } from '../../karmada/fleet/member.ts';
import { asStored } from '../../kube/apply/stored.ts';
import type { RawObject } from '../../kube/objects.ts';
import { prune } from '../../propagation/prune.ts';
import { reportFrom } from '../../status/copy.ts';
import type { ClusterStatus } from '../cluster-link.ts';
import type { WorkloadStatus } from '../diagnose.ts';
import { changedPaths, countIn, templateGenerationIn, wasEverOverridden } from '../freshness.ts';

export type Arrival =
  | { kind: 'arrived' }
  | { kind: 'pending'; reason: string }
  /** The member was written after the Work was, and differs, as when a webhook there changes it. */
  | { kind: 'altered'; reason: string }
  | { kind: 'unknown'; reason: string };

const ARRIVED: Arrival = { kind: 'arrived' };

/** What each member decides for itself. */
const MEMBERS_OWN: Record<string, RegExp> = {
  Service: /^spec\.(clusterIPs?|ipFamil|healthCheckNodePort|ports\[\d+\]\.nodePort)/,
  PersistentVolumeClaim: /^spec\.(volumeName|storageClassName)/,
  PersistentVolume: /^spec\.claimRef/,
  ServiceAccount: /^(secrets|imagePullSecrets)/,
  Pod: /^spec\./,
};

/** A new placement changes these, and not the template's generation. */
const SHARES = ['spec.replicas', 'spec.parallelism', 'spec.completions'];

const MANAGED = { labels: 'managed-labels', annotations: 'managed-annotations' };

/** The member's object, without the labels and annotations that others have put on it. */
function asManaged(object: RawObject): JsonObject {
  return Object.entries(MANAGED).reduce<JsonObject>((each, [field, list]) => {
    const keys =
      object.metadata.annotations?.[`resourcetemplate.karmada.io/${list}`]?.split(',') ?? [];
    const kept = Object.entries(mapAt(object, 'metadata', field)).filter(([key]) =>
      keys.includes(key),
    );
    return withField(each, ['metadata', field], Object.fromEntries(kept));
  }, object);
}

function differingFields(object: RawObject, manifest: RawObject): string[] {
  const isRetained =
    manifest.metadata.labels?.['resourcetemplate.karmada.io/retain-replicas'] === 'true';
  const normal = (each: JsonObject) => prune(asStored(each as RawObject));
  return changedPaths(normal(asManaged(object)), normal(manifest)).filter(
    (path) => !MEMBERS_OWN[manifest.kind]?.test(path) && !(isRetained && path === 'spec.replicas'),
  );
}

/** When its spec was last written, to the second, by the clock of its own server. */
function lastWritten(object: unknown): number {
  const writes = listAt(object, 'metadata', 'managedFields').filter(
    (each) => !textAt(each, 'subresource'),
  );
  return Math.max(0, ...writes.map((each) => Date.parse(textAt(each, 'time') ?? '') || 0));
}

function compare(
  object: RawObject | undefined,
  { name: cluster, work }: ClusterStatus,
  binding: Binding,
  needsReport: boolean,
): Arrival {
  const manifest = work?.manifest as RawObject;
  if (!object || templateGenerationIn(object) !== templateGenerationIn(manifest)) {
    return { kind: 'pending', reason: `${cluster} does not have the latest version yet` };
  }
  const { generation } = object.metadata;
  const status = reportFrom(binding, cluster)?.status;
  const seen = [
    countIn(object, 'status', 'observedGeneration'),
    countIn(status, 'generation'),
    countIn(status, 'observedGeneration'),
  ];
  if (
    needsReport &&
    generation !== undefined &&
    seen.some((each) => each !== undefined && each < generation)
  ) {
    return { kind: 'pending', reason: `${cluster} has not reported on the latest version yet` };
  }
  const isIdentified =
    templateGenerationIn(manifest) !== undefined && work && !wasEverOverridden(work);
  const fields = differingFields(object, manifest).filter(
    (path) => !isIdentified || SHARES.includes(path),
  );
  if (fields.length === 0) return ARRIVED;
  const reason = `${cluster}'s copy differs from its Work in ${listed(fields)}`;
  return { kind: lastWritten(object) >= lastWritten(work?.source) ? 'altered' : 'pending', reason };
}

interface Question {
  /** Whether the binding's report of its health must be about that version too. */
  needsReport: boolean;
  /** The proxy may never reach a member in pull mode. */
  isPullMode: boolean;
  signal: AbortSignal;
}

/** What keeps the proxy from a member in push mode keeps the change from it too. */
function isOutage(failure: Failure, isPullMode: boolean): boolean {
  const isCutOff = failure instanceof MemberFailure && failure.hop === 'controlPlane';
  return isCutOff || isUnanswered(failure, isPullMode);
}

function isOverridden({ facts }: WorkloadStatus, cluster: string): boolean {
  const rendering = facts.renderings?.get(cluster);
  return !(rendering instanceof Failure) && Boolean(rendering?.rules.length);
}

export async function askMember(
  fleet: LiveFleet,
  status: WorkloadStatus,
  cluster: ClusterStatus,
  { needsReport, isPullMode, signal }: Question,
): Promise<Arrival> {
  const { workload, facts } = status;
  const resource = await fleet.resourceFor(workload);
  if (!resource || !facts.binding || !cluster.work?.manifest) {
    const consequence = isOverridden(status, cluster.name)
      ? ", and only they show an override's edit"
      : '';
    return { kind: 'unknown', reason: `its Works cannot be read${consequence}` };
  }
  const copy = asInMember(workload, cluster.work.manifest);
  const object = await catchFailure(fleet.member(cluster.name).find(resource, copy, { signal }));
  if (!(object instanceof Failure)) return compare(object, cluster, facts.binding, needsReport);
  const reason = `${cluster.name} cannot be asked: ${object.message}`;
  return { kind: isOutage(object, isPullMode) ? 'pending' : 'unknown', reason };
}
