// Predictions and the way back to the first affinity group hold on whichever release the lab runs.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CLUSTERS } from '../../scripts/lab/manifests.ts';
import { exactOf, mistakes, predictions, reschedule, startBatch } from './support/batch.js';
import { PROMPT_SUMMARIES, withSpareNodes } from './support/nodes.js';
import { plugin } from './support/plugin.js';
import { RELEASE } from './support/release.js';
import { Stage } from './support/stage.js';
import * as S from './support/surges.js';
import { VARIED, varyFleet } from './support/varied-bindings.js';
import * as W from './support/workloads.js';

const { REPLICAS, groupOf, untilClosed } = S;
const ON_FIRST = { member1: REPLICAS };
const ON_BACKUP = { member2: REPLICAS };
const REBALANCE = 'rebalance deployment web';
const RESTORE = 'failover restore deployment web --cluster member1 --timeout 2m';

const stage = await Stage.open({
  podStartMs: S.POD_START_MS,
  controllerManagerFlags: PROMPT_SUMMARIES,
});

const web = () => W.deployment('web', REPLICAS);

async function assertOnFirstGroup(site, counts = ON_FIRST) {
  await site.untilRuns('web', counts);
  assert.equal(groupOf(site, 'web'), 'member1');
}

const skip = !RELEASE && 'set KARMADA_RELEASE to the release in KARMADA_BIN, such as v1.18';
test('version infers the release', { skip }, async () => {
  const [, inferred] = /^control plane: (.*?), since/m.exec(await plugin(stage.lab, 'version'));
  assert.equal(inferred, RELEASE);
});

// This comes first and alone, since any other scenario's pods would change the room.
stage.together('varied bindings', (scenario) => {
  scenario('batch', 'exact predictions come true', async ({ site, user, note }) => {
    await varyFleet(site.lab);
    await withSpareNodes(site.lab, {}, () => startBatch(site, VARIED));
    const predicted = await predictions(user);
    const ofOldest = await predictions(user, '--karmada-version v1.15');
    const ofNewest = await predictions(user, '--karmada-version v1.19');
    const outcomes = await reschedule(site, Object.keys(predicted));

    const exact = exactOf(predicted);
    const failed = Object.values(outcomes).filter(({ fails }) => fails);
    const wrong = [ofOldest, ofNewest].map((each) => mistakes(each, outcomes).length);
    note(`${exact.length} of ${VARIED.length} are exact; the scheduler failed on ${failed.length}`);
    note(`taken for v1.15, ${wrong[0]} would be wrong; for v1.19, ${wrong[1]}`);
    assert.deepEqual(mistakes(predicted, outcomes), []);
    assert.equal(Object.keys(predicted).length, VARIED.length);
    assert.ok(exact.length >= VARIED.length * 0.75, 'too few are exact');
    assert.ok(Math.max(...wrong) > 0, 'these bindings do not tell releases apart');
  });
});

