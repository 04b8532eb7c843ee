// Stands in for the last-applied annotation, which objects that Helm or an operator made do not have.
import { withField, type JsonObject } from '../../base/json.ts';
import type { RawObject } from '../../kube/objects.ts';

/** The server, or `karmadactl join`, writes much of these. */
const PARTLY_GENERATED = ['Cluster', 'Job', 'PersistentVolumeClaim', 'Service'];

/** Other tools own these. */
const NOT_FROM_MANIFESTS = [
  ['status'],
  ['metadata'],
  ['spec', 'replicas'],
  ['spec', 'template', 'metadata', 'annotations', 'kubectl.kubernetes.io/restartedAt'],
];

/** A guess at the manifest that made a live object. */
export function asIfWritten(live: RawObject, next: RawObject): JsonObject {
  const whole = PARTLY_GENERATED.includes(live.kind) ? {} : live;
  const content = NOT_FROM_MANIFESTS.reduce<JsonObject>(
    (each, path) => withField(each, path),
    whole,
  );
  const labels = Object.entries(live.metadata.labels ?? {}).filter(
    ([key]) => !/karmada\.io\/|\/managed-by$/.test(key),
  );
  const hasLabels = next.metadata.labels && live.kind !== 'Cluster';
  return hasLabels ? { ...content, metadata: { labels: Object.fromEntries(labels) } } : content;
}
