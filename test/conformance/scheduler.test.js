// Our predictions against the placements at which Karmada's scheduler settled.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../src/base/collections.ts';
import { sharesOf } from '../support/objects.js';
import { itemsFor, readCases } from './cases.js';

/** For each recorded action, the command that previews it. */
const PREVIEWS = {
  next: () => 'why --all -A',
  rebalance: () => 'rebalance --all -A --dry-run',
  evict: ({ evictCluster }) => `failover evict --all -A --cluster ${evictCluster} --dry-run`,
};

const SUITES = ['scheduler', 'releases', 'estimator'];

/** Each recorded answer of a fleet, beside ours. */
async function compare(fleetCase, action) {
  const line = [PREVIEWS[action](fleetCase), ...(fleetCase.args ?? [])].join(' ');
  const items = await itemsFor(line, fleetCase.fleet);
  const keyOf = ({ binding }) => `${binding.namespace ?? ''}/${binding.name}`;
  const answered = Object.entries(fleetCase.expect).filter(([, answers]) => answers[action]);
  return answered.map(([binding, { [action]: answer }]) => {
    // Alternatives differ only in the wording of the scheduler's error.
    const { clusters, unschedulable, random } = answer.anyOf?.[0] ?? answer;
    const item = items.find((each) => keyOf(each) === binding);
    assert.ok(item, `there is no item for ${binding}`);
    return {
      binding,
      exact: item.exact,
      isRandom: Boolean(random),
      recorded: { clusters, unschedulable: Boolean(unschedulable) },
      ours: { clusters: sharesOf(item.after), unschedulable: Boolean(item.unschedulable) },
    };
  });
}

function describeAnswers(title, action, cases) {
  describe(title, () => {
    const comparisons = new Map();
    const compareOnce = (fleetCase) => {
      if (!comparisons.has(fleetCase)) comparisons.set(fleetCase, compare(fleetCase, action));
      return comparisons.get(fleetCase);
    };

    for (const fleetCase of cases) {
      test(fleetCase.name, async () => {
        for (const { binding, exact, isRandom, recorded, ours } of await compareOnce(fleetCase)) {
          // Among more than 12 clusters, Karmada breaks some ties with an unstable sort.
          const mayDiffer = (fleetCase.wide || isRandom) && exact === false;
          if (isRandom) assert.equal(exact, false, `${binding} is left to chance`);
          if (!mayDiffer) assert.deepEqual({ binding, ...ours }, { binding, ...recorded });
        }
      });
    }

    test('at most a tenth of the predictions are marked as not exact', async (t) => {
      const all = [];
      for (const fleetCase of cases) all.push(...(await compareOnce(fleetCase)));
      const inexact = all.filter(({ exact }) => exact === false);
      const differing = inexact.filter(({ ours, recorded }) => !isDeepStrictEqual(ours, recorded));
      t.diagnostic(
        `${title}: ${all.length} answers; ${inexact.length} are marked as not exact, and ${differing.length} of those differ`,
      );
      assert.ok(all.length > 0 && inexact.length <= all.length / 10);
    });
  });
}

for (const suite of SUITES) {
  const byArguments = groupBy(readCases(`${suite}.jsonl.gz`), ({ args = [] }) => args.join(' '));
  for (const [args, all] of byArguments) {
    for (const action of Object.keys(PREVIEWS)) {
      const cases = all.filter(({ expect }) => Object.values(expect).some((each) => each[action]));
      if (cases.length > 0) describeAnswers(`${action} ${args}`.trim(), action, cases);
    }
  }
}
