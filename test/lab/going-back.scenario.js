// What changes while a move waits costs no data, whether the move then ends or goes back.
import assert from 'node:assert/strict';
import { eventually } from './support/eventually.js';
import { overriding } from './support/overrides.js';
import { Stage } from './support/stage.js';
import * as W from './support/workloads.js';

const { CLAIM, DELETING, RETENTION, claim, deployment, mounts, statefulSet } = W;
const EVICT_DB = 'failover evict statefulset db --cluster member1 --timeout 90s';
const EVICT_WEB = 'failover evict deployment web --cluster member1 --timeout 90s';
const SURGE_DB = 'rebalance statefulset db --surge --timeout 60s';

const stage = await Stage.open();

const untilOneIsReady = (site, name) =>
  eventually(() => assert.equal(site.report('member1', name).status.readyReplicas, 1));

function goingBack(scenario) {
  scenario('late-override', 'a surge would lose what its new copy has', async ({ site, user }) => {
    const db = statefulSet('db', 2);
    await site.startOnBackup(db);
    await site.limitPods('member1', 1);

    const surge = user.fails(SURGE_DB, '--delete-data');
    // Only now, so that the plan cannot have known of it.
    await untilOneIsReady(site, 'db');
    await site.create(overriding(db, { member1: { [RETENTION]: DELETING } }));
    await surge;
    assert.deepEqual(site.counts('db'), { member1: 1, member2: 2 });
    assert.equal(site.binding('db').status.schedulerObservingAffinityName, 'member1');
  });

  scenario('crashed', 'the new copy has run, and then failed', async ({ site, user }) => {
    const db = statefulSet('db', 2);
    await site.create(overriding(db, { member1: { [RETENTION]: DELETING } }));
    await site.startOnBackup(db);
    await site.limitPods('member1', 1);

    const surge = user.fails(SURGE_DB, 'cannot go back', '--delete-data');
    await untilOneIsReady(site, 'db');
    const areKept = await site.rememberClaims('member1');
    await site.fail('member1', 'db');
    await surge;
    await areKept();

    await user.run('failover release statefulset db --force --delete-data');
    await site.untilRuns('db', { member2: 2 });
    await site.untilClaims('member1', {});
  });

  scenario('crashed-claim', 'the same, with a claim that is sent along', async ({ site, user }) => {
    await site.create(claim());
    await site.startOnBackup(deployment('web', 2, CLAIM));
    await site.limitPods('member1', 1);

    const surge = user.fails(
      'rebalance deployment web --surge --timeout 60s --delete-data',
      'went back',
    );
    await untilOneIsReady(site, 'web');
    const areKept = await site.rememberClaims('member1');
    await site.fail('member1', 'web');
    await surge;
    await areKept();
  });

  scenario('cut-short', 'going back has written only the old group', async ({ site, user }) => {
    const db = statefulSet('db', 2);
    await site.startOnBackup(db);
    site.break('member1', 'db');
    const line = 'rebalance statefulset db --surge --timeout 10m';
    await user.killMidway(line, () => site.untilPodsOn('member1', 'db'));
    const status = { schedulerObservingAffinityName: 'member2' };
    await site.lab.api().patch(`${site.pathOf(site.binding('db'))}/status`, { status });
    site.fix('member1', 'db');
    await user.succeeds(line);

    await site.lab.api().patch(site.pathOf(db), { spec: { replicas: 3 } });
    await site.untilRuns('db', { member1: 3 });
  });

  scenario('old-claims', 'a restore has taken over the old claims', async ({ site, user }) => {
    const db = statefulSet('db', 2);
    await site.startOnPrimary(db);
    await user.succeeds(EVICT_DB);
    const areKept = await site.rememberClaims('member1');
    await site.create(overriding(db, { member1: { [RETENTION]: DELETING } }));
    site.break('member1', 'db');
    const restore = 'failover restore statefulset db --cluster member1 --timeout 30s';
    await user.fails(restore, 'cannot go back', '--delete-data');
    await areKept();
  });

  scenario('scaled', 'an undo would shrink the old copy', async ({ site, user }) => {
    const db = statefulSet('db', 3);
    await site.create(overriding(db, { member1: { [RETENTION]: { whenScaled: 'Delete' } } }));
    await site.startOnPrimary(db);
    await user.succeeds(`${EVICT_DB} --purge-mode Never`);
    await site.lab.api().patch(site.pathOf(db), { spec: { replicas: 1 } });
    await site.untilRuns('db', { member1: 3, member2: 1 });
    await user.isRefused('failover undo statefulset db', '--delete-data');
  });
}

