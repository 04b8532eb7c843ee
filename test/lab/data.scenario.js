// No move deletes data unasked, and none runs finished work again.
import assert from 'node:assert/strict';
import { hasCondition } from '../../scripts/lab/api.ts';
import { eventually } from './support/eventually.js';
import { Stage } from './support/stage.js';
import * as W from './support/workloads.js';

const { CLAIM, DELETING, claim, deployment, duplicated, evenly, job, statefulSet } = W;
const EVICT_DB = 'failover evict statefulset db --cluster member1 --timeout 90s';
const EVICT_WEB = 'failover evict deployment web --cluster member1 --timeout 90s';
const DRAIN = 'failover evict --all --cluster member1 --yes --timeout 90s';

const stage = await Stage.open();

function sharedClaims(scenario) {
  scenario('shared-rebalance', 'a rebalance of both of its users', async ({ site, user }) => {
    await site.create(claim());
    await Promise.all(['a', 'b'].map((name) => site.startOnBackup(deployment(name, 1, CLAIM))));
    const isUntouched = await site.remember('member2');
    await user.fails('rebalance deployment a b', '--delete-data', CLAIM);
    await user.run('rebalance --all --yes --batch 1 --force');
    await user.isRefused('rebalance --all --yes --delete-data', '--delete-data');
    await isUntouched();

    await user.succeeds('rebalance deployment a b --delete-data');
    await site.untilClaims('member2', {});
  });

  scenario('shared-evict', 'a drain keeps a shared claim', async ({ site, user }) => {
    await site.create(claim());
    await Promise.all(['a', 'b'].map((name) => site.startOnPrimary(deployment(name, 1, CLAIM))));
    const isKept = await site.rememberClaims('member1');
    await user.succeeds(DRAIN, CLAIM);
    for (const name of ['a', 'b']) await site.untilRuns(name, { member2: 1 });
    await isKept();

    await user.succeeds('failover evict deployment a b --cluster member1 --delete-data');
    await site.untilClaims('member1', {});
  });
}

function statefulSets(scenario) {
  scenario('retain-evict', 'an eviction names the claims left behind', async ({ site, user }) => {
    await site.startOnPrimary(statefulSet('db', 2));
    const isKept = await site.rememberClaims('member1');
    await user.succeeds(EVICT_DB, CLAIM);
    await site.untilRuns('db', { member2: 2 });
    await isKept();
    await user.succeeds('failover status', `${CLAIM}-db-0`, `${CLAIM}-db-1`);
  });

  scenario('retain-rebalance', 'so does a rebalance', async ({ site, user }) => {
    await site.startOnBackup(statefulSet('db', 1));
    const isKept = await site.rememberClaims('member2');
    await user.succeeds('rebalance statefulset db', CLAIM);
    await site.untilRuns('db', { member1: 1 });
    await isKept();
  });

  scenario('delete-evict', 'whenDeleted: the old copy is Held', async ({ site, user }) => {
    await site.startOnPrimary(statefulSet('db', 2, DELETING));
    const isUntouched = await site.remember('member1', 'db');
    await user.succeeds(EVICT_DB, '--delete-data');
    assert.deepEqual(site.counts('db'), { member1: 2, member2: 2 });
    assert.deepEqual(await user.phases('db'), { member1: 'Held' });
    await user.run(`${EVICT_DB} --force --grace-period 1s`);
    await user.isRefused('failover release statefulset db --force', '--delete-data');
    await isUntouched();

    await user.succeeds(`${EVICT_DB} --delete-data`);
    await site.untilRuns('db', { member2: 2 });
    await site.untilClaims('member1', {});
  });

  scenario('delete-directly', 'whenDeleted: Directly deletes no claim', async ({ site, user }) => {
    await site.startOnPrimary(statefulSet('db', 1, DELETING));
    const isUntouched = await site.remember('member1', 'db');
    const { output } = await user.run(`${EVICT_DB} --purge-mode Directly`);
    await isUntouched();
    assert.match(output, /--delete-data/);
  });

  scenario(
    'delete-undo',
    "whenDeleted: undo minds the new copy's claims",
    async ({ site, user }) => {
      await site.startOnPrimary(statefulSet('db', 1, DELETING));
      const isUntouched = await site.remember('member1', 'db');
      await user.succeeds(`${EVICT_DB} --purge-mode Never`);
      await site.untilRuns('db', { member1: 1, member2: 1 });
      await user.isRefused('failover undo statefulset db', '--delete-data');
      await user.succeeds('failover undo statefulset db --delete-data');
      await site.untilRuns('db', { member1: 1 });
      await isUntouched();
    },
  );

  scenario('delete-controller', 'whenDeleted: the controller holds it', async ({ site, user }) => {
    const purge = { purgeMode: 'Gracefully', gracePeriodSeconds: 1 };
    await site.startOnPrimary(statefulSet('db', 1, DELETING), W.failingOver(1, purge));
    const isUntouched = await site.remember('member1', 'db');
    await site.fail('member1', 'db');
    await user.startController();
    await eventually(() => assert.equal(site.report('member2', 'db').health, 'Healthy'));
    await isUntouched();
    assert.deepEqual(await user.phases('db'), { member1: 'Held' });
  });

  scenario('delete-rebalance', 'whenDeleted: a rebalance is refused', async ({ site, user }) => {
    await site.startOnBackup(statefulSet('db', 1, DELETING));
    for (const flags of ['', ' --force', ' --surge']) {
      await user.isRefused(`rebalance statefulset db${flags}`, '--delete-data');
    }
    await user.succeeds('rebalance statefulset db --delete-data');
    await site.untilRuns('db', { member1: 1 });
    await site.untilClaims('member2', {});
  });

  scenario('scaled', 'whenScaled: shrinking a copy is refused', async ({ site, user }) => {
    const workload = statefulSet('db', 2, { whenScaled: 'Delete' });
    await site.start(workload, evenly('member1', 'member2'), { member1: 2 });
    const first = `${CLAIM}-db-0`;
    const { [first]: uid } = await site.claims('member1');
    await user.isRefused('rebalance statefulset db', '--delete-data');
    await user.succeeds('rebalance statefulset db --delete-data');
    await site.untilRuns('db', { member1: 1, member2: 1 });
    await site.untilClaims('member1', { [first]: uid });
  });
}