function rebalances(scenario) {
  scenario('plain', 'a plain rebalance does as previewed', async ({ site, user, note }) => {
    await site.startOnBackup(web());
    const { stdout } = await user.succeeds(`${REBALANCE} --dry-run -o json`);
    const [{ after, exact, warnings }] = JSON.parse(stdout).items;
    const stays = after[0].name === 'member2';
    note(stays ? 'it stays on the backup' : 'it returns');
    assert.ok(exact);
    assert.equal(warnings.join().includes('--first-group'), stays);

    await user.succeeds(REBALANCE);
    const { spec, status } = site.binding('web');
    assert.ok(status.lastScheduledTime >= spec.rescheduleTriggeredAt, 'it was not scheduled');
    await site.untilRuns('web', stays ? ON_BACKUP : ON_FIRST);
    assert.deepEqual(site.binding('web').spec.clusters, after);
  });

  for (const via of ['patch', 'rebalancer']) {
    scenario(`via-${via}`, `--first-group returns it, via ${via}`, async ({ site, user }) => {
      await site.startOnBackup(web());
      await user.succeeds(`${REBALANCE} --first-group --via ${via}`);
      await assertOnFirstGroup(site);
    });
  }

  scenario('surge', '--first-group --surge returns it without a dip', async (actors) => {
    await actors.site.startOnBackup(web());
    const line = `${REBALANCE} --first-group --surge --timeout 2m`;
    await S.moveWithoutDip(actors, line, { target: 'member1', after: ON_FIRST });
    await assertOnFirstGroup(actors.site);
  });

  scenario('surge-back', 'a surge that goes back restores the group', async ({ site, user }) => {
    await site.startOnBackup(web());
    const isUntouched = await site.remember('member2', 'web');
    const seen = site.follow('web');
    site.break('member1', 'web');
    await user.fails(`${REBALANCE} --first-group --surge --timeout 15s`, 'member1');
    await site.untilRuns('web', ON_BACKUP);
    await untilClosed(site, 'web');
    await isUntouched();
    assert.deepEqual([seen.lowest, ...seen.startedOn], [REPLICAS, 'member1']);
    assert.equal(groupOf(site, 'web'), 'member2');

    await site.lab.api().patch(site.pathOf(web()), { spec: { replicas: 7 } });
    await site.untilRuns('web', { member2: 7 });
  });

  scenario('empty-group', 'no rebalance empties a placement', async ({ site, user, note }) => {
    const label = (value) =>
      site.lab.api().patch(`${CLUSTERS}/member2`, { metadata: { labels: { backup: value } } });
    const backup = { affinityName: 'member2', labelSelector: { matchLabels: { backup: 'yes' } } };
    const first = W.preferring('member1');
    await label('yes');
    for (const name of ['web', 'control']) {
      await site.start(
        W.deployment(name, REPLICAS),
        { ...first, clusterAffinities: [backup] },
        ON_BACKUP,
      );
      const clusterAffinities = [...first.clusterAffinities, backup];
      await site.editPolicy(name, { placement: { clusterAffinities } });
    }
    await label(null);
    const isUntouched = await site.remember('member2', 'web');

    const { control } = await reschedule(site, ['control']);
    note(`a bare trigger gives [${control.shares}]`);
    if (control.shares.length === 0) {
      await user.isRefused(REBALANCE, '--first-group');
      await user.isRefused(`${REBALANCE} --surge`, '--first-group');
      await isUntouched();
    }
    await user.succeeds(control.shares.length === 0 ? `${REBALANCE} --first-group` : REBALANCE);
    await assertOnFirstGroup(site);
  });
}

function restores(scenario) {
  async function startEvicted({ site, user }) {
    await site.startOnPrimary(web());
    await user.succeeds('failover evict deployment web --cluster member1 --timeout 2m');
    await site.untilRuns('web', ON_BACKUP);
    assert.equal(groupOf(site, 'web'), 'member2');
  }

  const triggerOf = (site) => site.binding('web').spec.rescheduleTriggeredAt;

  scenario('recorded', 'a restore writes the recorded placement', async (actors) => {
    const { site } = actors;
    await startEvicted(actors);
    const trigger = triggerOf(site);
    await S.moveWithoutDip(actors, RESTORE, { target: 'member1', after: ON_FIRST });
    await assertOnFirstGroup(site);
    assert.equal(triggerOf(site), trigger);
  });

  scenario('afresh', 'after a scaling, a restore schedules afresh', async (actors) => {
    const { site, user } = actors;
    await startEvicted(actors);
    await site.lab.api().patch(site.pathOf(web()), { spec: { replicas: 7 } });
    await site.untilRuns('web', { member2: 7 });
    const trigger = triggerOf(site);
    const seen = site.follow('web');
    await user.succeeds(RESTORE);
    await assertOnFirstGroup(site, { member1: 7 });
    assert.notEqual(triggerOf(site), trigger);
    assert.deepEqual([seen.lowest, site.barred('web')], [7, []]);
  });
}

stage.together('on a backup affinity group', (scenario) => {
  rebalances(scenario);
  restores(scenario);
});
