// `rebalance --surge` never has fewer ready pods than it began with, however it ends.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from './support/eventually.js';
import { isObserved } from './support/objects.js';
import { RETURNING_REBALANCE as REBALANCE } from './support/release.js';
import { Stage } from './support/stage.js';
import * as S from './support/surges.js';
import * as W from './support/workloads.js';

const { REPLICAS, abandon, groupOf, surgeOf, untilClosed } = S;
const { CONFIG, configMap, deployment } = W;
const SURGE = `${REBALANCE} deployment web --surge`;
const PATIENT = `${SURGE} --timeout 2m`;
const DEADLINE_SECONDS = 20;

const PARTIAL = {
  name: 'partial',
  before: S.LOPSIDED,
  after: S.EVEN,
  target: 'member3',
  start: (site, workload, more) => site.start(workload, W.evenly(...S.MEMBERS), S.LOPSIDED, more),
};
const WHOLE = {
  name: 'whole',
  before: { member2: REPLICAS },
  after: { member1: REPLICAS },
  target: 'member1',
  start: (site, workload, more) => site.startOnBackup(workload, more),
};

const stage = await Stage.open({ podStartMs: S.POD_START_MS });

/** Starts `web` where the move begins. Gives a check that it is there still, untouched. */
async function begin(site, move, more) {
  await site.create(configMap());
  await move.start(site, deployment('web', REPLICAS, CONFIG), more);
  const seen = site.follow('web');
  const checks = [];
  for (const member of Object.keys(move.before)) checks.push(await site.remember(member, 'web'));
  return async () => {
    await site.untilRuns('web', move.before);
    await untilClosed(site, 'web', more?.suspension);
    for (const isUntouched of checks) await isUntouched();
    assert.equal(seen.lowest, REPLICAS);
  };
}

function moves(scenario, move) {
  const { name, target, before, after } = move;

  scenario(`${name}-plain`, `control: a plain ${name} move dips`, async ({ site, user, note }) => {
    await begin(site, move);
    const seen = site.follow('web');
    const { output } = await user.succeeds(`${REBALANCE} deployment web`);
    await site.untilRuns('web', after);
    note(`ready pods: lowest ${seen.lowest}, highest ${seen.highest}`);
    assert.ok(seen.lowest < REPLICAS);
    assert.match(output, /--surge/);
  });

  for (const isKilled of [false, true]) {
    const title = `a ${name} surge does not dip${isKilled ? ', killed midway' : ''}`;
    scenario(`${name}-${isKilled ? 'killed' : 'surge'}`, title, async (actors) => {
      const { site } = actors;
      await begin(site, move);
      await S.moveWithoutDip(actors, PATIENT, { ...move, isKilled });
      await eventually(async () => {
        const configMaps = await site.uids('member2', 'configmaps');
        assert.equal(CONFIG in configMaps, 'member2' in after);
      });
    });
  }

  scenario(`${name}-timeout`, `a ${name} surge goes back on --timeout`, async ({ site, user }) => {
    const isBack = await begin(site, move);
    const group = groupOf(site, 'web');
    const seen = site.follow('web');
    site.break(target, 'web');
    await user.fails(`${SURGE} --timeout 15s`, target);
    await isBack();
    assert.deepEqual([...seen.startedOn], [target]);
    assert.deepEqual(site.placement('web'), before);
    assert.equal(groupOf(site, 'web'), group);
    if (!group) return;

    await site.lab.api().patch(site.pathOf(deployment('web')), { spec: { replicas: 7 } });
    await site.untilRuns('web', { member2: 7 });
  });
}

function suspensions(scenario) {
  const suspension = { dispatchingOnClusters: { clusterNames: ['member3'] } };
  // member1 shrinks, so the surge must add it to the user's list.
  const move = {
    before: { member1: REPLICAS },
    start: (site, workload, more) =>
      site.start(workload, W.evenly('member1', 'member2'), move.before, more),
  };

  scenario('own-suspension', "the user's own suspension stays", async ({ site, user }) => {
    const isBack = await begin(site, move, { suspension });
    const seen = site.follow('web');
    site.break('member2', 'web');
    await user.fails(`${SURGE} --timeout 10s`, 'member2');
    await isBack();

    site.fix('member2', 'web');
    await user.succeeds(PATIENT);
    await site.untilRuns('web', { member1: 3, member2: 3 });
    await untilClosed(site, 'web', suspension);
    assert.equal(seen.lowest, REPLICAS);
    for (const { spec } of seen.bindings) {
      assert.ok(spec.suspension.dispatchingOnClusters.clusterNames.includes('member3'));
    }
  });
}

