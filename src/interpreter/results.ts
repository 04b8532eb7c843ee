// Turns what a script returned into what Karmada would make of it.
import { describeValue, isObject, textAt, type Json, type JsonObject } from '../base/json.ts';
import { selectorProblem, type LabelSelector } from '../kube/labels.ts';
import { compareText } from '../base/text.ts';
import { decode } from './decode.ts';
import { resolveEmptyTables } from './empty-tables.ts';
import { RESULT_SCHEMA } from './result-schema.ts';
import { WrongResult } from './runner.ts';

const isTable = (value: Json) => typeof value === 'object' && value !== null;

function wrong(value: Json, needed: string): WrongResult {
  const hint = value === null ? 'check that every path ends in a `return` with a value' : undefined;
  const returned = value === null ? 'nil' : describeValue(value);
  return new WrongResult(`${returned}, where Karmada needs ${needed}`, hint);
}

/** `inputs` are the objects whose empty fields survive. */
export function asObject(value: Json, inputs: Json[]): JsonObject {
  const object = resolveEmptyTables(value, 'map', inputs);
  if (!isObject(object)) throw wrong(value, 'the object');
  if (textAt(object, 'kind')) return object;
  throw new WrongResult('an object without a kind, where Karmada needs the whole object');
}

export function asReplicaCount(value: Json): number {
  if (typeof value !== 'number') throw wrong(value, 'the number of replicas');
  // What Go makes of a float that does not fit.
  return Math.abs(value) < 2 ** 31 ? Math.trunc(value) : -(2 ** 31);
}

export function asRequirements(value: Json): Json {
  if (value === null) return null;
  if (!isTable(value)) throw wrong(value, 'a table of requirements, or nil, as the second result');
  return decode(resolveEmptyTables(value, 'map'), 'ReplicaRequirements', RESULT_SCHEMA);
}

export function asComponents(value: Json): Json {
  if (value !== null && !Array.isArray(value)) throw wrong(value, 'a list of components, or nil');
  return decode(resolveEmptyTables(value, 'list'), '[]Component', RESULT_SCHEMA);
}

export function asStatus(value: Json): Json {
  if (!isTable(value)) throw wrong(value, 'the status as a table');
  return resolveEmptyTables(value, 'map');
}

export function asHealth(value: Json): boolean {
  if (typeof value !== 'boolean') throw wrong(value, 'true or false');
  return value;
}

export function asDependencies(value: Json): JsonObject[] {
  if (!Array.isArray(value)) throw wrong(value, 'a list of dependencies, {} if there are none');
  const list = decode(resolveEmptyTables(value, 'list'), '[]Dependency', RESULT_SCHEMA);
  const dependencies = list as JsonObject[];
  dependencies.forEach((dependency, index) => {
    const problem = dependencyProblem(dependency);
    if (problem) throw new WrongResult(`a list whose dependency ${index + 1} ${problem}`);
  });
  return dependencies;
}

function dependencyProblem({ apiVersion, kind, name, labelSelector }: JsonObject) {
  if (!apiVersion) return 'has no apiVersion, which Karmada needs';
  if (!kind) return 'has no kind, which Karmada needs';
  if (!name && !labelSelector) return 'has no name or labelSelector; Karmada needs one of them';
  const problem = selectorProblem((labelSelector ?? {}) as LabelSelector);
  return problem && `has a labelSelector that Karmada refuses: ${problem}`;
}

/** What tells dependencies, or components, apart, and puts them in order. */
export function identityOf(item: Json): string {
  return ['apiVersion', 'kind', 'namespace', 'name'].map((key) => textAt(item, key)).join('\0');
}

/** Sorted, with each named object once. Karmada never sees two selectors as equal. */
export function uniteDependencies(dependencies: JsonObject[]): JsonObject[] {
  const identities = dependencies.map(
    (each) => [each.labelSelector ?? identityOf(each), each] as const,
  );
  return [...new Map(identities).values()].sort((a, b) =>
    compareText(identityOf(a), identityOf(b)),
  );
}
