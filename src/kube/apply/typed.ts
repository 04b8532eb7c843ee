// What becomes of a built-in object when the server stores it as a typed structure: empty fields
// go, and quantities take their canonical form.
import { isObject, type Json, type JsonObject } from '../../base/json.ts';
import { canonicalQuantity, isQuantity } from '../quantity.ts';

const words = (text: string) => new Set(text.split(' '));

/** Maps whose keys and values are the user's own. */
const FREE_MAPS = words(
  'annotations binaryData data labels matchLabels nodeSelector options parameters stringData volumeAttributes',
);
const AMOUNT_MAPS = words('capacity default defaultRequest hard limits max min overhead requests');
const AMOUNTS = words('averageValue divisor sizeLimit');

/** Elsewhere false and 0 are choices, which differ from leaving the field out. */
const OFF_WHEN_ABSENT = words(
  'failureThreshold healthCheckNodePort hostIPC hostNetwork hostPID hostPort initialDelaySeconds ' +
    'minReadySeconds nodePort paused periodSeconds publishNotReadyAddresses readOnly stdin ' +
    'stdinOnce successThreshold targetPort timeoutSeconds tty',
);

/** Here an empty string is a choice. */
const MAY_BE_BLANK = words('ingressClassName runtimeClassName storageClassName');

function asQuantity(value: Json): Json {
  const isScalar = typeof value === 'string' || typeof value === 'number';
  return isScalar && isQuantity(String(value)) ? canonicalQuantity(String(value)) : value;
}

function mapValues(map: JsonObject, convert: (value: Json, key: string) => Json): JsonObject {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, convert(value, key)]));
}

/** The same, in only one place. */
const KEPT_IN_PLACE = words('csi.readOnly dataSource.apiGroup dataSourceRef.apiGroup');

function isOmitted(parent: string, field: string, value: Json): boolean {
  if (KEPT_IN_PLACE.has(`${parent}.${field}`)) return value === null;
  if (Array.isArray(value)) return value.length === 0;
  if (isObject(value)) {
    return (FREE_MAPS.has(field) || AMOUNT_MAPS.has(field)) && Object.keys(value).length === 0;
  }
  if (value === '') return !MAY_BE_BLANK.has(field);
  return value === null || (!value && OFF_WHEN_ABSENT.has(field));
}

function typedValue(value: Json, field: string): Json {
  if (Array.isArray(value)) return value.map((item) => typedValue(item, ''));
  if (!isObject(value)) return AMOUNTS.has(field) ? asQuantity(value) : value;
  if (FREE_MAPS.has(field)) return mapValues(value, (text) => text ?? '');
  return AMOUNT_MAPS.has(field) ? mapValues(value, asQuantity) : asTyped(value, field);
}

/** The result shares nothing with the argument. */
export function asTyped(object: JsonObject, parent = ''): JsonObject {
  const entries = Object.entries(mapValues(object, typedValue));
  return Object.fromEntries(entries.filter(([field, value]) => !isOmitted(parent, field, value)));
}
