// What is passed on uncopied must be just what the full schema would give.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { targets } from '../../src/karmada/api/binding-schema.ts';
import {
  fieldsAndMore,
  listOf,
  mapOf,
  optional,
  replicaCount,
  text,
  textList,
  textMap,
  validate,
} from '../../src/kube/schema.ts';
import { assertProperty } from '../support/properties.js';

const scalar = fc.constantFrom('a', 'b', '', null, 0, 3, -1, 1.5, 2 ** 31, true, [], {});
const key = fc.constantFrom('name', 'replicas', 'other', '__proto__', 'constructor');
const map = fc.array(fc.tuple(key, scalar), { maxLength: 3 }).map(Object.fromEntries);
const target = fc.record({ name: fc.constant('a'), replicas: scalar }, { requiredKeys: ['name'] });
const lists = [scalar, map, target].map((item) => fc.array(item, { maxLength: 2 }));
const value = fc.oneof(scalar, map, ...lists);

function outcome(schema, input) {
  const result = validate(schema, input);
  return result instanceof Error ? result.message : JSON.stringify(result);
}

for (const [name, quick, full] of [
  ['a list of strings', textList, listOf(text)],
  ['a map of strings', textMap, mapOf(text)],
  [
    'a list of targets',
    targets,
    listOf(fieldsAndMore({ name: text, replicas: optional(replicaCount) })),
  ],
]) {
  test(`${name} is read, or refused, as by the full schema`, () => {
    assertProperty(value, (input) => assert.equal(outcome(quick, input), outcome(full, input)));
  });
}
