// What an eviction leaves on bindings does not change what Karmada does later, and state arrives.
import assert from 'node:assert/strict';
import { eventually } from './support/eventually.js';
import { policy } from './support/objects.js';
import { Stage } from './support/stage.js';
import * as W from './support/workloads.js';

const { CLAIM, claim, deployment } = W;
const UNTIMED = 'failover evict deployment web --cluster member1';
const EVICT = `${UNTIMED} --timeout 60s`;
const ON = { conflictResolution: 'Overwrite', preserveResourcesOnDeletion: true };
const OFF = { conflictResolution: 'Abort', preserveResourcesOnDeletion: false };
const STILL_PRESERVED = { ...OFF, preserveResourcesOnDeletion: true };

const stage = await Stage.open({
  controllerManagerFlags: { 'feature-gates': 'Failover=true,StatefulFailoverInjection=true' },
});

function settingsOf(site) {
  const { conflictResolution, preserveResourcesOnDeletion } = site.binding(CLAIM).spec;
  return { conflictResolution, preserveResourcesOnDeletion };
}

/** Leaves a pinned claim with settings that its policy no longer has. */
async function leaveStuck({ site, user }) {
  await site.create(claim());
  await site.startOnPrimary(deployment('web', 2, CLAIM));
  await user.succeeds(EVICT);
  await site.editPolicy('web', ON);
  await eventually(() => assert.deepEqual(settingsOf(site), ON));
  await site.editPolicy('web', OFF);
  await site.flush();
  assert.deepEqual(settingsOf(site), ON);
}

async function remove(site, template) {
  await site.lab.api().delete(site.pathOf(template));
  await eventually(() => assert.throws(() => site.binding(template.metadata.name)));
  await site.flush();
}

function preserving(jsonPath) {
  const statePreservation = { rules: [{ aliasLabelName: 'example.com/state', jsonPath }] };
  return W.failingOver(1, { purgeMode: 'Directly', statePreservation });
}

