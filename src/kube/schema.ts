// Objects from files and servers are checked once, at the edge, against the fields that we read.
import * as v from 'valibot';
import { Failure } from '../base/errors.ts';
import {
  describePath,
  describeValue,
  isObject,
  listAt,
  mapAt,
  textAt,
  type Path,
} from '../base/json.ts';
import { Memo } from '../base/memo.ts';
import type { ObjectKey } from './objects.ts';
import { isQuantity } from './quantity.ts';

export type Schema<T> = v.GenericSchema<unknown, T>;

/** Kubernetes treats null as absent. */
export function optional<T>(schema: Schema<T>) {
  return v.optional(v.nullish(schema as Schema<NonNullable<T>>, () => undefined));
}

export const text = v.string('a string');
export const boolean = v.boolean('true or false');
export const integer = v.custom<number>(Number.isInteger, 'a whole number');
const MAX_REPLICAS = 2 ** 31 - 1;
export const isReplicaCount = (value: unknown) =>
  typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= MAX_REPLICAS;
export const replicaCount = v.pipe(
  integer,
  v.minValue(0, 'zero or more'),
  v.maxValue(MAX_REPLICAS, `at most ${MAX_REPLICAS}`),
);
export const timestamp = v.pipe(
  text,
  v.check((value) => !Number.isNaN(Date.parse(value)), 'a time'),
);
export const quantity = v.pipe(
  v.union([text, v.number()], 'a quantity'),
  v.transform(String),
  v.check(isQuantity, 'a quantity'),
);

const AS_IT_IS = v.unknown();

/**
 * Passes on, uncopied, a value for which `fits` holds: one that the schema would accept and only
 * copy. That is for the lists and maps of which a fleet mostly consists.
 */
export function uncopiedIf<T>(fits: (value: unknown) => boolean, schema: Schema<T>): Schema<T> {
  return v.lazy((value) => (fits(value) ? (AS_IT_IS as Schema<T>) : schema));
}

const FOR_EQUAL_VALUES = new Memo<object, Schema<unknown>>();

/**
 * Checks equal values once, and gives one object for them all, so that what is worked out from it
 * can be shared too. That is for what many bindings copy from one policy.
 */
export function sharedIfEqual<T>(schema: Schema<T>): Schema<T> {
  const schemaFor = (value: unknown) => {
    const { success, output } = v.safeParse(schema, value);
    const sharedOutput = v.transform(() => output);
    return success ? v.pipe(AS_IT_IS, sharedOutput) : schema;
  };
  return v.lazy((value) => {
    const json = JSON.stringify(value ?? null);
    // JSON writes NaN and Infinity as null too.
    if (json.includes('null')) return schema;
    return FOR_EQUAL_VALUES.get(schema, json, () => schemaFor(value)) as Schema<T>;
  });
}

const isText = (value: unknown) => typeof value === 'string';
/** The schema of a map drops these keys. */
const isSafeKey = (key: string) =>
  key !== '__proto__' && key !== 'prototype' && key !== 'constructor';

export const listOf = <T>(item: Schema<T>) => v.array(item, 'a list');
export const mapOf = <T>(value: Schema<T>) => v.record(v.string(), value, 'a map');
export const textList = uncopiedIf(
  (value) => Array.isArray(value) && value.every(isText),
  listOf(text),
);
export const textMap = uncopiedIf(
  (value) =>
    isObject(value) && Object.keys(value).every((key) => isSafeKey(key) && isText(value[key])),
  mapOf(text),
);
export const fields = <E extends v.ObjectEntries>(entries: E) => v.object(entries, 'a map');
/** Keeps the other fields too, for what we write back. */
export const fieldsAndMore = <E extends v.ObjectEntries>(entries: E) =>
  v.looseObject(entries, 'a map');

export const typeAndMetadata = {
  apiVersion: text,
  kind: text,
  metadata: fields({
    name: text,
    namespace: optional(text),
    uid: optional(text),
    resourceVersion: optional(text),
    generation: optional(integer),
    creationTimestamp: optional(text),
    deletionTimestamp: optional(text),
    labels: optional(textMap),
    annotations: optional(textMap),
  }),
};

