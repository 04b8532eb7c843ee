// Nodes beside a member's own, and Pods that take room on them.
import assert from 'node:assert/strict';
import { CLUSTERS } from '../../../scripts/lab/manifests.ts';
import { eventually } from './eventually.js';
import { object } from './objects.js';

const NODES = '/api/v1/nodes';

/** For karmada-controller-manager, so that a change of Nodes soon shows. */
export const PROMPT_SUMMARIES = { 'cluster-status-update-frequency': '2s' };

export function node(name, cpu, { labels, memory = '128Gi', pods = '110', ...spec } = {}) {
  const capacity = { cpu, memory, pods };
  const conditions = [{ type: 'Ready', status: 'True' }];
  const status = { capacity, allocatable: capacity, conditions };
  return { apiVersion: 'v1', kind: 'Node', metadata: { name, labels }, spec, status };
}

export const container = (name, requests) => ({ name, image: 'app:1', resources: { requests } });

export function tenant(nodeName, cpu, more) {
  const spec = { nodeName, containers: [container('app', { cpu })], ...more };
  return object('v1', 'Pod', `on-${nodeName}`, { spec });
}

/** Waits until each Cluster counts as many Nodes and Pods as its member has. */
export async function untilSummarised(lab) {
  for (const member of lab.members) {
    await eventually(async () => {
      const counts = [NODES, '/api/v1/pods'].map(
        async (url) => (await lab.api(member).list(url)).length,
      );
      const actual = await Promise.all(counts);
      const { nodeSummary, resourceSummary } = (await lab.api().get(`${CLUSTERS}/${member}`))
        .status;
      assert.deepEqual(
        [nodeSummary.totalNum, Number(resourceSummary.allocated?.pods ?? 0)],
        actual,
      );
    });
  }
}

/** Runs `work` while each member has Nodes on which anything fits: two, to keep odd counts odd. */
export async function withSpareNodes(lab, labels, work) {
  const names = ['spare-1', 'spare-2'];
  const spares = names.map((name) => node(name, '500', { labels, memory: '2Ti' }));
  for (const member of lab.members) await lab.api(member).create(...spares);
  await untilSummarised(lab);
  await work();
  for (const member of lab.members) {
    for (const name of names) await lab.api(member).delete(`${NODES}/${name}`);
  }
  await untilSummarised(lab);
}

/** Its room is then its summary's total, however that is split among Nodes. */
export async function dropResourceModels(lab, member) {
  const url = `${CLUSTERS}/${member}`;
  await lab.api().patch(url, { spec: { resourceModels: null } });
  await eventually(async () => {
    assert.equal((await lab.api().get(url)).status.resourceSummary.allocatableModelings, undefined);
  });
}
