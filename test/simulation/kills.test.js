// Kills each command after its first write, then after its second, and so on to its last.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { surgeOf } from '../../src/moves/surge/record.ts';
import { sharesOf } from '../support/objects.js';
import { randomFrom } from './model/random.js';
import { checkAtRest, inject, RECOVERIES, runCommand, withHistory } from './model/scenario.js';
import { World } from './model/world.js';

const SETTINGS = { skew: -11 * 60_000 };
const EVICT = { verb: 'evict', cluster: 'a' };

/** `crashing` is the member in which the new pods never become ready. */
const CASES = [
  { verb: 'rebalance', layout: 'uneven', ends: { a: 2, b: 2, c: 2 } },
  { ...EVICT, layout: 'uneven', ends: { b: 3, c: 3 } },
  { ...EVICT, layout: 'uneven', crashing: 'c', ends: { a: 3, b: 3 } },
  { verb: 'surge', layout: 'uneven', ends: { a: 2, b: 2, c: 2 } },
  { verb: 'surge', layout: 'onBackup', shape: 'stateless', crashing: 'a', ends: { b: 3, c: 3 } },
  { verb: 'restore', cluster: 'a', layout: 'onMain', ends: { a: 6 } },
  {
    verb: 'restore',
    cluster: 'a',
    layout: 'onMain',
    shape: 'stateless',
    crashing: 'a',
    ends: { b: 3, c: 3 },
  },
];

function worldFor({ verb, layout, crashing, shape = 'sharedClaim' }, seed) {
  const world = new World([{ name: 'web', shape, layout }], randomFrom(seed));
  if (verb === 'restore') runCommand(world, { ...EVICT, workload: 'web' });
  if (crashing) inject(world, 'crashes', crashing, 'web');
  world.run(15);
  return world;
}

function readyIn({ members }) {
  const counts = Array.from(members, ([name, member]) => [name, member.ready('web')]);
  return Object.fromEntries(counts.filter(([, ready]) => ready > 0));
}

/** False if the command had fewer writes to make. */
function killAndRecover(world, each, killAfter, recovery) {
  const { verb, cluster, crashing, ends } = each;
  const request = { verb, cluster, workload: 'web', killAfter };
  if (!runCommand(world, request, SETTINGS).wasKilled) return false;
  RECOVERIES[recovery](world, request, SETTINGS);
  world.run(15);
  assert.equal(surgeOf(world.bindingOf('web')), undefined, world.history.join('\n'));
  if (recovery === 'again') assert.deepEqual(readyIn(world), ends, world.history.join('\n'));
  if (crashing) return true;
  checkAtRest(world);
  assert.deepEqual(readyIn(world), sharesOf(world.bindingOf('web').spec.clusters));
  return true;
}

for (const each of CASES) {
  const { verb, layout, crashing } = each;
  const title = `${verb} of the ${layout} layout${crashing ? `, crashing on ${crashing},` : ''}`;
  test(`${title} loses nothing to a kill at any write`, () => {
    for (const recovery of Object.keys(RECOVERIES)) {
      let kills = 0;
      for (let wasKilled = true; wasKilled; kills += Number(wasKilled)) {
        const world = worldFor(each, kills);
        wasKilled = withHistory(world, recovery, () =>
          killAndRecover(world, each, kills + 1, recovery),
        );
      }
      assert.ok(kills >= (verb === 'rebalance' ? 1 : 3), `only ${kills} writes`);
    }
  });
}
