// `wait` never passes on the version before, gives up on what cannot mend, and outlasts an outage.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Subject } from './support/changes.js';
import { eventually } from './support/eventually.js';
import { MISTAKES } from './support/mistakes.js';
import { Site } from './support/site.js';
import { Stage } from './support/stage.js';

const stage = await Stage.open({ podStartMs: 500 });
const { lab } = stage;

/** It makes each new placement member1 and member3. */
const random = () => 0;

stage.together('it fails early, with no time limit', (scenario) => {
  for (const namespace of ['misspelt', 'taken', 'pathless', 'suspended']) {
    const { title, plant, expected } = MISTAKES[namespace];
    scenario(namespace, title, async ({ site, user }) => {
      await plant(site);
      await user.fails('wait deployment/web --timeout 0', expected.reason, ...expected.words);
    });
  }
});

async function assertPasses(subject, line, waiting = subject.wait(line)) {
  const { code, output } = await waiting;
  assert.equal(code, 0, output);
  await subject.assertArrived(line);
}

async function running(namespace, { isOverridden = false } = {}) {
  const site = new Site(lab, stage.watcher, namespace.toLowerCase());
  await site.open();
  const subject = new Subject(site, { kind: 'Deployment', isDivided: true });
  const line = await subject.create();
  if (isOverridden) await subject.addOverride();
  await assertPasses(subject, line);
  return subject;
}

/** The time limit is longer than any period after which `wait` takes silence for an answer. */
async function assertHeldUpBy(component, changes) {
  const subjects = await Promise.all(
    changes.map((change) =>
      running(`${component}-${change}`, { isOverridden: /^(edit|delete)Override/.test(change) }),
    ),
  );
  await lab.stop(component);
  let lines;
  try {
    lines = await Promise.all(changes.map((change, index) => subjects[index][change](random)));
    const results = await Promise.all(
      subjects.map((subject, index) => subject.wait(`${lines[index]} --timeout 15s`)),
    );
    for (const [index, { code, output }] of results.entries()) {
      assert.equal(code, 1, `after ${changes[index]}:\n${output}`);
    }
  } finally {
    await lab.start(component);
  }
  await Promise.all(subjects.map((subject, index) => assertPasses(subject, lines[index])));
}

test('it does not pass until the scheduler is back', () =>
  assertHeldUpBy('scheduler', ['scaleUp', 'editPlacement']));

test('it does not pass until the controller manager is back', () =>
  assertHeldUpBy('controller-manager', [
    'setImage',
    'swapPolicy',
    'editOverride',
    'deleteOverride',
    'editConfigMap',
    'delete',
  ]));

test('it outlasts a restart of the API server', async () => {
  const subject = await running('restart');
  const { site, name } = subject;
  // The new pods stay unready until the server is back, so the wait spans the restart.
  site.break('member2', name);
  const line = await subject.setImage();
  const waiting = subject.wait(line);
  await eventually(() => {
    const images = site.pods('member1', name).map(({ spec }) => spec.containers[0].image);
    assert.deepEqual([...new Set(images)], [subject.image]);
  });
  await lab.stop('apiserver');
  await lab.start('apiserver');
  site.fix('member2', name);
  await assertPasses(subject, line, waiting);
});
