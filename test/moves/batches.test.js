// What several moves do together: overfill a cluster, and share a wave.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { itemsOf, onFleet } from '../support/fleet.js';
import { binding, BY_ROOM, cluster, ONE_CORE_EACH, weighted } from '../support/objects.js';
import { withRoom } from '../support/scheduling.js';

/** A rebalance moves `count` of its replicas, and leaves one. None is ready, so none can dip. */
function moving(name, count, from = 'a', to = 'b') {
  const placement = weighted({ [from]: 1, [to]: count });
  return binding(name, { on: { [from]: count + 1 }, placement, spec: ONE_CORE_EACH });
}

describe('an overfill', () => {
  const [X, Y] = [moving('x', 3), moving('y', 4)];

  // The last column names the workloads that get a warning.
  for (const [rule, allocatable, bindings, expected] of [
    ['is not an exact fit', { cpu: '7', pods: '7' }, [X, Y], []],
    ['is one core too few', { cpu: '6', pods: '7' }, [X, Y], ['x', 'y']],
    ['is one pod slot too few', { cpu: '7', pods: '6' }, [X, Y], ['x', 'y']],
    ['allows for what leaves', { cpu: '6', pods: '6' }, [X, Y, moving('z', 1, 'b', 'a')], []],
    [
      'concerns only the moves that add to that cluster',
      { cpu: '5', pods: '9' },
      [X, Y, moving('z', 1, 'b', 'a')],
      ['x', 'y'],
    ],
  ]) {
    test(rule, async () => {
      const clusters = [
        cluster('a'),
        cluster('b', { status: { resourceSummary: { allocatable } } }),
      ];
      const items = await itemsOf('rebalance --all', clusters.concat(bindings));
      const warned = items.filter(({ warnings }) => warnings.length > 0);
      assert.deepEqual(
        warned.map(({ workload }) => workload.name),
        expected,
      );
    });
  }
});

describe('a wave', () => {
  const byRoom = (name) => binding(name, { on: { a: 6 }, placement: BY_ROOM });
  const many = (length) => Array.from({ length }, (_, index) => moving(`app${index}`, 1));

  for (const [rule, flags, bindings, waves] of [
    ['may move exactly --max-moves', '--max-moves 7', [moving('x', 3), moving('y', 4)], 1],
    ['may move no more', '--max-moves 6', [moving('x', 3), moving('y', 4)], 2],
    ['takes a larger workload alone', '--max-moves 2', [moving('x', 3), moving('y', 1)], 2],
    ['takes 10 workloads by default', '', many(10), 1],
    ['takes no more by default', '', many(11), 2],
    ['is not split by one that goes alone', '', [moving('x', 1), byRoom('y'), moving('z', 1)], 2],
  ]) {
    test(rule, async () => {
      const fleet = withRoom({ a: 99, b: 99 }).concat(bindings);
      const { stdout } = await onFleet(`rebalance --all ${flags}`, fleet);
      // The count of waves is in no JSON field.
      assert.equal(Number(/(\d+) waves?\b/.exec(stdout)?.[1]), waves);
    });
  }
});
