import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ADMITTED_SPECS, REFUSED_SPECS } from '../support/autoscaler-specs.js';
import { autoscaler, pods, workload } from '../support/autoscalers.js';
import { onFleet } from '../support/fleet.js';

const files = { 'load.csv': 'seconds,cpu,rps\n0,0,0\n15,1,1\n' };

async function refusalsOf(line, spec) {
  const fleet = [autoscaler(spec), ...workload({ member1: 4 }), ...pods('member1', 4, '50m')];
  const { stdout, stderr } = await onFleet(line, fleet, { files });
  return (stdout + stderr).split('\n').filter((each) => each.includes('webhook would refuse'));
}

for (const line of ['fhpa explain web', 'fhpa simulate web --load load.csv']) {
  test(`${line} names the field for which the webhook would refuse a spec`, async () => {
    for (const [field, spec] of REFUSED_SPECS) {
      // A replay cannot start without its target.
      if (spec.scaleTargetRef && line.includes('simulate')) continue;
      const refusals = await refusalsOf(line, spec);
      assert.equal(refusals.length, 1, JSON.stringify({ spec, refusals }));
      assert.ok(refusals[0].includes(field), refusals[0]);
    }
  });

  test(`${line} has nothing against a spec that the webhook admits`, async () => {
    for (const spec of ADMITTED_SPECS) assert.deepEqual(await refusalsOf(line, spec), []);
  });
}
