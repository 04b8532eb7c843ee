// Without estimators Karmada sends replicas where no Node can take them. `--check-nodes` does not.
import assert from 'node:assert/strict';
import { PROMPT_SUMMARIES } from './support/nodes.js';
import { Stage } from './support/stage.js';
import { makeNodesUneven, PODS } from './support/uneven-nodes.js';
import * as W from './support/workloads.js';

const stage = await Stage.open({ controllerManagerFlags: PROMPT_SUMMARIES });
await makeNodesUneven(stage.lab);

const BY_ROOM = { replicaScheduling: W.DYNAMIC };
const EVICT = 'failover evict deployment web --timeout 2m --cluster';

/** Each leaves one replica on member1, and gives the command that sends it to member2. */
const MOVES = {
  async rebalance({ site }, workload) {
    await site.start(workload, { ...W.preferring('member1'), ...BY_ROOM }, { member1: 1 });
    await site.editPolicy('web', { placement: W.preferring('member2', 'member1') });
    return 'rebalance deployment web --first-group';
  },
  async evict({ site }, workload) {
    const placement = { ...W.preferring('member1', 'member2'), ...BY_ROOM };
    await site.start(workload, placement, { member1: 1 });
    return `${EVICT} member1`;
  },
  async restore({ site, user }, workload) {
    await site.start(workload, W.preferring('member2', 'member1'), { member2: 1 });
    await user.succeeds(`${EVICT} member2`);
    await site.untilRuns('web', { member1: 1 });
    return 'failover restore deployment web --timeout 2m --cluster member2';
  },
};

stage.together('--check-nodes', (scenario) => {
  for (const [name, prepare] of Object.entries(MOVES)) {
    for (const [pod, word] of Object.entries({ wide: 'Pending', selecting: 'disk=ssd' })) {
      scenario(`${name}-${pod}`, `${name} is refused where no Node fits`, async (actors) => {
        const { site, user } = actors;
        const line = await prepare(actors, W.deploymentOf('web', 1, PODS[pod]));
        const isUntouched = await site.remember('member1', 'web');
        await user.isRefused(`${line} --check-nodes`, 'member2', word);
        await isUntouched();

        // The lab starts pods whether or not they fit, so this shows only that Karmada sends them.
        await user.succeeds(line);
        await site.untilRuns('web', { member2: 1 });
      });
    }

    scenario(`${name}-fits`, `${name} goes ahead where one does`, async (actors) => {
      const line = await prepare(actors, W.deploymentOf('web', 1, PODS.narrow));
      assert.deepEqual(actors.site.placement('web'), { member1: 1 });
      await actors.user.succeeds(`${line} --check-nodes`);
      await actors.site.untilRuns('web', { member2: 1 });
    });
  }
});
