import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { RELEASE_NODE, releaseWarnings, sharedLibraries } from '../scripts/node-support.ts';
import { ROOT } from './support/run.js';

const WARNINGS = [
  ['26.10.0', '2026-12-31', []],
  ['22.20.0', '2027-04-30', []],
  ['22.20.0', '2027-05-01', [/^Node 22 has been out of support since 2027-04-30.*on Node 26$/]],
  ['24.6.0', '2026-12-31', [/obeys NODE_OPTIONS/]],
  ['20.20.2', '2026-12-31', [/^Node 20 has been out of support/, /obeys NODE_OPTIONS/]],
  ['25.9.0', '2026-12-31', [/^Node 25 has been out of support/]],
  ['26.10.0', '2029-05-01', [/^Node 26 has been out of support.*the current LTS$/]],
  ['99.0.0', '2026-12-31', [/^Node 99 is untested/]],
];

for (const [version, day, expected] of WARNINGS) {
  test(`a release on Node ${version}, on ${day}, gets ${expected.length} warnings`, () => {
    const warnings = releaseWarnings(version, new Date(`${day}T12:00:00Z`));
    assert.equal(warnings.length, expected.length, warnings.join('\n'));
    for (const [index, pattern] of expected.entries()) assert.match(warnings[index], pattern);
  });
}

test('a Node that was built against shared libraries is told from an official one', () => {
  const official = { node_shared: false, node_shared_openssl: false, v8_enable_shared_ro_heap: 1 };
  assert.deepEqual(sharedLibraries(official), []);
  assert.deepEqual(sharedLibraries({ node_shared: true, node_shared_openssl: true }), [
    'libnode',
    'openssl',
  ]);
});

test("the image is built on the release's Node", () => {
  const dockerfile = readFileSync(path.join(ROOT, 'deploy/Dockerfile'), 'utf8');
  assert.match(dockerfile, new RegExp(`^FROM node:${RELEASE_NODE}-`, 'm'));
});
