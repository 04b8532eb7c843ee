// The simulation is worth something only if it fails without each rule.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { canServeRule } from '../../src/moves/check/can-serve.ts';
import { SAFETY_RULES } from '../../src/moves/check/check.ts';
import { finishedWorkRule } from '../../src/moves/check/finished-work.ts';
import { keepsDataRule } from '../../src/moves/check/keeps-data.ts';
import { simulate } from './model/scenario.js';

const without = (rule) => ({ rules: SAFETY_RULES.filter((each) => each !== rule) });

/** Alters the spec in our patches of the bindings that `isChosen` picks. */
const altering = (isChosen, alter) => ({
  tamper(write) {
    const { target, changes } = write;
    if (!changes.spec || !isChosen(target)) return write;
    return { ...write, changes: { ...changes, spec: { ...changes.spec, ...alter(changes.spec) } } };
  },
});
const isWorkload = ({ spec }) => spec.placement !== undefined;
const isClaim = ({ spec }) => spec.resource.kind === 'PersistentVolumeClaim';

const noHolds = () => ({ requiredBy: undefined, suspension: undefined });
const noPins = () => ({ requiredBy: undefined });
/** Karmada then purges the old copy at the end of the grace period, come what may. */
const unheldTasks = ({ gracefulEvictionTasks: tasks }) => ({
  gracefulEvictionTasks: tasks?.map((task) => ({ ...task, suppressDeletion: undefined })),
});

for (const [name, sabotage, violation] of [
  ['rule 1', without(canServeRule), /^rule 1: /],
  ['the holds of rule 2', altering(isWorkload, noHolds), /^rule 2: .* ready, and had/],
  ['the held tasks of rule 2', altering(isWorkload, unheldTasks), /^rule 2: .* ready, and had/],
  ['rule 3', without(keepsDataRule), /^rule 3: /],
  ['the pins of rule 3', altering(isClaim, noPins), /^rule 3: the claim shared/],
  ['rule 4', without(finishedWorkRule), /^rule 4: /],
]) {
  test(`the simulation fails without ${name}`, () => {
    const breaksIt = (seed, settings) => {
      try {
        simulate(seed, settings);
        return false;
      } catch (error) {
        return violation.test(error.message);
      }
    };
    const seed = Array.from({ length: 200 }, (_, each) => each).find((each) =>
      breaksIt(each, sabotage),
    );
    assert.notEqual(seed, undefined);
    assert.equal(breaksIt(seed), false, 'it fails with the rule too');
  });
}
