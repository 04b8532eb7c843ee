// Holds docs/status.md to what the program does.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { problem, STATES } from '../src/diagnosis/problem.ts';
import { confirmationTimeOf } from '../src/diagnosis/wait/progress.ts';
import { ROOT } from './support/run.js';

const read = (file) => readFileSync(path.join(ROOT, file), 'utf8');

const PAGE = read('docs/status.md');

function rowsUnder(heading) {
  const [section] = PAGE.split(`## ${heading}\n`)[1].split('\n#');
  return Array.from(section.matchAll(/^\| (`[A-Z].*)\|$/gm), ([, row]) =>
    row.split('|').map((cell) => cell.replaceAll('`', '').trim()),
  );
}

test('the page lists every state, the worst first', () => {
  assert.deepEqual(
    rowsUnder('States').map(([state]) => state),
    [...STATES],
  );
});

test("the page lists every reason, with its state and wait's patience", () => {
  // Their table is not exported.
  const [, table] = /const STATE_BY_REASON = {([^}]*)}/.exec(read('src/diagnosis/problem.ts'));
  const expected = table.match(/\w+(?=:)/g).map((reason) => {
    const found = problem(reason, 'claim', '');
    const patience = confirmationTimeOf(found, []);
    return [reason, found.state ?? '', patience === Infinity ? '' : `${patience / 1000} s`];
  });
  assert.deepEqual(
    rowsUnder('Reasons').map(([reason, state, , patience]) => [reason, state, patience]),
    expected,
  );
});
