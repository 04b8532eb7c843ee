// An object as a server would store it: typed, defaulted, and with what the server derives.
import { fieldAt, isObject, listAt, mapAt, type Json, type JsonObject } from '../../base/json.ts';
import { groupKindOf, isBuiltIn } from '../kinds.ts';
import type { RawObject } from '../objects.ts';
import { fillDefaults, fillSchemaDefaults } from './defaults.ts';
import { asTyped } from './typed.ts';

function encodeStringData(secret: RawObject): void {
  const encoded = Object.entries(mapAt(secret, 'stringData')).map(
    ([key, text]) =>
      [key, Buffer.from(typeof text === 'string' ? text : '').toString('base64')] as const,
  );
  if (encoded.length > 0) {
    secret.data = { ...mapAt(secret, 'data'), ...Object.fromEntries(encoded) };
  }
  delete secret.stringData;
}

function labelWithName(namespace: RawObject): void {
  mapAt(namespace, 'metadata', 'labels')['kubernetes.io/metadata.name'] = namespace.metadata.name;
}

/** A Job without labels takes those of its pods, and so a policy can select it by them. */
function inheritPodLabels(job: RawObject): void {
  const labels = fieldAt(job, 'spec', 'template', 'metadata', 'labels');
  if (!isObject(labels)) return;
  const { name } = job.metadata;
  const generated = { 'job-name': name, 'batch.kubernetes.io/job-name': name };
  const isManual = fieldAt(job, 'spec', 'manualSelector') === true;
  mapAt(job, 'metadata').labels ??= { ...(!isManual && generated), ...labels };
}

/** A container's default limit is its most, and its default request is that, or else its least. */
function deriveContainerDefaults(range: RawObject): void {
  for (const limit of listAt(range, 'spec', 'limits').filter(isObject)) {
    if (limit.type !== 'Container') continue;
    const limits = { ...mapAt(limit, 'max'), ...mapAt(limit, 'default') };
    const requests = { ...mapAt(limit, 'min'), ...limits, ...mapAt(limit, 'defaultRequest') };
    Object.assign(limit, asTyped({ default: limits, defaultRequest: requests }));
  }
}

/** The server drops these when a Service changes to a type or affinity that has no use for them. */
function dropUnusedFields(service: RawObject): void {
  const spec: JsonObject = mapAt(service, 'spec');
  if (spec.sessionAffinity === 'None') delete spec.sessionAffinityConfig;
  if (spec.type === 'LoadBalancer') return;
  delete spec.allocateLoadBalancerNodePorts;
  delete spec.healthCheckNodePort;
  if (spec.type === 'NodePort') return;
  if (!spec.externalIPs) delete spec.externalTrafficPolicy;
  for (const port of listAt(spec, 'ports').filter(isObject)) delete port.nodePort;
}

/** Each changes its object in place. */
const DERIVATIONS: Record<string, (object: RawObject) => void> = {
  'Job.batch': inheritPodLabels,
  'LimitRange.': deriveContainerDefaults,
  'Namespace.': labelWithName,
  'Secret.': encodeStringData,
  'Service.': dropUnusedFields,
};

/** `schema` is the OpenAPI schema of a custom resource. */
export function asStored(object: RawObject, schema?: Json): RawObject {
  if (!isBuiltIn(object)) {
    const stored = structuredClone(object);
    fillSchemaDefaults(stored, schema);
    return stored;
  }
  const stored = asTyped(object) as RawObject;
  fillDefaults(stored);
  DERIVATIONS[groupKindOf(stored)]?.(stored);
  return stored;
}
