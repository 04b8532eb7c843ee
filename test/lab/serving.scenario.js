// Replicas go only where they can serve, and a copy that serves outlives a replacement that does not.
import assert from 'node:assert/strict';
import { eventually } from './support/eventually.js';
import { Stage } from './support/stage.js';
import * as W from './support/workloads.js';

const { CONFIG, configMap, deployment, duplicated, evenly, failingOver } = W;
const EVICT = 'failover evict deployment web --cluster member1';
/** For a replacement that never serves, so that the outcome does not depend on these times. */
const IMPATIENT = '--grace-period 2s --timeout 20s';
const ALL = ['member1', 'member2', 'member3'];
const EVEN = { member1: 2, member2: 2, member3: 2 };

const stage = await Stage.open();

function suspension(scenario) {
  for (const [name, setting] of [
    ['all', () => ({ dispatching: true })],
    ['target', (target) => ({ dispatchingOnClusters: { clusterNames: [target] } })],
  ]) {
    scenario(`suspended-${name}`, `dispatching is suspended: ${name}`, async ({ site, user }) => {
      await Promise.all([
        site.startOnPrimary(deployment('web', 2)),
        site.startOnBackup(deployment('api', 2)),
      ]);
      await site.editPolicy('web', { suspension: setting('member2') });
      await site.editPolicy('api', { suspension: setting('member1') });
      await user.isRefused('rebalance deployment api', 'member1', '--force');
      await user.isRefused(`${EVICT} ${IMPATIENT}`, 'member2', '--force');
      await user.succeeds('rebalance deployment api --dry-run');
      assert.deepEqual(site.counts('api'), { member2: 2 });

      await user.run('rebalance deployment api --force --timeout 20s');
      await eventually(() => assert.deepEqual(site.placement('api'), { member1: 2 }));
    });
  }
}

function badReplacements(scenario) {
  /** Karmada will not take over an object that it did not make. */
  const takeName = (site, member) => site.createIn(member, deployment('web', 0));

  scenario('name-taken', 'the replacement cannot be applied', async ({ site, user }) => {
    await takeName(site, 'member2');
    await site.startOnPrimary(deployment('web', 2));
    const isUntouched = await site.remember('member1', 'web');
    await user.fails(`${EVICT} ${IMPATIENT}`);
    // The grace period may have ended before the member answered.
    await eventually(() => assert.ok(site.report('member2', 'web').appliedMessage));
    await user.fails(`${EVICT} ${IMPATIENT}`, 'member2', 'already exists');
    await isUntouched();

    await user.succeeds('failover undo deployment web');
    await site.untilRuns('web', { member1: 2 });
    await isUntouched();
  });

  scenario('not-applied', 'a member that fails to apply gains nothing', async ({ site, user }) => {
    await takeName(site, 'member2');
    await site.propagate(deployment('web', 4), evenly('member1', 'member2'));
    await eventually(() => {
      assert.match(site.report('member2', 'web').appliedMessage, /already exists/);
      assert.equal(site.report('member1', 'web').status.readyReplicas, 2);
    });
    await user.isRefused(`${EVICT} ${IMPATIENT}`, 'member2', '--force');

    await user.succeeds('failover evict deployment web --cluster member2 --timeout 90s');
    assert.deepEqual(site.counts('web'), { member1: 4 });
  });

  scenario('never-ready', 'the replacement never becomes ready', async ({ site, user }) => {
    await site.startOnPrimary(deployment('web', 2));
    site.break('member2', 'web');
    const isUntouched = await site.remember('member1', 'web');
    await user.fails(`${EVICT} ${IMPATIENT}`, 'member2', '--force');
    await user.startController();
    await user.isRefused('failover release deployment web', '--force');
    await isUntouched();

    const seen = site.follow('web');
    site.fix('member2', 'web');
    await site.untilRuns('web', { member2: 2 });
    assert.equal(seen.lowest, 2);
  });

  scenario('forced-purge', '--force purges, and still exits 1', async ({ site, user }) => {
    await site.startOnPrimary(deployment('web', 2));
    site.break('member2', 'web');
    await user.fails(`${EVICT} ${IMPATIENT} --force`, 'member2');
    await eventually(() => assert.deepEqual(site.podUids('member1', 'web'), []));
  });

  scenario(
    'no-worse',
    'the grace period purges a copy that is no better',
    async ({ site, user }) => {
      await site.startOnPrimary(deployment('web', 2));
      site.break('member2', 'web');
      await site.fail('member1', 'web');
      await user.fails(`${EVICT} ${IMPATIENT}`, 'member2');
      await eventually(() => assert.deepEqual(site.podUids('member1', 'web'), []));
    },
  );

  scenario('late-directly', 'a switch to Directly needs --force too', async ({ site, user }) => {
    await site.startOnPrimary(deployment('web', 2));
    site.break('member2', 'web');
    await user.fails(`${EVICT} ${IMPATIENT}`, 'member2');
    const directly = `${EVICT} --purge-mode Directly --timeout 15s`;
    await user.isRefused(directly, 'member1', '--force');
    assert.equal(site.counts('web').member1, 2);

    await user.fails(`${directly} --force`, 'member2');
    await eventually(() => assert.deepEqual(site.podUids('member1', 'web'), []));
  });

  scenario('last-wave', 'Directly exits 1 if nothing serves after it', async ({ site, user }) => {
    await site.startOnPrimary(deployment('web', 2));
    site.break('member2', 'web');
    await user.fails(`${EVICT} --purge-mode Directly --timeout 15s`);
    await eventually(() => assert.deepEqual(site.podUids('member1', 'web'), []));
  });
}

