// What a second read of a workload's copies may change.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Failure } from '../../src/base/errors.ts';
import { withLatestCopies } from '../../src/moves/details.ts';
import { claimIn, mounting, running, workOf } from '../support/situations.js';

const web = running('web', { on: { a: 3, b: 3 } });
const OWNED = [{ name: 'data', isOwned: true }];
const known = {
  binding: web,
  dependencies: [],
  works: new Map([['a', workOf(web, 'a', mounting('web', 'data'))]]),
  details: { memberClaims: new Map([['a', OWNED]]) },
};

test('a read that fails forgets nothing, and one that succeeds is added', async () => {
  const fail = () => Promise.reject(new Failure('it is busy'));
  const member = (name) => ({ list: name === 'a' ? fail : async () => [claimIn('b', 'new')] });
  const warnings = [];
  const options = { fleet: { list: fail, member }, warn: (message) => warnings.push(message) };
  const { works, details } = await withLatestCopies(known, ['a', 'b'], options);
  assert.deepEqual(works, known.works);
  assert.deepEqual(Object.fromEntries(details.memberClaims), {
    a: OWNED,
    b: [{ name: 'new', isOwned: false }],
  });
  assert.match(warnings.join(), /claims in a are unknown/);
});
