import assert from 'node:assert/strict';
import { test } from 'node:test';
import { whyUnready } from '../../src/controller/readiness.ts';
import { ApiError } from '../../src/kube/api/errors.ts';

const fault = (status) => ({ failure: new ApiError(status, `HTTP ${status}`), since: 0 });

for (const [name, hasSynced, faults, now, reason] of [
  ['synced caches are ready', true, [], 0, undefined],
  ['caches that have not synced are not', false, [], 0, 'the caches have not synced yet'],
  ['refused credentials count at once', true, [fault(503), fault(401)], 0, 'HTTP 401'],
  ['a lost permission counts at once', true, [fault(403)], 0, 'HTTP 403'],
  ['a short fault does not count', true, [fault(503)], 9999, undefined],
  ['a fault of 10 s counts', true, [fault(503)], 10_000, 'HTTP 503'],
]) {
  test(name, () => assert.equal(whyUnready(hasSynced, faults, now), reason));
}
