// What is probably wrong with requirements that Karmada would accept.
import {
  describePath,
  isObject,
  listAt,
  mapAt,
  textAt,
  type Json,
  type Path,
} from '../base/json.ts';
import { didYouMean } from '../base/text.ts';
import { fractionalBytes } from '../kube/compute-resources.ts';
import { isQuantity, NANOS_PER_UNIT, parseQuantity } from '../kube/quantity.ts';
import { MEASURED_IN_BYTES } from './kube-module/pod-requirements.ts';
import { RESULT_SCHEMA } from './result-schema.ts';
import type { Rule } from './rules.ts';

/** Karmada matches a field in any letter case. */
function fieldOf(value: Json, name: string): Json {
  const entries = Object.entries(mapAt(value));
  return entries.find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1] ?? null;
}

function droppedFields(value: Json, type: string, entry: string): string[] {
  const known = Object.keys(RESULT_SCHEMA[type] ?? {});
  return Object.keys(mapAt(value))
    .filter((key) => !known.some((name) => name.toLowerCase() === key.toLowerCase()))
    .map((key) => {
      const hint = didYouMean(key, known) ?? `it reads only ${known.join(', ')}`;
      return `Karmada drops the field "${key}" that ${entry} returned; ${hint}`;
    });
}

/** A real amount may end in a fraction too, as 1.4Gi does, and loses nothing by being rounded. */
const LEAST_REAL_AMOUNT = 2n ** 20n * NANOS_PER_UNIT;

function partOfByte([resource, value]: [string, Json]): string | undefined {
  const amount = textAt(value)?.trim() ?? JSON.stringify(value);
  if (!MEASURED_IN_BYTES.test(resource) || !isQuantity(amount)) return undefined;
  const { nanos } = parseQuantity(amount);
  if (nanos === 0n || nanos >= LEAST_REAL_AMOUNT) return undefined;
  const isWhole = nanos % NANOS_PER_UNIT === 0n;
  return (
    fractionalBytes({ [resource]: amount }) ??
    (isWhole ? undefined : `${resource}: ${amount} is not a whole number of bytes`)
  );
}

/** The first place where a container of the object asks for something. */
function requestsIn(value: Json, path: Path = []): Path | undefined {
  const requests = mapAt(value, 'resources', 'requests');
  if ('cpu' in requests || 'memory' in requests) return [...path, 'resources', 'requests'];
  const children = isObject(value) ? Object.entries(value) : listAt(value).entries();
  for (const [key, child] of children) {
    const found = requestsIn(child, [...path, key]);
    if (found) return found;
  }
  return undefined;
}

/** `values` are as the script returned them: once decoded, a field is gone, and 2000m is 2. */
export function resultWarnings(values: Json[], object: Json, { operation, entry }: Rule): string[] {
  const [first = null, second = null] = values;
  const components = operation === 'InterpretComponent' ? listAt(first) : [];
  const hasReplicas = operation === 'InterpretReplica' && first !== 0;
  const needs = hasReplicas
    ? [second]
    : components.map((each) => fieldOf(each, 'replicaRequirements'));
  const requests = needs.map((each) => mapAt(fieldOf(each, 'resourceRequest')));

  // `kube.accuratePodRequirements` serves both rules, so what either type has is no mistake.
  const dropped = [
    ...components.flatMap((each) => droppedFields(each, 'Component', entry)),
    ...needs.flatMap((each) => droppedFields(each, 'ReplicaRequirements', entry)),
  ];
  const isEmpty = needs.length > 0 && requests.every((each) => Object.keys(each).length === 0);
  const lost = isEmpty ? requestsIn(mapAt(object, 'spec'), ['spec']) : undefined;
  const loss =
    lost &&
    `${entry} returned no resourceRequest, though the object has ${describePath(lost)}; ` +
      'Karmada will place its replicas as if they needed no room';
  const fractions = requests.flatMap((each) => Object.entries(each)).map(partOfByte);
  return [...dropped, ...fractions, loss].filter((warnOfResult) => warnOfResult !== undefined);
}
