import assert from 'node:assert/strict';
import { test } from 'node:test';
import { headlinesOf, statusAfter, wordsOf } from './running.js';

/** A test for each scene: its state, all of its problems, and optionally their words and its counts. */
export function testDiagnoses(cases) {
  for (const [title, { state, problems = [], says, omits, counts, ...scene }] of Object.entries(
    cases,
  )) {
    test(`${title}: ${state}`, async () => {
      const item = await statusAfter(scene);
      assert.deepEqual([item.state, headlinesOf(item)], [state, problems], wordsOf(item));
      if (says) assert.match(wordsOf(item), says);
      if (omits) assert.doesNotMatch(wordsOf(item), omits);
      if (counts) assert.equal(`${item.ready}/${item.desired}`, counts);
    });
  }
}