stage.together('what lasts', (scenario) => {
  scenario('unpinned', 'without a pin, Karmada turns both settings off', async ({ site }) => {
    await site.create(claim());
    await site.startOnPrimary(deployment('web', 2, CLAIM), ON);
    await eventually(() => assert.deepEqual(settingsOf(site), ON));
    await site.editPolicy('web', OFF);
    await eventually(() => assert.deepEqual(settingsOf(site), OFF));
  });

  scenario('stuck-run', 'the controller resets an Overwrite that has stuck', async (actors) => {
    const { site, user } = actors;
    await leaveStuck(actors);
    const claims = await site.claims('member1');
    await user.startController();
    await eventually(() => assert.deepEqual(settingsOf(site), STILL_PRESERVED));
    await site.editPolicy('web', ON);
    await eventually(() => assert.deepEqual(settingsOf(site), ON));
    await site.editPolicy('web', OFF);
    await eventually(() => assert.deepEqual(settingsOf(site), STILL_PRESERVED));
    await site.flush();
    assert.deepEqual(await site.claims('member1'), claims);
  });

  scenario('stuck-evict', '--delete-data resets both, and deletes', async (actors) => {
    const { site, user } = actors;
    await leaveStuck(actors);
    await user.startController();
    await user.succeeds(`${EVICT} --delete-data`);
    await eventually(async () => assert.deepEqual(await site.claims('member1'), {}));
    assert.deepEqual(settingsOf(site), OFF);
  });

  scenario('stuck-move', 'a later move takes no Overwrite to the next member', async (actors) => {
    const { site, user } = actors;
    await leaveStuck(actors);
    await site.editPolicy('web', { placement: W.preferring('member1', 'member2', 'member3') });
    const seen = site.follow(CLAIM);
    await user.succeeds('failover evict deployment web --cluster member2 --timeout 60s');
    const isSent = ({ spec }) =>
      spec.requiredBy.some(({ clusters }) => clusters?.some(({ name }) => name === 'member3'));
    assert.equal(seen.bindings.find(isSent).spec.conflictResolution, 'Abort');
  });

  scenario('preserved', 'what a policy preserves outlives its deletion', async ({ site, user }) => {
    await site.create(claim());
    await site.startOnPrimary(deployment('web', 2, CLAIM));
    await user.succeeds(EVICT);
    await user.startController();
    await site.editPolicy('web', ON);
    await eventually(() => assert.deepEqual(settingsOf(site), ON));
    await site.flush();
    const claims = () => Promise.all(['member1', 'member2'].map((each) => site.claims(each)));
    const before = await claims();
    assert.ok(before.every((each) => CLAIM in each));

    for (const template of [deployment('web'), claim()]) {
      await remove(site, template);
      assert.deepEqual(await claims(), before);
    }
  });

  scenario(
    'shared',
    "so does a claim that another workload's pin keeps",
    async ({ site, user }) => {
      await site.create(claim());
      await site.startOnPrimary(deployment('api', 1, CLAIM), ON);
      await site.startOnPrimary(deployment('web', 1, CLAIM));
      await user.succeeds(EVICT);
      await user.startController();
      const before = await site.claims('member1');
      assert.ok(CLAIM in before);

      await remove(site, deployment('api'));
      await eventually(() => assert.equal(settingsOf(site).conflictResolution, 'Abort'));
      await remove(site, claim());
      assert.deepEqual(await site.claims('member1'), before);
    },
  );

  scenario('namesake', 'and one whose workload is created anew', async ({ site, user }) => {
    await site.create(claim());
    await site.startOnPrimary(deployment('web', 1, CLAIM), ON);
    await user.succeeds(EVICT);
    await user.startController();
    const before = await site.claims('member1');
    assert.ok(CLAIM in before);

    await remove(site, deployment('web'));
    await site.lab.api().patch(site.pathOf(policy('web')), { spec: OFF });
    await site.flush();
    await site.create(deployment('web', 1));
    await eventually(() => assert.equal(settingsOf(site).conflictResolution, 'Abort'));
    await remove(site, claim());
    assert.deepEqual(await site.claims('member1'), before);
  });

  scenario('grace', 'no task ever carries a grace period', async ({ site, user }) => {
    await site.startOnPrimary(deployment('web', 2));
    const seen = site.follow('web');
    await user.succeeds(`${EVICT} --grace-period 45s`);
    const tasks = seen.bindings.flatMap(({ spec }) => spec.gracefulEvictionTasks ?? []);
    assert.deepEqual([...new Set(tasks.map((task) => task.gracePeriodSeconds))], [undefined]);
  });

  scenario('state', 'the replacement gets the preserved state', async ({ site, user }) => {
    const template = `{"of"}-{range ['replicas','updatedReplicas']}{@}.{end}x`;
    await site.startOnPrimary(deployment('web', 2), preserving(template));
    // The state is dropped once the replacement serves.
    site.break('member2', 'web');
    await user.startController();
    await site.fail('member1', 'web');
    await eventually(async () => {
      const { metadata } = await site.lab.api('member2').get(site.pathOf(deployment('web')));
      assert.equal(metadata.labels['example.com/state'], 'of-2.2.x');
    });
  });

  scenario('no-state', 'without its state a workload stays', async ({ site, user }) => {
    await site.startOnPrimary(deployment('web', 2), preserving('{.saves[-1].id}'));
    const isUntouched = await site.remember('member1', 'web');
    await user.isRefused(EVICT, '{.saves[-1].id}', '--force');
    await isUntouched();
    await user.succeeds(`${EVICT} --force`);
    await site.untilRuns('web', { member2: 2 });
  });

  scenario('bad-state', 'nor does it leave with a state that no member accepts', async (actors) => {
    const { site, user } = actors;
    await site.startOnPrimary(deployment('web', 2), preserving('s3://saves/{.replicas}'));
    await user.isRefused(EVICT, 's3://saves/2', '--force');
    await user.succeeds(`${EVICT} --force`);
    await site.untilRuns('web', { member2: 2 });
  });
});

stage.together('while Karmada lags', (scenario) => {
  scenario('stuck-lag', '--delete-data does not leave a claim behind', async (actors) => {
    const { site, user } = actors;
    await leaveStuck(actors);
    await stage.lab.stop('controller-manager');
    await user.fails(`${UNTIMED} --delete-data --timeout 10s`, CLAIM);
    await stage.lab.start('controller-manager');
    await user.succeeds(`${EVICT} --delete-data`);
    await eventually(async () => assert.deepEqual(await site.claims('member1'), {}));
  });
});
