// A healthy fleet of the usual kinds raises no alarm.
import assert from 'node:assert/strict';
import path from 'node:path';
import { eventually } from './support/eventually.js';
import { installWidgets, service, widget } from './support/kinds.js';
import { object } from './support/objects.js';
import { imageOverride, override } from './support/overrides.js';
import { Stage } from './support/stage.js';
import * as workloads from './support/workloads.js';

const { CLAIM, CONFIG, duplicated, evenly } = workloads;
const MEMBERS = ['member1', 'member2'];

const STATES = {
  'Deployment web': 'Ready',
  'StatefulSet store': 'Ready',
  'Job report': 'Complete',
  'Secret token': 'Ready',
  'Service web': 'Ready',
  'Service door': 'Ready',
  'Widget gadget': 'Ready',
};

const stage = await Stage.open({
  members: MEMBERS.length,
  controllerManagerFlags: { 'cluster-status-update-frequency': '2s' },
});
await installWidgets(stage.lab, ...MEMBERS);

async function populate(site) {
  const web = workloads.deployment('web', 4, CONFIG, CLAIM);
  const everywhere = duplicated(...MEMBERS);
  // Karmada cannot update a claim whose class the member has filled in.
  const claim = workloads.claim();
  await site.create(
    workloads.configMap(),
    { ...claim, spec: { ...claim.spec, storageClassName: 'lab' } },
    imageOverride(web, 'member2', 'mirror/app:1'),
    override(widget('gadget'), 'member1', '/spec/size', 2),
  );
  const selectors = [web, service('web')].map(({ apiVersion, kind }) => ({
    apiVersion,
    kind,
    name: 'web',
  }));
  await site.create(service('web'));
  await site.propagate(web, evenly(...MEMBERS), { resourceSelectors: selectors });
  await site.propagate(workloads.statefulSet('store', 2), everywhere);
  await site.propagate(workloads.job('report', 3), evenly(...MEMBERS));
  await site.propagate(object('v1', 'Secret', 'token', { stringData: { key: 'x' } }), everywhere);
  await site.propagate(service('door', 30090), everywhere);
  await site.propagate(widget('gadget'), everywhere);
  for (const member of MEMBERS) site.lab.complete(member, `${site.namespace}/report`);
}

async function assertHealthy(user, flags = '') {
  const { stdout } = await user.succeeds(`status --exit-code -o json${flags}`);
  const { items } = JSON.parse(stdout);
  const states = items.map(({ workload, state }) => [`${workload.kind} ${workload.name}`, state]);
  assert.deepEqual(Object.fromEntries(states), STATES);
  assert.deepEqual(
    items.flatMap(({ problems }) => problems),
    [],
  );
  for (const { ready, desired } of items) assert.equal(ready, desired, stdout);
}

stage.together('a healthy fleet', (scenario) => {
  scenario('healthy', 'has no problem, live or from a snapshot', async ({ site, user }) => {
    await populate(site);
    await eventually(() => assertHealthy(user));
    // A dependency that is well is listed only when it is named.
    await user.succeeds(`status configmap/${CONFIG} pvc/${CLAIM} --exit-code`, CONFIG, CLAIM);
    const { output } = await user.succeeds('wait --all --timeout 1m');
    assert.doesNotMatch(output, /Warning/i);

    const file = path.join(site.lab.directory, 'fleet.yaml.gz');
    await user.succeeds(`snapshot ${file} --templates`);
    await assertHealthy(user, ` --snapshot ${file}`);
  });
});