function earlierMoves(scenario) {
  const RELEASE_WEB = 'failover release deployment web';
  const lossOn = (member) => `${CLAIM} would be deleted from ${member}`;

  scenario(
    'held-release',
    'whenScaled: a release lifts no hold unasked',
    async ({ site, user }) => {
      const workload = statefulSet('db', 6, { whenScaled: 'Delete' });
      await site.start(workload, evenly('member1', 'member2', 'member3'), {
        member1: 2,
        member2: 4,
      });
      site.break('member3', 'db');
      await user.fails(`${EVICT_DB} --delete-data --grace-period 5s`, 'member3');
      assert.deepEqual(site.placement('db'), { member2: 3, member3: 3 });
      const isKept = await site.rememberClaims('member2');
      await user.isRefused('failover release statefulset db --force', 'member2', '--delete-data');
      await isKept();

      await user.succeeds('failover release statefulset db --force --delete-data', 'member2');
      await eventually(async () =>
        assert.equal(Object.keys(await site.claims('member2')).length, 3),
      );
    },
  );

  scenario('unlisted-release', 'a release lists each claim that goes', async ({ site, user }) => {
    await site.create(claim());
    const placement = W.preferring('member1', 'member2', 'member3');
    await site.start(deployment('web', 1, CLAIM), placement, { member1: 1 });
    await user.succeeds(EVICT_WEB);
    await user.succeeds('failover evict deployment web --cluster member2 --timeout 90s');
    await user.succeeds(`${RELEASE_WEB} --cluster member1`);
    await user.succeeds(`${RELEASE_WEB} --delete-data`, lossOn('member1'), lossOn('member2'));
    for (const member of ['member1', 'member2']) await site.untilClaims(member, {});
  });

  scenario('unlisted-evict', 'so does an eviction', async ({ site, user }) => {
    await site.create(claim());
    const placement = W.preferring('member1', 'member2', 'member3');
    await site.start(deployment('web', 1, CLAIM), placement, { member1: 1 });
    await user.succeeds(EVICT_WEB);
    const both = `${EVICT_WEB} --cluster member2 --delete-data`;
    await user.succeeds(both, lossOn('member1'), lossOn('member2'));
    for (const member of ['member1', 'member2']) await site.untilClaims(member, {});
  });

  scenario(
    'returning-release',
    'a release keeps the claim that it returns to',
    async ({ site, user }) => {
      await site.create(claim());
      const counts = { member1: 1, member2: 1 };
      await site.start(deployment('web', 1, CLAIM), duplicated('member1', 'member2'), counts);
      const claims = await site.claims('member1');
      await user.succeeds(EVICT_WEB);
      await user.succeeds(`${RELEASE_WEB} --delete-data`);
      await site.untilRuns('web', counts);
      assert.deepEqual(await site.claims('member1'), claims);
    },
  );
}

