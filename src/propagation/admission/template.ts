// What an API server refuses in a template, as far as a plan would go wrong by it.
import { describeValue, fieldAt, isObject, mapAt, type Path } from '../../base/json.ts';
import { decode, Mismatch } from '../../interpreter/decode.ts';
import POD_SCHEMA from '../../interpreter/kube-module/pod-schema.json' with { type: 'json' };
import { isBuiltIn, isSecret, podSpecOf, podTemplatePathOf } from '../../kube/kinds.ts';
import { isLabelKey, isLabelValue } from '../../kube/labels.ts';
import type { RawObject } from '../../kube/objects.ts';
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

export function metadataViolations(object: RawObject): Violation[] {
  const labels = Object.entries(mapAt(object, 'metadata', 'labels'));
  return [
    ...violationIf(
      /^\.\.?$|[/%]/.test(object.metadata.name),
      ['metadata', 'name'],
      'is not a valid name',
    ),
    ...violationIf(
      !/^([a-z\d]([a-z\d-]*[a-z\d])?)?$/.test(object.metadata.namespace ?? ''),
      ['metadata', 'namespace'],
      'is not a valid name',
    ),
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

function podViolations(object: RawObject, at: Path): Violation[] {
  const spec = podSpecOf(object);
  try {
    decode(spec ?? {}, 'PodSpec', POD_SCHEMA, [], 'exact');
    return [];
  } catch (error) {
    if (!(error instanceof Mismatch)) throw error;
    // A script's author counts from 1, and a manifest's from 0.
    const path = error.path.map((step) => (typeof step === 'number' ? step - 1 : step));
    const hint = error.needed === 'a string' ? QUOTE_IT : undefined;
    return [{ path: [...at, 'spec', ...path], problem: `must be ${error.needed}`, hint }];
  }
}

function countViolations(object: RawObject): Violation[] {
  return ['replicas', 'parallelism', 'completions'].flatMap((field) => {
    const value = fieldAt(object, 'spec', field) ?? 0;
    const isCount =
      typeof value === 'number' && Number.isInteger(value) && value >= 0 && value < 2 ** 31;
    return violationIf(
      !isCount,
      ['spec', field],
      `must be a count, and is ${describeValue(value)}`,
    );
  });
}

/** Of the manifest as it is written. */
export function templateViolations(object: RawObject): Violation[] {
  if (!isBuiltIn(object)) return [];
  const pods = podTemplatePathOf(object);
  if (pods) return [...countViolations(object), ...podViolations(object, pods)];
  const hasData = isSecret(object) || object.kind === 'ConfigMap';
  return hasData
    ? ['data', 'stringData', 'binaryData'].flatMap((field) => textMapViolations(object, [field]))
    : [];
}
