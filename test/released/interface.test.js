// A script written against a release must keep working. Add files here, and change none.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runProgram } from '../support/program.js';
import { assertStillHolds, readRecorded } from '../support/released.js';

for (const recorded of ['runs-1.jsonl', 'runs-2.jsonl'].flatMap(readRecorded)) {
  test(`kubectl karmada ${recorded.line}`, async () => {
    const { code, stdout, stderr } = await runProgram(recorded.line, { cwd: import.meta.dirname });
    assert.equal(code, recorded.code, stderr);
    assert.doesNotMatch(stderr, /internal error/);
    if (recorded.json) assertStillHolds(recorded.json, JSON.parse(stdout));
    if (recorded.stdout) assert.equal(stdout, recorded.stdout);
  });
}
