import assert from 'node:assert/strict';
import { run } from './run.js';

/** Runs a command on a fleet file that holds these objects. */
export function onFleet(line, items, { files, ...options } = {}) {
  const fleet = { apiVersion: 'v1', kind: 'List', items };
  return run(`${line} --snapshot fleet.json`, {
    ...options,
    files: { 'fleet.json': fleet, ...files },
  });
}

export async function itemsOf(line, objects, options) {
  const { code, stdout, stderr } = await onFleet(`${line} -o json`, objects, options);
  assert.equal(code, 0, stderr);
  return JSON.parse(stdout).items;
}
