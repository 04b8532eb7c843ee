// Karmada's own format for test cases: one a document.
import { describeLocation, Failure, type Location, type Warn } from '../../base/errors.ts';
import {
  describeValue,
  fieldAt,
  isObject,
  textAt,
  type Json,
  type JsonObject,
} from '../../base/json.ts';
import { readDocuments } from '../../kube/yaml/read.ts';
import type { SourceFile } from '../../kube/yaml/source.ts';
import { didYouMean } from '../../base/text.ts';
import type { RuleInputs } from '../execute.ts';
import { ruleNamed, type Rule } from '../rules.ts';
import { readStatusItems } from '../status-items.ts';

/** A document of a case file, which may turn out to be malformed. */
export interface TestCase {
  name: string;
  location: Location;
  source: SourceFile;
  /** Its position among the file's documents. */
  index: number;
  document: Json;
}

export interface ParsedCase {
  rule: Rule;
  inputs: RuleInputs;
  output: JsonObject;
  /** Text that the script's error must contain. Empty for any error. */
  error: string | undefined;
}

const FIELDS = [
  'name',
  'description',
  'operation',
  'desiredObj',
  'observedObj',
  'statusItems',
  'inputReplicas',
  'output',
  'error',
  'filepath',
];

export function readCases(source: SourceFile, warn: Warn): TestCase[] {
  return readDocuments(source, { warn, recordsLines: true }).map((document, index) => {
    const name = fieldAt(document, 'name') ?? `case ${index + 1}`;
    const location = source.locate(document, 'name');
    return {
      name: typeof name === 'string' ? name : JSON.stringify(name),
      location,
      source,
      index,
      document,
    };
  });
}

export function parseCase({ document, source }: TestCase, warn: Warn): ParsedCase {
  const malformed = (key: string, message: string) =>
    new Failure(message, { location: source.locate(document, key) });
  if (!isObject(document)) {
    throw malformed('', `a case must be a map, and this is ${describeValue(document)}`);
  }
  const given = <T extends Json>(
    key: string,
    needed: string,
    accepts: (value: Json) => value is T,
  ) => {
    const value = fieldAt(document, key) ?? undefined;
    if (value === undefined || accepts(value)) return value;
    throw malformed(key, `${key} must be ${needed}, and is ${describeValue(value)}`);
  };
  const operation = textAt(document, 'operation');
  if (!operation) throw malformed('operation', 'the case has no operation');
  for (const key of Object.keys(document).filter((each) => !FIELDS.includes(each))) {
    const guess = didYouMean(key, FIELDS);
    warn(
      `${describeLocation(source.locate(document, key))}: a case has no field "${key}"${guess ? `; ${guess}` : ''}`,
    );
  }

  const rule = ruleNamed(operation);
  const [desired, observed] = ['desiredObj', 'observedObj'].map((key) =>
    given(key, 'an object', isObject),
  );
  const object = desired ?? observed;
  const isRetain = rule.operation === 'Retain';
  if (!object || isRetain !== Boolean(desired && observed)) {
    const needed = isRetain
      ? 'both desiredObj and observedObj'
      : 'either desiredObj or observedObj';
    throw malformed('operation', `${rule.operation} needs ${needed}`);
  }
  const items = given('statusItems', 'a list', (value) => Array.isArray(value));
  const error = given(
    'error',
    'text, or true',
    (value) => typeof value === 'string' || value === true,
  );
  const inputs = {
    object,
    observed,
    statusItems: items && readStatusItems([{ value: items, source }], () => {}),
    replicas: given('inputReplicas', 'a whole number', (value): value is number =>
      Number.isInteger(value),
    ),
  };
  return {
    rule,
    inputs,
    output: given('output', 'a map', isObject) ?? {},
    error: error === true ? '' : error,
  };
}