function otherClaims(scenario) {
  const ALONE = { propagateDeps: false };

  scenario('own-policy', 'its own policy keeps it from the target', async ({ site, user }) => {
    await site.propagate(claim(), duplicated('member1'));
    await site.startOnPrimary(deployment('web', 1, CLAIM), ALONE);
    await user.isRefused(`${EVICT_WEB} --grace-period 1s`, CLAIM, 'member2', '--force');
  });

  scenario('own-policy-rebalance', 'likewise for a rebalance', async ({ site, user }) => {
    await site.propagate(claim(), duplicated('member2'));
    await site.startOnBackup(deployment('web', 1, CLAIM), ALONE);
    await user.isRefused('rebalance deployment web', CLAIM, 'member1', '--force');
  });

  scenario('own-policy-both', 'its own policy puts it on both', async ({ site, user }) => {
    await site.propagate(claim(), duplicated('member1', 'member2'));
    await site.startOnBackup(deployment('web', 1, CLAIM));
    const isKept = await site.rememberClaims('member2');
    await user.succeeds('rebalance deployment web');
    await site.untilRuns('web', { member1: 1 });
    await isKept();
  });

  scenario('member-only', 'it exists only on the old member', async ({ site, user }) => {
    await site.createIn('member1', claim());
    await site.startOnPrimary(deployment('web', 1, CLAIM));
    const isKept = await site.rememberClaims('member1');
    await user.isRefused(`${EVICT_WEB} --grace-period 1s`, CLAIM, 'member2', '--force');

    await site.createIn('member2', claim());
    await user.succeeds(`${EVICT_WEB} --force`);
    await site.untilRuns('web', { member2: 1 });
    await isKept();
  });
}

function jobs(scenario) {
  async function complete(site, member) {
    site.lab.complete(member, `${site.namespace}/tally`);
    await eventually(async () => {
      assert.ok(hasCondition(await site.lab.api().get(site.pathOf(job('tally'))), 'Complete'));
    });
  }

  for (const [verb, start, from, to, bulk, named] of [
    ['evict', 'startOnPrimary', 'member1', 'member2', DRAIN, 'failover evict --cluster member1'],
    ['rebalance', 'startOnBackup', 'member2', 'member1', 'rebalance --all --yes', 'rebalance'],
  ]) {
    scenario(`ended-${verb}`, `${verb} skips a Complete Job`, async ({ site, user }) => {
      await Promise.all([job('tally'), deployment('web', 1)].map((each) => site[start](each)));
      await complete(site, from);
      const seen = site.follow('tally');
      await user.succeeds(bulk, 'tally');
      await site.untilRuns('web', { [to]: 1 });
      await user.isRefused(`${named} job tally`, '--force');
      await site.flush();
      assert.deepEqual([...seen.startedOn], []);

      await user.succeeds(`${named} job tally --force --timeout 90s`);
      await site.untilPodsOn(to, 'tally');
    });

    scenario(`stateless-${verb}`, `${verb} --stateless-only`, async ({ site, user }) => {
      await site.create(claim());
      const left = [statefulSet('db', 1), deployment('files', 1, CLAIM), job('tally')];
      const names = left.map(({ metadata }) => metadata.name);
      await Promise.all([...left, deployment('web', 1)].map((each) => site[start](each)));
      const isUntouched = await site.remember(from, ...names);
      await user.succeeds(`${bulk} --stateless-only`, ...names);
      await site.untilRuns('web', { [to]: 1 });
      await isUntouched();
      for (const name of names) assert.deepEqual(site.placement(name), { [from]: 1 });
    });
  }

  scenario('running-job', 'a running Job moves whole, with a warning', async ({ site, user }) => {
    await Promise.all([job('tally'), deployment('web', 1)].map((w) => site.startOnPrimary(w)));
    const { stdout } = await user.succeeds(`${DRAIN} --dry-run -o json`);
    const warnings = (name) =>
      JSON.parse(stdout).items.find(({ workload }) => workload.name === name).warnings;
    assert.ok(warnings('tally').length > warnings('web').length, stdout);
    await user.succeeds(DRAIN);
    await site.untilRuns('tally', { member2: 1 });
  });

  scenario('divided-job', 'a running, divided Job cannot be resized', async ({ site, user }) => {
    await site.start(job('tally', 4), evenly('member1', 'member2'), { member1: 2, member2: 2 });
    const evict = 'failover evict job tally --cluster member1 --grace-period 5s --timeout 30s';
    await user.isRefused(evict, '--force');
    await user.fails(`${evict} --force`, 'field is immutable');
  });
}

stage.together('data and Jobs', (scenario) => {
  for (const define of [sharedClaims, statefulSets, earlierMoves, otherClaims, jobs]) {
    define(scenario);
  }
});
