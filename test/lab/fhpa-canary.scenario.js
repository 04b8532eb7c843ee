// Beside Karmada's own autoscaler, `fhpa run` writes nothing, however slow a member makes that one.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { autoscaler, startAutoscaler, web } from './support/autoscaling.js';
import { eventually } from './support/eventually.js';
import { Site } from './support/site.js';
import { Stage } from './support/stage.js';
import * as W from './support/workloads.js';

/** Longer than two of the 32 s for which a member holds Karmada's one worker. */
const PAUSE_MS = 80_000;

// The member stays Ready for as long as it is paused, so Karmada's autoscaler keeps asking it.
const { lab, watcher } = await Stage.open({
  controllerManagerFlags: { 'cluster-failure-threshold': '10m' },
});

test("ours stands back while a paused member holds up Karmada's autoscaler", async (t) => {
  const site = new Site(lab, watcher, 'canary');
  await site.open();
  await site.start(web(2), W.duplicated('member1', 'member2'), { member1: 2, member2: 2 });
  // The lab has no metrics adapter, so only ours could scale on this.
  lab.load('canary/web', 800);
  await site.create(autoscaler());
  const read = () => lab.api().get(site.pathOf(autoscaler()));
  await eventually(async () => assert.ok((await read()).status.conditions));

  lab.pause('member2');
  t.after(() => lab.resume('member2'));
  // This sends Karmada's worker to the member at once, and may queue a second turn before the canary.
  await lab.api().patch(site.pathOf(autoscaler()), { spec: { maxReplicas: 19 } });
  const { log, stop } = startAutoscaler(site, '--sync-period 2s');
  await sleep(PAUSE_MS);
  await eventually(() => assert.match(log(), /standing back/));
  await stop();

  t.diagnostic(log());
  assert.equal((await read()).metadata.annotations, undefined);
  assert.equal(site.binding('web').spec.replicas, 2);
  assert.match(log(), /to unreachable members/, 'the canary was never held up');
});
