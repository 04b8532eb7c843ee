// A bundled health rule counts only on the releases that have it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { itemsOf, onFleet } from '../support/fleet.js';
import { armed } from '../support/objects.js';
import { somewhereIn } from '../support/releases.js';
import { members, running } from '../support/situations.js';

const fleetWith = (apiVersion, kind) => [
  ...members(),
  running('work', { apiVersion, kind, spec: armed() }),
];

async function hasRule(flags, objects) {
  const [{ missing, workload }] = await itemsOf(`failover status ${flags}`, objects);
  return !missing.includes(`a health rule for ${workload.kind}`);
}

const FIRST_BUNDLED_IN = [
  ['apps/v1', 'ReplicaSet', 15],
  ['flink.apache.org/v1beta1', 'FlinkDeployment', 15],
  ['batch.volcano.sh/v1alpha1', 'Job', 16],
  ['kubeflow.org/v1', 'Notebook', 16],
  ['sparkoperator.k8s.io/v1beta2', 'SparkApplication', 16],
  ['ray.io/v1', 'RayJob', 16],
  ['ray.io/v1', 'RayService', 17],
];

for (const [apiVersion, kind, first] of FIRST_BUNDLED_IN) {
  test(`${apiVersion} ${kind} has a health rule from v1.${first}`, async () => {
    for (const minor of [15, 16, 17]) {
      const found = await hasRule(`--karmada-version v1.${minor}`, fleetWith(apiVersion, kind));
      assert.equal(found, minor >= first, `v1.${minor}`);
    }
  });
}

test('where several releases fit, all must have the rule', async () => {
  const fleet = fleetWith('ray.io/v1', 'RayJob');
  assert.equal(await hasRule('', [somewhereIn(15, 16), ...fleet]), false);
  assert.equal(await hasRule('', [somewhereIn(16, 17), ...fleet]), true);
});

test('a release that is not modelled is named', async () => {
  const line = 'failover status --karmada-version v1.13';
  const { stderr } = await onFleet(line, fleetWith('apps/v1', 'Deployment'));
  assert.match(stderr, /rules of v1\.15, .* yours is v1\.13/);
});

test("an eviction's preview says that the release cannot tell the replacement's health", async () => {
  const type = { apiVersion: 'ray.io/v1', kind: 'RayJob' };
  const apiEnablements = [{ groupVersion: type.apiVersion, resources: [{ kind: type.kind }] }];
  const clusters = members().map((each) => ({
    ...each,
    status: { ...each.status, apiEnablements },
  }));
  const warningsOn = async (version) => {
    const line = `failover evict --all --cluster a --dry-run --karmada-version ${version}`;
    const [{ warnings }] = await itemsOf(line, [...clusters, running('work', type)]);
    return warnings.join('\n');
  };
  assert.match(await warningsOn('v1.15'), /no health rule for RayJob/);
  assert.doesNotMatch(await warningsOn('v1.16'), /no health rule/);
});

test('--karmada-version also counts where the Clusters are unknown', async () => {
  const fleet = [running('work', { apiVersion: 'ray.io/v1', kind: 'RayJob' })];
  const warningsOn = async (version) => {
    const line = `failover evict --all --cluster a --dry-run --karmada-version ${version}`;
    const [{ warnings }] = await itemsOf(line, fleet);
    return warnings.join('\n');
  };
  assert.match(await warningsOn('v1.15'), /no health rule for RayJob/);
  assert.doesNotMatch(await warningsOn('v1.16'), /no health rule/);
});