function abandoned(scenario) {
  const RELEASE = 'failover release --all --yes';
  const SETTLERS = {
    release: (user) => user.run(RELEASE),
    run: (user) => user.startController(),
  };

  /** The deadline was recorded before the kill, so it has passed after this. */
  async function abandonPastDeadline(actors, move) {
    await abandon(actors, `${SURGE} --timeout ${DEADLINE_SECONDS}s`, move.target);
    await sleep((DEADLINE_SECONDS + 1) * 1000);
  }

  for (const [name, failing, serving] of [
    ['release', PARTIAL, WHOLE],
    ['run', WHOLE, PARTIAL],
  ]) {
    scenario(`${name}-back`, `failover ${name} puts back an abandoned surge`, async (actors) => {
      const isBack = await begin(actors.site, failing);
      const group = groupOf(actors.site, 'web');
      await abandonPastDeadline(actors, failing);
      await SETTLERS[name](actors.user);
      await isBack();
      assert.equal(groupOf(actors.site, 'web'), group);
    });

    scenario(`${name}-finish`, `failover ${name} finishes one that serves`, async (actors) => {
      const { site, user } = actors;
      await begin(site, serving);
      const seen = site.follow('web');
      await abandonPastDeadline(actors, serving);
      site.fix(serving.target, 'web');
      await site.untilRuns('web', { ...serving.after, ...serving.before });
      await SETTLERS[name](user);
      await site.untilRuns('web', serving.after);
      await untilClosed(site, 'web');
      assert.equal(seen.lowest, REPLICAS);
    });
  }

  scenario('not-yet', 'neither settles a surge before its deadline', async (actors) => {
    const { site, user } = actors;
    await begin(site, WHOLE);
    const isUntouched = await site.remember('member2', 'web');
    await abandon(actors, `${SURGE} --timeout 1h`, WHOLE.target);
    for (const settle of Object.values(SETTLERS).reverse()) await settle(user);
    await isUntouched();
    assert.ok(surgeOf(site, 'web'));
    assert.deepEqual(site.placement('web'), WHOLE.after);
  });
}

function exceptions(scenario) {
  scenario('unsurgeable', 'a Job and a Directly workload are skipped', async ({ site, user }) => {
    await Promise.all([
      site.startOnBackup(W.job('tally')),
      site.startOnBackup(deployment('solo', 1), W.failingOver(3600, { purgeMode: 'Directly' })),
      site.startOnBackup(deployment('web', 1)),
    ]);
    const isUntouched = await site.remember('member2', 'tally', 'solo');
    await user.succeeds(`${REBALANCE} --all --yes --surge --timeout 2m`, 'tally', 'solo');
    await site.untilRuns('web', { member1: 1 });
    await isUntouched();
    for (const name of ['tally', 'solo']) assert.deepEqual(site.counts(name), { member2: 1 });
  });
}

stage.together('rebalance --surge', (scenario) => {
  abandoned(scenario);
  suspensions(scenario);
  for (const move of [PARTIAL, WHOLE]) moves(scenario, move);
  exceptions(scenario);
});

stage.during(
  'with the scheduler stopped',
  () => stage.lab.stop('scheduler'),
  (scenario) => {
    let isBack;
    scenario(
      'no-scheduler',
      'the trigger is withdrawn',
      async ({ site }) => (isBack = await begin(site, WHOLE)),
      async ({ site, user }) => {
        const seen = site.follow('web');
        await user.fails(`${SURGE} --timeout 5s`);
        await untilClosed(site, 'web');
        assert.ok(seen.bindings.some(({ spec }) => spec.rescheduleTriggeredAt));

        await site.lab.start('scheduler');
        await eventually(() => assert.ok(isObserved(site.binding('web'))));
        await isBack();
        assert.deepEqual([...seen.startedOn], []);
        assert.equal(groupOf(site, 'web'), 'member2');
      },
    );
  },
);
