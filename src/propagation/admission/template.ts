// What an API server refuses in a template, as far as a plan would go wrong by it.
import {
  describeValue,
  fieldAt,
  isObject,
  keepingAnswers,
  listAt,
  mapAt,
  textAt,
  type Json,
  type Path,
} from '../../base/json.ts';
import { decode, Mismatch } from '../../interpreter/decode.ts';
import POD_SCHEMA from '../../interpreter/kube-module/pod-schema.json' with { type: 'json' };
import { isBuiltIn, isSecret, podSpecOf, podTemplatePathOf } from '../../kube/kinds.ts';
import { isLabelKey, isLabelValue } from '../../kube/labels.ts';
import { groupOf, type RawObject } from '../../kube/objects.ts';
import { isReplicaCount } from '../../kube/schema.ts';
import { violationIf, type Violation } from './violation.ts';

const QUOTE_IT = 'put it in quotes';

/** It names no value, since that may be a Secret's. */
function textMapViolations(object: RawObject, path: string[]): Violation[] {
  const map = fieldAt(object, ...path) ?? {};
  if (!isObject(map)) return [{ path, problem: 'must be a map' }];
  return Object.keys(map)
    .filter((key) => typeof (map[key] ?? '') !== 'string')
    .map((key) => ({ path: [...path, key], problem: 'must be a string', hint: QUOTE_IT }));
}

export const DNS_LABEL = /^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/;
const DNS_NAME = /^(?!.{254})[a-z\d]([a-z\d-]*[a-z\d])?(\.[a-z\d]([a-z\d-]*[a-z\d])?)*$/;
export const PATH_SEGMENT = /^(?!\.\.?$)[^/%]+$/;
const BASE64 = /^[A-Za-z\d+/]*={0,2}$/;

/** Some kinds, as those of RBAC, take any name that fits in a URL. */
function namePatternOf(object: RawObject): RegExp {
  const group = groupOf(object.apiVersion);
  if (group === '' && ['Namespace', 'Service'].includes(object.kind)) return DNS_LABEL;
  const isStrict = ['', 'apps', 'batch'].includes(group) || group.endsWith('.karmada.io');
  return isStrict ? DNS_NAME : PATH_SEGMENT;
}

export function metadataViolations(object: RawObject): Violation[] {
  const { name, namespace } = object.metadata;
  const labels = Object.entries(mapAt(object, 'metadata', 'labels'));
  const invalid = 'is not a valid name';
  return [
    ...violationIf(!namePatternOf(object).test(name), ['metadata', 'name'], invalid),
    ...violationIf(namespace && !DNS_LABEL.test(namespace), ['metadata', 'namespace'], invalid),
    ...['labels', 'annotations'].flatMap((field) => textMapViolations(object, ['metadata', field])),
    ...labels.flatMap(([key, value]) =>
      violationIf(
        !isLabelKey(key) || (typeof value === 'string' && !isLabelValue(value)),
        ['metadata', 'labels', key],
        'is not a valid label',
      ),
    ),
  ];
}

const mismatchInPod = keepingAnswers((spec: Json): Mismatch | undefined => {
  try {
    decode(spec, 'PodSpec', POD_SCHEMA, [], 'exact');
    return undefined;
  } catch (error) {
    if (error instanceof Mismatch) return error;
    throw error;
  }
});

function podViolations(object: RawObject, at: Path): Violation[] {
  const mismatch = mismatchInPod(podSpecOf(object) ?? {});
  if (!mismatch) return [];
  // A script's author counts from 1, and a manifest's from 0.
  const path = mismatch.path.map((step) => (typeof step === 'number' ? step - 1 : step));
  const hint = mismatch.needed === 'a string' ? QUOTE_IT : undefined;
  return [{ path: [...at, 'spec', ...path], problem: `must be ${mismatch.needed}`, hint }];
}

function countViolations(object: RawObject): Violation[] {
  const spec = mapAt(object, 'spec');
  return ['replicas', 'parallelism', 'completions']
    .filter((field) => !isReplicaCount(spec[field] ?? 0))
    .map((field) => ({
      path: ['spec', field],
      problem: `must be a count, and is ${describeValue(spec[field])}`,
    }));
}

function encodingViolations(object: RawObject, field: string): Violation[] {
  const isEncoded = (text: string) => BASE64.test(text) && text.length % 4 === 0;
  return Object.keys(mapAt(object, field)).flatMap((key) => {
    const text = (textAt(object, field, key) ?? '').replace(/[\r\n]/g, '');
    return violationIf(!isEncoded(text), [field, key], 'must be base64');
  });
}

/** Of the manifest as it is written. */
export function templateViolations(object: RawObject): Violation[] {
  if (!isBuiltIn(object)) return [];
  const pods = podTemplatePathOf(object);
  if (pods) return [...countViolations(object), ...podViolations(object, pods)];
  if (!isSecret(object) && object.kind !== 'ConfigMap') return [];
  return [
    ...['data', 'stringData', 'binaryData'].flatMap((field) => textMapViolations(object, [field])),
    ...encodingViolations(object, isSecret(object) ? 'data' : 'binaryData'),
  ];
}

/** Of the object that the merge leaves, since a manifest may give only a part. */
export function incompleteness(object: RawObject): Violation[] {
  const pods = podTemplatePathOf(object);
  if (!pods) return [];
  const containers = [...pods, 'spec', 'containers'];
  if (listAt(object, ...containers).length === 0) {
    return [{ path: containers, problem: 'is missing' }];
  }
  if (groupOf(object.apiVersion) !== 'apps') return [];
  const selector = ['spec', 'selector'];
  const podLabels = mapAt(object, ...pods, 'metadata', 'labels');
  const wanted = Object.entries(mapAt(object, ...selector, 'matchLabels'));
  const isMatched = wanted.every(([key, value]) => podLabels[key] === value);
  return [
    ...violationIf(!fieldAt(object, ...selector), selector, 'is missing'),
    ...violationIf(!isMatched, selector, 'does not match the labels of its pods'),
  ];
}
