// `wait` runs straight after each change, and the members say whether it returned early.
import assert from 'node:assert/strict';
import { Subject } from './support/changes.js';
import { Stage } from './support/stage.js';

const SEED = Number(process.env.SEED ?? 1);

/** The order within each list is kept, and the seed interleaves the lists. */
const THREADS = [
  ['setImage'],
  ['scaleUp', 'scaleDown'],
  ['editPlacement'],
  ['swapPolicy'],
  ['addOverride', 'editOverride', 'deleteOverride'],
  ['editConfigMap'],
];

const SHAPES = [
  { kind: 'Deployment', isDivided: true },
  { kind: 'Deployment', isDivided: false },
  { kind: 'Deployment', isDivided: true },
  { kind: 'StatefulSet', isDivided: true },
  { kind: 'StatefulSet', isDivided: false },
];

function generator(seed) {
  let state = seed * 7919;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

function changesFrom(random) {
  const threads = THREADS.map((thread) => [...thread]);
  const changes = [];
  while (threads.length > 0) {
    const index = Math.floor(random() * threads.length);
    changes.push(threads[index].shift());
    if (threads[index].length === 0) threads.splice(index, 1);
  }
  return ['create', ...changes, 'delete'];
}

// Pods start slowly, so that a `wait` that passes on the previous version is caught.
const stage = await Stage.open({ podStartMs: 2000 });

stage.together(`55 changes, from seed ${SEED}`, (scenario) => {
  for (const [index, shape] of SHAPES.entries()) {
    const title = `a ${shape.isDivided ? 'divided' : 'duplicated'} ${shape.kind}`;
    scenario(`changes${index}`, title, async ({ site, note }) => {
      const random = generator(SEED * SHAPES.length + index);
      const subject = new Subject(site, shape);
      for (const change of changesFrom(random)) {
        const line = await subject[change](random);
        const start = performance.now();
        const { code, output } = await subject.wait(`${line} --timeout 2m`);
        assert.equal(code, 0, `after ${change}:\n${output}`);
        await subject.assertArrived(line).catch((cause) => {
          throw new Error(`it returned early after ${change}:\n${output}`, { cause });
        });
        note(`${change}: ${((performance.now() - start) / 1000).toFixed(1)} s`);
      }
    });
  }
});
