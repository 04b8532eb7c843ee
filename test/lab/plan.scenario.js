// Seeded changes are planned and then applied, and the members hold what the plan said.
import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { temporaryLab } from '../../scripts/lab/temporary.ts';
import { randomFrom } from '../simulation/model/random.js';
import { DATA_CHANGES } from './support/data-changes.js';
import { clusterLabels, customKind, installWidgets } from './support/fleet-changes.js';
import { OVERRIDE_CHANGES } from './support/override-changes.js';
import { PLACEMENT_CHANGES } from './support/placement-changes.js';
import { Rehearsal } from './support/rehearsal.js';

/** SEED=7 gives other members, counts and values. */
const SEED = Number(process.env.SEED ?? 1);

const lab = await temporaryLab({
  podStartMs: 0,
  featureGates: 'Failover=false',
  controllerManagerFlags: { 'kube-api-qps': 200, 'cluster-api-qps': 200 },
});
after(() => lab.down());
await installWidgets(lab);

const runs = [];

function story(namespace, tell) {
  const run = new Rehearsal(lab, namespace);
  const random = randomFrom(SEED * 1000 + runs.push(run));
  test(`${namespace} goes as planned`, () => tell(run, random.shuffled(lab.members), random));
}

// A Cluster's edit reaches every namespace, so it has the lab to itself.
story('cluster-labels', clusterLabels);

describe(`side by side, with seed ${SEED}`, { concurrency: 6 }, () => {
  const stories = { ...DATA_CHANGES, ...OVERRIDE_CHANGES, ...PLACEMENT_CHANGES };
  for (const [namespace, tell] of Object.entries(stories)) story(namespace, tell);
  story('custom-kind', customKind);
});

test('nothing that was not planned comes later', async (context) => {
  for (const run of runs) await run.recheck();
  const count = runs.reduce((sum, run) => sum + run.count, 0);
  assert.ok(count >= 20);
  context.diagnostic(`${count} changes went as planned`);
});
