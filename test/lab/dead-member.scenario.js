// A member that is down last reported its copies as Healthy. That report never counts.
import assert from 'node:assert/strict';
import { hasCondition } from '../../scripts/lab/api.ts';
import { CLUSTERS } from '../../scripts/lab/manifests.ts';
import { eventually } from './support/eventually.js';
import { Stage } from './support/stage.js';
import { deployment, duplicated, evenly, failingOver } from './support/workloads.js';

const DEAD = 'member3';
const BOTH = { member1: 2, [DEAD]: 2 };

const stage = await Stage.open({
  controllerManagerFlags: {
    'cluster-status-update-frequency': '1s',
    'cluster-failure-threshold': '3s',
  },
});

async function stopMember() {
  await stage.lab.stop(DEAD);
  await eventually(async () => {
    assert.ok(!hasCondition(await stage.lab.api().get(`${CLUSTERS}/${DEAD}`), 'Ready'));
  });
}

const startOnBoth = (site, more) =>
  site.start(deployment('web', 2), duplicated('member1', DEAD), BOTH, more);

stage.during('with a dead member', stopMember, (scenario) => {
  scenario(
    'live-evict',
    'evict keeps the only live copy',
    ({ site }) => startOnBoth(site),
    async ({ site, user }) => {
      assert.equal(site.report(DEAD, 'web').health, 'Healthy');
      const isUntouched = await site.remember('member1', 'web');
      const line = 'failover evict deployment web --cluster member1 --grace-period 1s';
      await user.isRefused(`${line} --timeout 20s`, DEAD, '--force');
      await isUntouched();
    },
  );

  scenario(
    'live-controller',
    'so does the controller',
    ({ site }) =>
      Promise.all([
        startOnBoth(site, failingOver(5, { purgeMode: 'Gracefully', gracePeriodSeconds: 1 })),
        site.startOnPrimary(deployment('later', 1), failingOver(10)),
      ]),
    async ({ site, user }) => {
      const isUntouched = await site.remember('member1', 'web');
      await Promise.all(['web', 'later'].map((name) => site.fail('member1', name)));
      await user.startController();
      // This one is tolerated for longer, so by now the controller has judged `web`.
      await site.untilRuns('later', { member2: 1 });
      await isUntouched();
      const events = await site.lab.api().list(`/api/v1/namespaces/${site.namespace}/events`);
      const isOurs = (event) => JSON.stringify(event.source).includes('kubectl-karmada');
      const warnings = events.filter((event) => event.type === 'Warning' && isOurs(event));
      assert.ok(warnings.some(({ involvedObject }) => involvedObject.name.startsWith('web')));
    },
  );

  scenario(
    'stale',
    'status marks its report as stale',
    ({ site }) => startOnBoth(site),
    async ({ user }) => {
      const { clusters } = await user.status('web');
      assert.deepEqual(
        clusters.map(({ name, stale, serving }) => [name, stale ?? false, serving]),
        [
          ['member1', false, true],
          [DEAD, true, false],
        ],
      );
    },
  );

  scenario(
    'leave-dead',
    'a workload can be evicted from it',
    ({ site }) => site.start(deployment('web', 4), evenly('member1', DEAD), BOTH),
    async ({ site, user }) => {
      await user.succeeds(`failover evict deployment web --cluster ${DEAD} --timeout 90s`);
      assert.deepEqual(site.counts('web'), { member1: 4 });
    },
  );

  scenario(
    'gain-dead',
    'it gains no replicas',
    ({ site }) => site.start(deployment('web', 4), evenly('member1', DEAD), BOTH),
    async ({ user }) => {
      const line = 'failover evict deployment web --cluster member1 --grace-period 1s';
      await user.isRefused(`${line} --timeout 20s`, DEAD, '--force');
    },
  );
});
