// What holds a proposal back: the bounds, the policies and the stabilization windows.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { explained, reasonOf, replayed, running } from '../../support/autoscaling.js';

const pods = (value, periodSeconds = 15) => ({ type: 'Pods', value, periodSeconds });
const percent = (value, periodSeconds = 15) => ({ type: 'Percent', value, periodSeconds });

function rules(direction, policies, selectPolicy) {
  return { behavior: { [direction]: { stabilizationWindowSeconds: 0, policies, selectPolicy } } };
}
const up = (policies, selectPolicy) => rules('scaleUp', policies, selectPolicy);
const down = (policies, selectPolicy) => rules('scaleDown', policies, selectPolicy);

/** Each row: the spec, the count, the proposal, the decision, and the reason of ScalingLimited. */
function decisions(title, rows) {
  describe(title, () => {
    for (const [rule, spec, current, proposal, desired, reason] of rows) {
      test(rule, async () => {
        const usage = `${(50 * proposal) / current}m`;
        const item = await explained({ ...running(current, usage), spec });
        assert.deepEqual(
          [item.desiredReplicas, reasonOf(item, 'ScalingLimited')],
          [desired, reason],
        );
      });
    }
  });
}

decisions('minReplicas and maxReplicas', [
  ['a proposal stops at the maximum', { maxReplicas: 7 }, 5, 9, 7, 'TooManyReplicas'],
  ['a proposal stops at the minimum', { minReplicas: 3 }, 5, 1, 3, 'TooFewReplicas'],
  ['one at the maximum is within range', { maxReplicas: 7 }, 5, 7, 7, 'DesiredWithinRange'],
  ['one at the minimum is within range', { minReplicas: 3 }, 5, 3, 3, 'DesiredWithinRange'],
  ['the default minimum is 1', { minReplicas: undefined }, 5, 0, 1, 'TooFewReplicas'],
  ['a count above the maximum jumps to it, whatever the load', { maxReplicas: 4 }, 5, 1, 4],
  ['a count below the minimum jumps to it, whatever the load', { minReplicas: 6 }, 5, 9, 6],
]);

decisions('without behavior', [
  ['a step at most doubles the count', {}, 5, 50, 10, 'ScaleUpLimit'],
  ['or raises it to 4', {}, 1, 50, 4, 'ScaleUpLimit'],
  ['a step down has no limit', {}, 10, 1, 1, 'DesiredWithinRange'],
]);

decisions('scaleUp policies', [
  ['by default, 4 more pods', up(), 2, 50, 6, 'ScaleUpLimit'],
  ['or by default 100% more, if that is more', up(), 10, 50, 20, 'ScaleUpLimit'],
  ['Pods adds that many', up([pods(3)]), 10, 50, 13, 'ScaleUpLimit'],
  ['Percent rounds up', up([percent(21)]), 10, 50, 13, 'ScaleUpLimit'],
  ['a smaller step is not limited', up([pods(9)]), 10, 15, 15, 'DesiredWithinRange'],
  ['the default selectPolicy is Max', up([pods(2), percent(50)]), 10, 50, 15, 'ScaleUpLimit'],
  ['Max allows the larger step', up([pods(2), percent(50)], 'Max'), 10, 50, 15, 'ScaleUpLimit'],
  ['Min allows the smaller step', up([pods(2), percent(50)], 'Min'), 10, 50, 12, 'ScaleUpLimit'],
  ['Disabled allows none', up([pods(2)], 'Disabled'), 10, 50, 10, 'ScaleUpLimit'],
  ['they do not limit a step down', up([pods(2)], 'Disabled'), 10, 1, 1, 'DesiredWithinRange'],
  ['the maximum wins a tie', { ...up([pods(2)]), maxReplicas: 12 }, 10, 50, 12, 'TooManyReplicas'],
]);

decisions('scaleDown policies', [
  ['by default, every pod may go', down(), 10, 1, 1, 'DesiredWithinRange'],
  ['Pods removes that many', down([pods(3)]), 10, 1, 7, 'ScaleDownLimit'],
  ['Percent rounds what is left down', down([percent(21)]), 10, 1, 7, 'ScaleDownLimit'],
  ['Max allows the larger step', down([pods(2), percent(50)], 'Max'), 10, 1, 5, 'ScaleDownLimit'],
  ['Min allows the smaller step', down([pods(2), percent(50)], 'Min'), 10, 1, 8, 'ScaleDownLimit'],
  ['Disabled allows none', down([pods(2)], 'Disabled'), 10, 1, 10, 'ScaleDownLimit'],
  ['the minimum wins a tie', { ...down([pods(2)]), minReplicas: 8 }, 10, 1, 8, 'TooFewReplicas'],
]);

/** Each row: the spec, the first count, the proposals 15 s apart, and the decision after each. */
function replays(title, rows) {
  describe(title, () => {
    for (const [rule, spec, first, proposals, expected] of rows) {
      test(rule, async () => assert.deepEqual(await replayed(spec, first, proposals), expected));
    }
  });
}

replays("a policy's period", [
  ['allows one step', up([pods(2, 30)]), 4, [40, 40, 40, 40], [6, 6, 8, 8]],
  ['allows one step down', down([pods(2, 30)]), 10, [1, 1, 1, 1], [8, 8, 6, 6]],
  ['lets a step be taken in parts', up([pods(4, 60)]), 4, [5, 40, 40], [5, 8, 8]],
  ['takes Percent of the count at its start', up([percent(100, 60)]), 4, [6, 40], [6, 8]],
  [
    'gives back what the other direction took',
    { behavior: { ...up([pods(2, 60)]).behavior, ...down([pods(9, 60)]).behavior } },
    10,
    [5, 40],
    [5, 12],
  ],
]);

const windows = (scaleUp, scaleDown) => ({
  behavior: {
    scaleUp: { stabilizationWindowSeconds: scaleUp },
    scaleDown: { stabilizationWindowSeconds: scaleDown },
  },
});
const times = (count, value) => Array(count).fill(value);

replays('stabilization', [
  ['a window of 0 follows at once', windows(0, 0), 10, [5, 10, 2], [5, 10, 2]],
  ['the first count stands as a proposal', windows(0, 30), 10, [5, 5, 5], [10, 10, 5]],
  ['down goes to the highest in the window', windows(0, 30), 10, [10, 5, 2, 2], [10, 10, 5, 2]],
  ['a peak starts the wait again', windows(0, 30), 10, [5, 10, 5, 5], [10, 10, 10, 5]],
  ['up goes to the lowest in the window', windows(30, 0), 5, [5, 7, 9, 9], [5, 5, 7, 9]],
  ['the down window does not delay a rise', windows(0, 300), 5, [10], [10]],
  ['the up window does not delay a fall', windows(300, 0), 10, [5], [5]],
  ['between the two windows the count holds', windows(60, 60), 5, [9, 2, 9, 2], [5, 5, 5, 5]],
  ['the default down window is 300 s', windows(), 10, times(21, 5), [...times(20, 10), 5]],
  ['without behavior it includes its far end', {}, 10, times(22, 5), [...times(21, 10), 5]],
  ['without behavior a past peak still raises the count', {}, 4, [16, 8], [8, 16]],
  ['with behavior it does not', windows(), 4, [16, 8], [8, 8]],
]);
