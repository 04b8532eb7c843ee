// `interpret` against what karmadactl printed for the same arguments and files.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runProgram } from '../support/program.js';
import { readCases } from './cases.js';

/** Each is among the known differences in docs/interpret.md. */
const KNOWN_DIFFERENCES = new Set(['operations/merge-dependencies-share-globals']);

/** The result of each rule in the table that `--check` prints. */
function checkResults(stdout) {
  const [, ...blocks] = stdout.split(/^SOURCE: /m);
  return blocks.map((block) => {
    const rows = block.matchAll(/^ {4}(\w+): +(PASS|UNSET|ERROR)/gm);
    return {
      source: block.split('\n')[0].trim(),
      rules: Object.fromEntries(Array.from(rows, ([, rule, result]) => [rule, result])),
    };
  });
}

function assertAsRecorded(expect, { code, stdout, stderr }) {
  assert.equal(code, expect.fails ? 1 : 0, expect.reference ?? stderr);
  if (expect.stdout !== undefined) assert.equal(stdout, expect.stdout);
  if (expect.check) assert.deepEqual(checkResults(stdout), expect.check);
  else if (expect.fails) assert.match(stderr, /^error: /m);
}

for (const { name, args, stdin, files, filesBase64 = {}, expect } of readCases('interpret.jsonl')) {
  const isKnown = KNOWN_DIFFERENCES.has(name);
  test(isKnown ? `${name} differs, as the manual says` : name, async () => {
    const binaryFiles = Object.entries(filesBase64).map(([file, data]) => [
      file,
      Buffer.from(data, 'base64'),
    ]);
    const result = await runProgram(args, {
      stdin,
      files: { ...files, ...Object.fromEntries(binaryFiles) },
    });
    assert.doesNotMatch(result.stderr, /internal error/);
    if (isKnown) assert.throws(() => assertAsRecorded(expect, result), assert.AssertionError);
    else assertAsRecorded(expect, result);
  });
}
