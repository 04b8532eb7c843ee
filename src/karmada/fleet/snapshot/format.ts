// What `snapshot` adds to ordinary objects. Every later release must go on reading this.
import { picklist } from 'valibot';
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
  describeRelease,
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
  /** Set if members' Nodes and Pods are saved: for the scheduler's estimators, or only for checks. */
  nodes?: 'estimator' | 'check';
}

const headerSchema = fields({
  data: fields({
    formatVersion: text,
    karmadaVersion: optional(text),
    newestKarmadaVersion: optional(text),
    nodes: optional(picklist(['estimator', 'check'], 'estimator or check')),
    resources: text,
    wholeKinds: optional(text),
    namespace: optional(text),
  }),
});

export function isHeader({ kind, metadata }: KubeObject): boolean {
  return kind === 'ConfigMap' && metadata.name === HEADER_NAME;
}

function writeVersion(version: KarmadaVersion) {
  return {
    karmadaVersion: describeKarmadaVersion({ ...version, newest: version.oldest }),
    newestKarmadaVersion: describeRelease({ minor: version.newest }),
  };
}

/** A file that gives no newest release was saved by a plugin that took the next one for these. */
const MISTAKABLE_MINORS = [7, 13, 15, 18];

function readVersion(oldestText: string, newestText: string | undefined): KarmadaVersion {
  const version = { ...parseKarmadaVersion(oldestText), evidence: 'the snapshot says so' };
  if (newestText) return { ...version, newest: parseKarmadaVersion(newestText).newest };
  const isInDoubt = MISTAKABLE_MINORS.includes(version.oldest) && version.patch === undefined;
  return isInDoubt ? { ...version, newest: version.oldest + 1 } : version;
}

export function writeHeader(header: Header): KubeObject & { data: object } {
  const { karmadaVersion, resources, wholeKinds, namespace, nodes } = header;
  const data = {
    formatVersion: FORMAT_VERSION,
    ...(karmadaVersion && writeVersion(karmadaVersion)),
    resources: JSON.stringify(resources),
    wholeKinds: wholeKinds?.join(' '),
    namespace,
    nodes,
  };
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: HEADER_NAME }, data };
}

export function readHeader(object: KubeObject): Header {
  const { data } = validateOrThrow(headerSchema, object);
  const { formatVersion, karmadaVersion, resources, wholeKinds, namespace, nodes } = data;
  if (formatVersion !== FORMAT_VERSION) {
    throw new Failure(`the snapshot has format ${formatVersion}, which needs a newer plugin`);
  }
  const parsed = { ...object, resources: parseJson(resources) };
  return {
    karmadaVersion: karmadaVersion
      ? readVersion(karmadaVersion, data.newestKarmadaVersion)
      : undefined,
    resources: validateOrThrow(fields({ resources: listOf(resourceSchema) }), parsed).resources,
    wholeKinds: wholeKinds?.split(' '),
    namespace,
    nodes,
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
