import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { RELEASE_NODE, sharedLibraries, supportWarning } from '../scripts/node-support.ts';
import { ROOT } from './support/run.js';

const warningOn = (version, day) => supportWarning(version, new Date(`${day}T12:00:00Z`));

test('a Node that is supported gets no warning, up to its last day', () => {
  assert.equal(warningOn('26.10.0', '2026-12-31'), undefined);
  assert.equal(warningOn('22.20.0', '2027-04-30'), undefined);
});

for (const [version, day, warning] of [
  ['20.20.2', '2026-12-31', /^Node 20 has been out of support since 2026-04-30.*on Node 26$/],
  ['22.20.0', '2027-05-01', /^Node 22 has been out of support/],
  ['25.9.0', '2026-12-31', /^Node 25 has been out of support/],
  ['26.10.0', '2029-05-01', /^Node 26 has been out of support.*the current LTS$/],
  ['99.0.0', '2026-12-31', /^Node 99 is untested/],
]) {
  test(`a release on Node ${version}, on ${day}, gets a warning`, () => {
    assert.match(warningOn(version, day), warning);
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
