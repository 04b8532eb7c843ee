// `status`, `why` and `ui` each name a planted mistake, and its cluster.
import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import path from 'node:path';
import { eventually } from './support/eventually.js';
import { installWidgets } from './support/kinds.js';
import { MISTAKES, startWeb } from './support/mistakes.js';
import { Screen } from './support/screen.js';
import { Stage } from './support/stage.js';

const stage = await Stage.open({
  members: 2,
  controllerManagerFlags: {
    'cluster-status-update-frequency': '2s',
    'cluster-failure-threshold': '4s',
  },
});
await installWidgets(stage.lab, 'member1');

async function assertOnScreen(site, { cluster }, names) {
  const screen = await Screen.open(site);
  const log = path.join(site.lab.directory, 'log', `${site.namespace}.log`);
  try {
    appendFileSync(log, await screen.shows('web', cluster ?? 'NoPolicy'));
    await screen.press('Enter');
    appendFileSync(log, await screen.shows(...names));
  } finally {
    await screen.close();
  }
}

async function assertNamed({ site, user }, expected, type = 'deployment') {
  const { state, reason, cluster, words } = expected;
  await eventually(async () => {
    const { stdout } = await user.succeeds(`status ${type}/web -o json`);
    const [item] = JSON.parse(stdout).items;
    assert.equal(item.state, state, stdout);
    const found = item.problems.find((each) => each.reason === reason);
    assert.ok(found, stdout);
    assert.equal(found.cluster, cluster, stdout);
  });
  const names = [state, reason, cluster ?? state, ...words];
  await user.succeeds(`status ${type}/web`, ...names);
  await user.succeeds(`why ${type}/web`, ...names);
  await user.exits(state === 'Ready' ? 0 : 2, 'status --exit-code', [state, cluster ?? state]);
  await assertOnScreen(site, expected, names);
}

stage.together('a mistake is named', (scenario) => {
  for (const [namespace, mistake] of Object.entries(MISTAKES)) {
    scenario(namespace, mistake.title, async (actors) => {
      await mistake.plant(actors.site);
      await assertNamed(actors, mistake.expected, mistake.type);
    });
  }
});

stage.during(
  'while member2 is down',
  () => stage.lab.stop('member2'),
  (scenario) => {
    const expected = { state: 'Unknown', reason: 'ClusterNotReady', cluster: 'member2', words: [] };
    scenario(
      'bereft',
      'a dead member is named',
      ({ site }) => startWeb(site),
      (actors) => assertNamed(actors, expected),
    );
  },
);
