// Compares today's JSON with what a release printed, as far as a script may rely on it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

/** Sentences for people, and counts from the present time. Only their types are promised. */
const FREE_VALUES = new Set([
  'by',
  'error',
  'hint',
  'leftAlone',
  'leftOut',
  'message',
  'missing',
  'nextStep',
  'notes',
  'problem',
  'skipped',
  'unschedulable',
  'verdict',
  'waitingFor',
  'warnings',
  'ageSeconds',
  'elapsedSeconds',
  'graceLeftSeconds',
]);

const typeOf = (value) => (Array.isArray(value) ? 'list' : typeof value);
const isMap = (value) => value !== null && typeOf(value) === 'object';

/** A file in test/released/ with a JSON value on each line. */
export function readRecorded(name) {
  const text = readFileSync(new URL(`../released/${name}`, import.meta.url), 'utf8');
  return text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** Every recorded field is still there, with its value. Fields may have been added. */
export function assertStillHolds(recorded, actual, path = 'output') {
  if (Array.isArray(recorded)) {
    assert.equal(actual?.length, recorded.length, `the length of ${path}`);
    recorded.forEach((item, index) => assertStillHolds(item, actual[index], `${path}[${index}]`));
    return;
  }
  if (!isMap(recorded)) {
    assert.deepEqual({ [path]: actual }, { [path]: recorded });
    return;
  }
  for (const [key, value] of Object.entries(recorded)) {
    const field = `${path}.${key}`;
    const isFree = FREE_VALUES.has(key) && ![value].flat().some(isMap);
    if (isFree) assert.equal(typeOf(actual?.[key]), typeOf(value), `the type of ${field}`);
    else assertStillHolds(value, actual?.[key], field);
  }
}
