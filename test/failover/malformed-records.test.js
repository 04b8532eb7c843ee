// A damaged annotation of ours is reported, and nothing is done on a guess at what it said.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { decide } from '../../src/failover/controller/decide.ts';
import { quarantined } from '../support/evictions.js';
import { itemsOf, onFleet } from '../support/fleet.js';
import { binding, cluster, dependency } from '../support/objects.js';
import { assertFails } from '../support/rules.js';

function damaged(topic, value) {
  const web = quarantined(binding('web', { on: { member2: 6 } }), 'member1');
  const claim = dependency('PersistentVolumeClaim', 'data', web);
  const key = `${topic}.kubectl-karmada.io/member1`;
  (topic === 'pin' ? claim : web).metadata.annotations[key] = value;
  return { key, web, claim, fleet: [web, claim, cluster('member1'), cluster('member2')] };
}

for (const [topic, value] of [
  ['eviction', '{"purge":"Nev'],
  ['eviction', '{"purge":"Sometimes"}'],
  ['pin', '{"web-deployment":"yesterday"}'],
]) {
  const { key, web, claim, fleet } = damaged(topic, value);

  test(`status names ${key}: ${value}`, async () => {
    assertFails(await onFleet('failover status', fleet), new RegExp(`malformed annotation ${key}`));
  });

  test(`evict and release refuse over ${key}: ${value}`, async () => {
    for (const line of ['failover evict deploy web --cluster member1', 'failover release --all']) {
      const [item] = await itemsOf(line, fleet);
      assert.match(item.skipped, new RegExp(key));
    }
  });

  test(`the controller warns of ${key}: ${value}, and writes nothing`, () => {
    const observation = { binding: web, dependencies: [claim], works: new Map(), now: 0 };
    const { write, warning } = decide(observation, { mayEvictAt: 0 });
    assert.deepEqual([write, warning.reason], [undefined, 'MalformedAnnotation']);
  });
}
