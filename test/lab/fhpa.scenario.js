// Under a constant load, `fhpa run` settles and stays there, where Karmada's arithmetic does not.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { collectionOf } from '../../scripts/lab/api.ts';
import { ADMITTED_SPECS, REFUSED_SPECS } from '../support/autoscaler-specs.js';
import { autoscaler, followReplicas, startAutoscaler, web } from './support/autoscaling.js';
import { eventually } from './support/eventually.js';
import { RETURNING_REBALANCE as REBALANCE } from './support/release.js';
import { Stage } from './support/stage.js';
import * as W from './support/workloads.js';

const MEMBERS = ['member1', 'member2', 'member3'];
/** Longer than new pods' samples are discounted, with the scale-down window after that. */
const LONG_ENOUGH_MS = 50_000;

const stage = await Stage.open({
  controllerManagerFlags: {
    controllers: '*,-applicationFailover,-federatedHorizontalPodAutoscaler',
  },
});

/** Puts `web` under a load and an autoscaler, and waits for the first decision. */
async function autoscale(site, millicores, flags) {
  site.lab.load(`${site.namespace}/web`, millicores);
  await site.create(autoscaler());
  const replicas = followReplicas(site);
  const { stop } = startAutoscaler(site, flags);
  await eventually(async () => {
    const { status } = await site.lab.api().get(site.pathOf(autoscaler()));
    assert.ok(status.conditions.some(({ reason }) => reason === 'ValidMetricFound'));
  });
  return { replicas, stop };
}

// Each leaves 6 pods on the old member, and 6 on the new one.
const OVERLAPS = {
  evicted: {
    start: (site) => site.startOnPrimary(web(6)),
    move: (site, user) =>
      user.succeeds('failover evict deployment web --cluster member1 --purge-mode Never'),
  },
  surged: {
    start: (site) => site.startOnBackup(web(6)),
    move: async (site, user) => {
      await user.killMidway(`${REBALANCE} deployment web --surge --timeout 5m`, () =>
        site.untilPodsOn('member1', 'web'),
      );
    },
  },
};

stage.together('a constant load', (scenario) => {
  for (const algorithm of ['corrected', 'karmada']) {
    const isControl = algorithm === 'karmada';
    const title = (ours, theirs) => (isControl ? `control: ${theirs}` : ours);

    scenario(
      `warming-${algorithm}`,
      title('pods that have just started are not taken away again', 'the count flaps'),
      async ({ site, note }) => {
        const counts = Object.fromEntries(MEMBERS.map((member) => [member, 2]));
        await site.start(web(2), W.duplicated(...MEMBERS), counts);
        const { replicas, stop } = await autoscale(site, 360, `--algorithm ${algorithm}`);
        if (isControl) await eventually(() => assert.ok(replicas().length >= 4));
        else await sleep(LONG_ENOUGH_MS);
        await stop();
        note(`replicas: ${replicas().join(', ')}`);
        if (isControl) assert.deepEqual(replicas().slice(0, 4), [2, 3, 2, 3]);
        else assert.deepEqual(replicas(), [2, 3]);
      },
    );

    for (const [name, { start, move }] of Object.entries(OVERLAPS)) {
      scenario(
        `${name}-${algorithm}`,
        title(`the load on a copy that is ${name} counts`, `the count falls once ${name}`),
        async ({ site, user, note }) => {
          await start(site);
          const flags = `--algorithm ${algorithm} --sync-period 2s`;
          const { replicas, stop } = await autoscale(site, 300, flags);
          await move(site, user);
          if (isControl) await eventually(() => assert.ok(replicas().length > 1));
          else await sleep(LONG_ENOUGH_MS);
          await user.succeeds('fhpa explain web');
          await stop();
          note(`replicas: ${replicas().join(', ')}`);
          if (isControl) return assert.ok(replicas()[1] < 6);
          assert.deepEqual(site.counts('web'), { member1: 6, member2: 6 });
          assert.deepEqual(replicas(), [6]);
          const { annotations } = (await site.lab.api().get(site.pathOf(autoscaler()))).metadata;
          assert.ok(JSON.parse(annotations['kubectl-karmada.io/fhpa-history']).overlappedAt);
        },
      );
    }
  }
});

stage.together('what explain foretells', (scenario) => {
  scenario('webhook', 'the webhook refuses the specs that it is said to', async ({ site }) => {
    const submit = (spec) => {
      const manifest = autoscaler(spec);
      manifest.metadata.namespace = site.namespace;
      return site.lab.api().request('POST', `${collectionOf(manifest)}?dryRun=All`, manifest);
    };
    for (const spec of ADMITTED_SPECS) await submit(spec);
    for (const [field, spec] of REFUSED_SPECS) {
      await assert.rejects(submit(spec), ({ message }) => message.includes(field), field);
    }
  });

  scenario(
    'room',
    'replicas that are said not to fit are not scheduled',
    async ({ site, user }) => {
      const placement = {
        clusterAffinity: { clusterNames: ['member3'] },
        replicaScheduling: W.DYNAMIC,
      };
      await site.start(W.deploymentOf('web', 2, { requests: { cpu: '1' } }), placement, {
        member3: 2,
      });
      await site.create(autoscaler({ minReplicas: 20 }));
      await user.succeeds('fhpa explain web', '20 replicas cannot be scheduled');

      const { stop } = startAutoscaler(site, '--sync-period 2s');
      const { message } = await eventually(() => {
        const failed = site
          .binding('web')
          .status.conditions.find(({ type }) => type === 'Scheduled');
        assert.equal(failed.status, 'False');
        return failed;
      });
      await stop();
      await user.succeeds('fhpa explain web', '20 replicas cannot be scheduled', message);
    },
  );
});