function badWaves(scenario) {
  const drain = 'failover evict --all --cluster member1';
  for (const [name, start, from, to, command] of [
    ['gracefully', 'startOnPrimary', 'member1', 'member2', drain],
    ['directly', 'startOnPrimary', 'member1', 'member2', `${drain} --purge-mode Directly`],
    ['rebalance', 'startOnBackup', 'member2', 'member1', 'rebalance --all'],
  ]) {
    scenario(`wave-${name}`, `a repeat stops at the bad wave: ${name}`, async ({ site, user }) => {
      const names = ['a', 'b'];
      await Promise.all(names.map((each) => site[start](deployment(each, 1))));
      for (const each of names) site.break(to, each);
      const line = `${command} --yes --batch 1`;
      const impatient = `${line} --timeout 10s${name === 'gracefully' ? ' --grace-period 2s' : ''}`;
      await user.fails(impatient);
      await site.untilPodsOn(to, 'a');
      const isUntouched = await site.remember(from, 'b');
      await user.fails(impatient);
      await isUntouched();
      assert.deepEqual(site.placement('b'), { [from]: 1 });

      for (const each of names) site.fix(to, each);
      await site.untilRuns('a', name === 'gracefully' ? { [from]: 1, [to]: 1 } : { [to]: 1 });
      await user.succeeds(`${line} --timeout 90s`);
      for (const each of names) await site.untilRuns(each, { [to]: 1 });
    });
  }
}

function brokenMembers(scenario) {
  async function breakTwo(site, more) {
    await site.start(deployment('web', 6), evenly(...ALL), EVEN, more);
    await Promise.all([site.fail('member1', 'web'), site.fail('member2', 'web')]);
    return site.follow('web');
  }

  async function assertLeftBoth(site, seen) {
    await eventually(() => assert.notDeepEqual(site.barred('web'), []));
    const first = seen.bindings.find(({ spec }) => spec.gracefulEvictionTasks?.length);
    assert.equal(first.spec.gracefulEvictionTasks.length, 2, 'they were not left in one patch');
    await site.untilRuns('web', { member3: 6 });
    assert.deepEqual([...seen.startedOn], ['member3']);
  }

  scenario('two-controller', 'the controller leaves two at once', async ({ site, user }) => {
    const seen = await breakTwo(site, failingOver(2));
    await user.startController();
    await assertLeftBoth(site, seen);
  });

  scenario('two-evict', 'so does evict', async ({ site, user }) => {
    const seen = await breakTwo(site);
    await user.succeeds(`${EVICT},member2 --timeout 90s`);
    await assertLeftBoth(site, seen);
  });

  scenario('unhealthy-target', 'an unhealthy member gains nothing', async ({ site, user }) => {
    const counts = { member1: 3, member2: 1 };
    await site.start(deployment('web', 4), evenly('member1', 'member2'), counts);
    await site.fail('member2', 'web');
    await user.isRefused('rebalance deployment web', 'member2', '--force');
    await user.isRefused(`${EVICT} ${IMPATIENT}`, 'member2', '--force');
  });

  scenario(
    'incident',
    'a broken copy may leave while another is broken',
    async ({ site, user }) => {
      await site.start(deployment('web', 2), duplicated(...ALL), EVEN);
      await Promise.all([site.fail('member1', 'web'), site.fail('member2', 'web')]);
      const isUntouched = await site.remember('member3', 'web');
      await user.succeeds(`${EVICT} --timeout 60s`);
      await eventually(() => assert.deepEqual(site.podUids('member1', 'web'), []));
      await isUntouched();
    },
  );
}

function otherKinds(scenario) {
  scenario('dependency', 'an evicted dependency still gets updates', async ({ site, user }) => {
    const both = duplicated('member1', 'member2');
    await site.propagate(configMap(), both);
    await site.start(deployment('web', 1, CONFIG), both, { member1: 1, member2: 1 });
    await user.run(`failover evict configmap ${CONFIG} --cluster member1 --timeout 20s`);
    const path = site.pathOf(configMap());
    await site.lab.api().patch(path, { data: { level: '2' } });
    for (const member of ['member1', 'member2']) {
      await eventually(async () => {
        assert.deepEqual((await site.lab.api(member).get(path)).data, { level: '2' });
      });
    }
  });

  scenario(
    'duplicated',
    'the replicas of a Duplicated copy do not move',
    async ({ site, user }) => {
      const counts = { member1: 2, member2: 2 };
      await site.start(deployment('web', 2), duplicated('member1', 'member2'), counts);
      const seen = site.follow('web');
      const { output } = await user.succeeds(`${EVICT} --timeout 90s`);
      await site.untilRuns('web', { member2: 2 });
      assert.deepEqual([...seen.startedOn], []);
      assert.doesNotMatch(output, /2 replicas move/);
    },
  );

  scenario('directly', 'Directly evictions end on a busy control plane', async ({ site, user }) => {
    const names = ['a', 'b', 'c', 'd', 'e'];
    await Promise.all(names.map((name) => site.startOnPrimary(deployment(name, 1))));
    const flags = '--cluster member1 --purge-mode Directly --timeout 90s';
    await Promise.all(names.map((n) => user.succeeds(`failover evict deployment ${n} ${flags}`)));
    for (const name of names) assert.deepEqual(site.counts(name), { member2: 1 });
  });
}

stage.together('where replicas serve', (scenario) => {
  for (const define of [badWaves, otherKinds, badReplacements, suspension, brokenMembers]) {
    define(scenario);
  }
});