export const conditions = listOf(
  fields({
    type: text,
    status: text,
    reason: optional(text),
    message: optional(text),
    lastTransitionTime: optional(text),
  }),
);

export const requirements = listOf(
  fields({ key: text, operator: text, values: optional(textList) }),
);

export const labelSelector = fields({
  matchLabels: optional(textMap),
  matchExpressions: optional(requirements),
});

/** An object does not fit its schema. */
export class ValidationFailure extends Failure {
  /** The object's, as far as it has them. */
  readonly key: Partial<ObjectKey>;
  /** The field at fault. */
  readonly path: Path;
  /** What is wrong with that field, as in "is missing". */
  readonly problem: string;

  constructor(object: unknown, path: Path, problem: string) {
    const namespace = textAt(object, 'metadata', 'namespace');
    const name = textAt(object, 'metadata', 'name');
    const kind = textAt(object, 'kind') ?? 'the object';
    const subject = `${kind} ${[namespace, name].filter(Boolean).join('/')}`.trim();
    super(`${subject} is malformed: ${describePath(path)} ${problem}`);
    this.key = { namespace, name };
    this.path = path;
    this.problem = problem;
  }
}

/** The object with only the schema's fields, or a failure that names it and the field at fault. */
export function validate<T>(schema: Schema<T>, object: unknown): T | ValidationFailure {
  const result = v.safeParse(schema, object, { abortEarly: true });
  if (result.success) return result.output;
  const [{ path = [], input, message }] = result.issues;
  const field = path.map(({ key }) => key as string | number);
  const problem =
    input === undefined ? 'is missing' : `must be ${message}, and is ${describeValue(input)}`;
  return new ValidationFailure(object, field, problem);
}

export function validateOrThrow<T>(schema: Schema<T>, object: unknown): T {
  const result = validate(schema, object);
  if (result instanceof Failure) throw result;
  return result;
}

/** Whether the failure is that this object is malformed. */
export function isFailureOf(failure: Failure, { namespace, name }: ObjectKey): boolean {
  if (!(failure instanceof ValidationFailure)) return false;
  return failure.key.namespace === namespace && failure.key.name === name;
}

export interface Partitioned<T> {
  objects: T[];
  failures: Failure[];
}

/** A malformed object fails alone. */
export function partitionFailures<T>(results: Iterable<T | Failure>): Partitioned<T> {
  const partitioned: Partitioned<T> = { objects: [], failures: [] };
  for (const result of results) {
    if (result instanceof Failure) partitioned.failures.push(result);
    else partitioned.objects.push(result);
  }
  return partitioned;
}

/** A Resource, as we store it in a file. */
export const resourceSchema = fields({
  group: text,
  version: text,
  kind: text,
  plural: text,
  namespaced: boolean,
  singular: optional(text),
  shortNames: optional(listOf(text)),
});

/** The parts of a valibot schema that say what is inside a value. */
interface SchemaNode {
  wrapped?: SchemaNode;
  item?: SchemaNode;
  entries?: Record<string, SchemaNode>;
}

export interface UnknownField {
  path: Path;
  /** The fields that the schema has in its place. */
  known: string[];
}

/** The fields of a value that its schema does not have. */
export function unknownFields(schema: object, value: unknown, path: Path = []): UnknownField[] {
  const { wrapped, item, entries } = schema as SchemaNode;
  if (wrapped) return unknownFields(wrapped, value, path);
  if (item) return listAt(value).flatMap((each, at) => unknownFields(item, each, [...path, at]));
  if (!entries) return [];
  return Object.entries(mapAt(value)).flatMap(([key, field]) => {
    const inner = Object.hasOwn(entries, key) ? entries[key] : undefined;
    if (inner) return unknownFields(inner, field, [...path, key]);
    return [{ path: [...path, key], known: Object.keys(entries) }];
  });
}
