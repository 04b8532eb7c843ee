import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { runProgram } from '../support/program.js';

/** The cases of a file in cases/, which has one on each line. */
export function readCases(name) {
  const bytes = readFileSync(new URL(`cases/${name}`, import.meta.url));
  const text = (name.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString();
  return text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** The items that a command prints for a case's fleet. */
export async function itemsFor(line, fleet, files = {}) {
  const { stdout, stderr } = await runProgram(`${line} --snapshot fleet.json -o json`, {
    files: { 'fleet.json': fleet, ...files },
  });
  assert.notEqual(stdout, '', stderr);
  return JSON.parse(stdout).items;
}
