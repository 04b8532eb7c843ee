// A damaged annotation of ours is reported, and keeps whatever it may have been about.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { decide } from '../../src/failover/controller/decide.ts';
import { quarantined } from '../support/evictions.js';
import { itemsOf, onFleet } from '../support/fleet.js';
import { binding, cluster, dependency, healthy, LONG_AGO } from '../support/objects.js';
import { assertFails } from '../support/rules.js';

const NOW = Date.parse(LONG_AGO) + 3_600_000;

/** Evicted from member1 an hour ago. Its replacement serves, so the old copy could be purged. */
function damaged(topic, value) {
  const task = {
    fromCluster: 'member1',
    producer: 'kubectl-karmada',
    purgeMode: 'Gracefully',
    suppressDeletion: true,
    creationTimestamp: LONG_AGO,
  };
  const on = { member2: 6 };
  const web = binding('web', { on, spec: { gracefulEvictionTasks: [task] }, status: healthy(on) });
  const settings = dependency('ConfigMap', 'settings', web);
  settings.spec.requiredBy.push({ name: settings.metadata.name, clusters: [{ name: 'member1' }] });
  const key = `${topic}.kubectl-karmada.io/member1`;
  (topic === 'pin' ? settings : web).metadata.annotations[key] = value;
  return { key, web, settings, fleet: [web, settings, cluster('member1'), cluster('member2')] };
}

function decideOn(web, dependencies) {
  return decide({ binding: web, dependencies, works: new Map(), now: NOW }, { mayEvictAt: 0 });
}

for (const [topic, value] of [
  ['eviction', '{"purge":"Nev'],
  ['eviction', '{"purge":"Sometimes"}'],
  ['pin', '{"web-deployment":"yesterday"}'],
]) {
  const { key, web, settings, fleet } = damaged(topic, value);

  test(`status names ${key}: ${value}, and still shows the workload`, async () => {
    const result = await onFleet('failover status -o json', fleet);
    assertFails(result, new RegExp(`malformed annotation ${key}`));
    const [{ quarantines }] = JSON.parse(result.stdout).items;
    assert.equal(quarantines[0].phase, topic === 'pin' ? 'ReadyToPurge' : 'Held');
  });

  test(`a preview and the controller warn of ${key}: ${value}`, async () => {
    const [item] = await itemsOf('failover evict deploy web --cluster member1', fleet);
    assert.match(item.warnings.join(), new RegExp(key));
    assert.equal(decideOn(web, [settings]).warning.reason, 'MalformedAnnotation');
  });
}

test('a pin that cannot be read outlasts the purge', () => {
  const { settings } = damaged('pin', '{oops');
  const web = quarantined(binding('web', { on: { member2: 6 } }), 'member1');
  assert.equal(decideOn(web, [settings]).write, undefined);
});

test("a pin that cannot be read does not keep Karmada's own eviction from being adopted", () => {
  const { web, settings } = damaged('pin', '{oops');
  const producer = 'resource-binding-application-failover-controller';
  web.spec.gracefulEvictionTasks = [{ fromCluster: 'member3', producer }];
  assert.equal(decideOn(web, [settings]).write.event.reason, 'Adopted');
});
