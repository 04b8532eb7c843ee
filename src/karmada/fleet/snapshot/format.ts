// What `snapshot` adds to ordinary objects. Every later release must go on reading this.
import { Failure } from '../../../base/errors.ts';
import { parseJson, textAt } from '../../../base/json.ts';
import type { KubeObject, Resource } from '../../../kube/objects.ts';
import {
  fields,
  listOf,
  optional,
  resourceSchema,
  text,
  validateOrThrow,
} from '../../../kube/schema.ts';
import { OUR_PREFIX } from '../../api/resources.ts';
import {
  describeKarmadaVersion,
  parseKarmadaVersion,
  type KarmadaVersion,
} from '../../api/version.ts';
import { isMemberFailureReason, MemberFailure } from '../member.ts';

/** On a binding: its workload's labels, as JSON. The workload itself is not saved. */
export const WORKLOAD_LABELS = `${OUR_PREFIX}/workload-labels`;

/** On a whole template that an autoscaler scales: its replicas and its pods' selector, as JSON. */
export const SCALE = `${OUR_PREFIX}/scale`;

/** On an object that was read from a member: that member's name. */
export const FROM_CLUSTER = 'resource.karmada.io/cached-from-cluster';

/** A read of a member that failed is saved as a Status, named by `failureName`. */
export const SAVED_FAILURES = { group: '', kind: 'Status' };

const HEADER_NAME = 'kubectl-karmada-snapshot';
const FORMAT_VERSION = '1';

export interface Header {
  karmadaVersion?: KarmadaVersion;
  resources: Resource[];
  /** With `--templates`: the kinds that are saved whole, each as `Deployment.apps`. */
  wholeKinds?: string[];
  /** With `--templates` and `-n`. */
  namespace?: string;
}

const headerSchema = fields({
  data: fields({
    formatVersion: text,
    karmadaVersion: optional(text),
    resources: text,
    wholeKinds: optional(text),
    namespace: optional(text),
  }),
});

export function isHeader({ kind, metadata }: KubeObject): boolean {
  return kind === 'ConfigMap' && metadata.name === HEADER_NAME;
}

export function writeHeader(header: Header): KubeObject & { data: object } {
  const { karmadaVersion, resources, wholeKinds, namespace } = header;
  const data = {
    formatVersion: FORMAT_VERSION,
    karmadaVersion: karmadaVersion && describeKarmadaVersion(karmadaVersion),
    resources: JSON.stringify(resources),
    wholeKinds: wholeKinds?.join(' '),
    namespace,
  };
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: HEADER_NAME }, data };
}

export function readHeader(object: KubeObject): Header {
  const { data } = validateOrThrow(headerSchema, object);
  const { formatVersion, karmadaVersion, resources, wholeKinds, namespace } = data;
  if (formatVersion !== FORMAT_VERSION) {
    throw new Failure(`the snapshot has format ${formatVersion}, which needs a newer plugin`);
  }
  const parsed = { ...object, resources: parseJson(resources) };
  return {
    karmadaVersion: karmadaVersion
      ? { ...parseKarmadaVersion(karmadaVersion), isInferred: true }
      : undefined,
    resources: validateOrThrow(fields({ resources: listOf(resourceSchema) }), parsed).resources,
    wholeKinds: wholeKinds?.split(' '),
    namespace,
  };
}

export function failureName({ group, kind }: Pick<Resource, 'group' | 'kind'>): string {
  return `${kind}.${group}`;
}

export function writeFailure(
  failure: Failure,
  type: Pick<Resource, 'group' | 'kind'>,
  { member, namespace }: { member: string; namespace?: string },
): KubeObject & { message: string; reason?: string } {
  return {
    apiVersion: 'v1',
    kind: SAVED_FAILURES.kind,
    metadata: { namespace, name: failureName(type), annotations: { [FROM_CLUSTER]: member } },
    message: failure.message,
    reason: failure instanceof MemberFailure ? failure.reason : undefined,
  };
}

export function readFailure(status: KubeObject): MemberFailure {
  const reason = textAt(status, 'reason') ?? '';
  const message = textAt(status, 'message') ?? 'it could not be read';
  return new MemberFailure(isMemberFailureReason(reason) ? reason : 'Unknown', message);
}
