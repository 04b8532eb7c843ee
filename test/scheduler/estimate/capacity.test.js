// How many more replicas a cluster can take.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { BY_ROOM, cluster } from '../../support/objects.js';
import { steady } from '../../support/scheduling.js';

/** Without a `request`, the binding has no replicaRequirements. */
async function roomIn(resourceSummary, request, resourceModels) {
  const member = cluster('a', { spec: { resourceModels }, status: { resourceSummary } });
  const spec = { replicaRequirements: request && { resourceRequest: request } };
  const { clusters } = await steady([member], { replicas: 1, placement: BY_ROOM, spec });
  return clusters[0].room;
}

describe('from the resource summary', () => {
  const allocatable = { cpu: '10', memory: '8Gi', pods: '100' };

  for (const [rule, summary, request, expected] of [
    ['the free amount is divided by the request, rounding down', {}, { cpu: '1500m' }, 6],
    ['what is allocated is not free', { allocated: { cpu: '4' } }, { cpu: '1' }, 6],
    ['nor is what pending pods ask for', { allocating: { cpu: '3' } }, { cpu: '1' }, 7],
    ['an overcommitted resource gives none', { allocated: { cpu: '12' } }, { cpu: '1' }, 0],
    ['the scarcest resource decides', {}, { cpu: '1', memory: '2Gi' }, 4],
    ['decimal and binary suffixes mix', {}, { memory: '100M' }, 85],
    ['a resource that the cluster lacks gives none', {}, { 'example.com/gpu': '1' }, 0],
    ['a request of zero is ignored', {}, { cpu: '1', 'example.com/gpu': '0' }, 10],
    ['pod slots cap the room', {}, { cpu: '1m' }, 100],
    [
      'running and pending pods take slots',
      { allocated: { pods: '90' }, allocating: { pods: '7' } },
      { cpu: '1' },
      3,
    ],
    ['more pods than slots gives none', { allocated: { pods: '101' } }, { cpu: '1' }, 0],
    ['without requirements, only pod slots count', { allocated: { cpu: '10' } }, undefined, 100],
    ['without pod slots, nothing fits', { allocatable: { cpu: '10' } }, { cpu: '1' }, 0],
    ['CPU rounds up to millicores', { allocated: { cpu: '9990m' } }, { cpu: '1100u' }, 5],
    [
      'other resources round up to whole units',
      { allocatable: { memory: '10', pods: '100' } },
      { memory: '1100m' },
      5,
    ],
    [
      'amounts beyond 2^53 stay exact',
      { allocatable: { memory: '4Ei', pods: '100' }, allocated: { memory: '1' } },
      { memory: '1Ei' },
      3,
    ],
  ]) {
    test(rule, async () => {
      assert.equal(await roomIn({ allocatable, ...summary }, request), expected);
    });
  }

  test('a cluster without a summary has no room', async () => {
    assert.equal(await roomIn(undefined, { cpu: '1' }), 0);
  });
});

describe('from resource models', () => {
  const model = (grade, cpu, memory) => ({
    grade,
    ranges: [
      { name: 'cpu', min: cpu },
      { name: 'memory', min: memory },
    ],
  });
  const MODELS = [model(0, '0', '0'), model(1, '2', '4Gi'), model(2, '8', '16Gi')];
  const allocatable = { cpu: '50', memory: '1Ti', pods: '500', 'example.com/gpu': '4' };

  // The second column counts the nodes of each grade.
  for (const [rule, nodes, request, expected] of [
    ['the grades add up', { 1: 3, 2: 1 }, { cpu: '1' }, 3 * 2 + 8],
    ['a grade whose minimum is zero offers nothing', { 0: 9 }, { cpu: '1' }, 0],
    ['a replica cannot span nodes', { 1: 9, 2: 1 }, { cpu: '3' }, 2],
    ['the scarcest resource of a node decides', { 2: 2 }, { cpu: '1', memory: '5Gi' }, 2 * 3],
    ['a node takes at most 110 pods', { 2: 2 }, { cpu: '1m' }, 220],
    ["the cluster's pod slots still cap the room", { 2: 9 }, { cpu: '1m' }, 500],
    ['a resource that no model names gives none', { 2: 1 }, { 'example.com/gpu': '1' }, 0],
    ['nodes of a grade without a model are ignored', { 1: 1, 7: 9 }, { cpu: '1' }, 2],
    ['without node counts, the summary is used', {}, { cpu: '1' }, 50],
    ['without requirements, only pod slots count', { 1: 1 }, undefined, 500],
  ]) {
    test(rule, async () => {
      const allocatableModelings = Object.entries(nodes).map(([grade, count]) => ({
        grade: Number(grade),
        count,
      }));
      assert.equal(await roomIn({ allocatable, allocatableModelings }, request, MODELS), expected);
    });
  }

  test('without models, the summary is used', async () => {
    const summary = { allocatable, allocatableModelings: [{ grade: 1, count: 1 }] };
    assert.equal(await roomIn(summary, { cpu: '1' }), 50);
  });
});