/** The old copy becomes the owner of its claim while the new one is starting. */
async function ownMidway(site, web, { from, to }, run) {
  site.break(to, 'web');
  const areKept = await site.rememberClaims(from);
  const move = run();
  await site.untilPodsOn(to, 'web');
  await site.giveOwner(from, claim(), web);
  site.fix(to, 'web');
  await move;
  await areKept();
}

function ending(scenario) {
  scenario('owned-evict', 'a claim gets an owner during an eviction', async ({ site, user }) => {
    const web = deployment('web', 1);
    await site.create(overriding(web, { member1: mounts(CLAIM) }));
    await site.createIn('member1', claim());
    await site.startOnPrimary(web);
    const evict = () => user.succeeds(EVICT_WEB, 'is Held');
    await ownMidway(site, web, { from: 'member1', to: 'member2' }, evict);
  });

  scenario('owned-restore', 'a claim gets an owner during a restore', async ({ site, user }) => {
    const web = deployment('web', 1);
    await site.create(overriding(web, { member2: mounts(CLAIM) }));
    await site.createIn('member2', claim());
    await site.startOnPrimary(web);
    await user.succeeds(EVICT_WEB);
    const line = 'failover restore deployment web --cluster member1 --timeout 90s';
    const restore = () => user.fails(line, 'went back', 'would be deleted from member2');
    await ownMidway(site, web, { from: 'member2', to: 'member1' }, restore);
    await site.untilRuns('web', { member2: 1 });
  });
}

/** Leaves a surge of a StatefulSet that retains its claims open, with its new copy not ready. */
async function abandonSurge(site, user) {
  await site.startOnBackup(statefulSet('db', 2));
  site.break('member1', 'db');
  const isApplied = () => eventually(() => assert.ok(site.report('member1', 'db').applied));
  await user.killMidway(SURGE_DB, isApplied);
  const { stdout } = await user.succeeds('failover status', 'Open move');
  assert.doesNotMatch(stdout, /would be deleted/);
}

function byController(scenario) {
  scenario('settles-back', 'the controller puts a StatefulSet back', async ({ site, user }) => {
    await abandonSurge(site, user);
    await user.startController();
    await eventually(() => assert.deepEqual(site.placement('db'), { member2: 2 }));
    await site.untilRuns('db', { member2: 2 });
  });

  scenario('settles-on', 'or finishes its surge', async ({ site, user }) => {
    await abandonSurge(site, user);
    site.fix('member1', 'db');
    await site.untilRuns('db', { member1: 2, member2: 2 });
    await user.startController();
    await site.untilRuns('db', { member1: 2 });
  });
}

stage.together('changes while a move waits', (scenario) => {
  for (const define of [goingBack, ending, byController]) define(scenario);
});

stage.during(
  'with a new cluster that dies',
  () => stage.lab.stop('member1'),
  (scenario) => {
    let surge;
    scenario(
      'died',
      'an edit that cannot be applied does not hide that the copy has run',
      async ({ site, user }) => {
        const db = statefulSet('db', 2);
        await site.create(overriding(db, { member1: { [RETENTION]: DELETING } }));
        await site.startOnBackup(db);
        await site.limitPods('member1', 1);
        surge = user.run('rebalance statefulset db --surge --timeout 90s');
        await untilOneIsReady(site, 'db');
      },
      async ({ site }) => {
        const metadata = { annotations: { edited: 'yes' } };
        await site.lab.api().patch(site.pathOf(statefulSet('db', 2)), { metadata });
        await eventually(() => assert.ok(!site.report('member1', 'db').applied));
        assert.match((await surge).output, /cannot go back, as .* would be deleted from member1/);
        assert.deepEqual(site.placement('db'), { member1: 2 });
      },
    );
  },
);
