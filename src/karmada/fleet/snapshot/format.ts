// What `snapshot` adds to ordinary objects. Every later release must go on reading this.
import { Failure } from '../../../base/errors.ts';
import { parseJson } from '../../../base/json.ts';
import type { KubeObject, Resource } from '../../../kube/objects.ts';
import { validateOrThrow, fields, listOf, optional, text, boolean } from '../../../kube/schema.ts';
import {
  describeKarmadaVersion,
  parseKarmadaVersion,
  type KarmadaVersion,
} from '../../api/version.ts';
import { OUR_PREFIX } from '../../api/resources.ts';

/** On a binding: its workload's labels, as JSON. The workload itself is not saved. */
export const WORKLOAD_LABELS = `${OUR_PREFIX}/workload-labels`;

/** On an object that was read from a member: that member's name. */
export const FROM_CLUSTER = 'resource.karmada.io/cached-from-cluster';

const HEADER_NAME = 'kubectl-karmada-snapshot';
const FORMAT_VERSION = '1';

export interface Header {
  karmadaVersion?: KarmadaVersion;
  resources: Resource[];
}

const resourceSchema = fields({
  group: text,
  version: text,
  kind: text,
  plural: text,
  namespaced: boolean,
  singular: optional(text),
  shortNames: optional(listOf(text)),
});

const headerSchema = fields({
  data: fields({ formatVersion: text, karmadaVersion: optional(text), resources: text }),
});

export function isHeader({ kind, metadata }: KubeObject): boolean {
  return kind === 'ConfigMap' && metadata.name === HEADER_NAME;
}

export function writeHeader({ karmadaVersion, resources }: Header): KubeObject & { data: object } {
  const data = {
    formatVersion: FORMAT_VERSION,
    karmadaVersion: karmadaVersion && describeKarmadaVersion(karmadaVersion),
    resources: JSON.stringify(resources),
  };
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: HEADER_NAME }, data };
}

export function readHeader(object: KubeObject): Header {
  const { formatVersion, karmadaVersion, resources } = validateOrThrow(headerSchema, object).data;
  if (formatVersion !== FORMAT_VERSION) {
    throw new Failure(`the snapshot has format ${formatVersion}, which needs a newer plugin`);
  }
  const parsed = { ...object, resources: parseJson(resources) };
  return {
    karmadaVersion: karmadaVersion
      ? { ...parseKarmadaVersion(karmadaVersion), isInferred: true }
      : undefined,
    resources: validateOrThrow(fields({ resources: listOf(resourceSchema) }), parsed).resources,
  };
}
