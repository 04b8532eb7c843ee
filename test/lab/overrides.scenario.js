// Overrides make members differ. No move loses data by that, and none is blocked for nothing.
import assert from 'node:assert/strict';
import { eventually } from './support/eventually.js';
import { override, overriding } from './support/overrides.js';
import { grant } from './support/rights.js';
import { Stage } from './support/stage.js';
import * as W from './support/workloads.js';

const { CLAIM, DELETING, RETENTION, claim, deployment, evenly, mounts, statefulSet } = W;
const EVICT_DB = 'failover evict statefulset db --cluster member1 --timeout 90s';

/** They let a user move StatefulSets, and read neither Works nor overrides. */
const NARROW_RULES = [
  { apiGroups: ['work.karmada.io'], resources: ['resourcebindings'], verbs: ['*'] },
  { apiGroups: ['cluster.karmada.io'], resources: ['clusters'], verbs: ['list'] },
  { apiGroups: ['apps'], resources: ['statefulsets'], verbs: ['get'] },
];

const stage = await Stage.open();

const claimNamed = (name) => ({ ...claim(), metadata: { name } });

function mountedClaims(scenario) {
  for (const member of ['member1', 'member2']) {
    scenario(`owned-${member}`, `only ${member} mounts a claim`, async ({ site, user }) => {
      const web = deployment('web', 2);
      await site.create(overriding(web, { [member]: mounts(CLAIM) }));
      await site.createIn(member, claim());
      await site.start(web, evenly('member1', 'member2'), { member1: 1, member2: 1 });
      await site.giveOwner(member, claim(), web);

      const isKept = await site.remember(member);
      const evict = `failover evict deployment web --cluster ${member} --timeout 90s`;
      const { output } = await user.run(evict);
      await isKept();
      assert.match(output, /--delete-data/);

      await user.succeeds(`${evict} --delete-data`);
      await site.untilClaims(member, {});
    });
  }

  scenario('per-member', 'each member mounts its own claim', async ({ site, user }) => {
    const web = deployment('web', 1);
    await site.create(overriding(web, { member1: mounts('one'), member2: mounts('two') }));
    await site.createIn('member1', claimNamed('one'));
    await site.startOnPrimary(web);
    const evict = 'failover evict deployment web --cluster member1 --timeout 90s';
    await user.isRefused(evict, 'member2 lacks', '/two');

    await site.createIn('member2', claimNamed('two'));
    await user.succeeds(evict);
    await site.untilRuns('web', { member2: 1 });
  });
}

function retention(scenario) {
  scenario('refused', 'the member has refused the change to Retain', async ({ site, user }) => {
    const db = statefulSet('db', 1, DELETING);
    await site.startOnBackup(db);
    const size = '/spec/volumeClaimTemplates/0/spec/resources/requests/storage';
    await site.create(
      overriding(db, { member2: { [RETENTION]: { whenDeleted: 'Retain' }, [size]: '2Gi' } }),
    );
    await eventually(() => assert.ok(site.report('member2', 'db').appliedMessage));
    await user.isRefused('rebalance statefulset db', '--delete-data');
  });

  scenario('unread', 'the user may not see the override', async ({ site, user }) => {
    const db = statefulSet('db', 1);
    await site.create(overriding(db, { member2: { [RETENTION]: DELETING } }));
    await grant(site.lab, ['karmada'], { kind: 'User', name: 'unread' }, ...NARROW_RULES);
    await site.startOnBackup(db);
    await user.isRefused('rebalance statefulset db --as unread', '--delete-data');
  });

  scenario('preserved', 'a Held copy misses a change of policy', async ({ site, user }) => {
    await site.startOnPrimary(statefulSet('db', 1, DELETING));
    const isUntouched = await site.remember('member1', 'db');
    await user.succeeds(EVICT_DB);
    await site.editPolicy('db', { preserveResourcesOnDeletion: true });
    await user.succeeds(EVICT_DB, '--delete-data');
    await isUntouched();
  });
}

function brokenCopies(scenario) {
  scenario('failing', 'an override fails for the new cluster', async ({ site, user }) => {
    const web = deployment('web', 2);
    await site.create(override(web, 'member2', '/spec/template/spec/volumes/0/name', 'data'));
    await site.startOnPrimary(web);
    const evict = 'failover evict deployment web --cluster member1 --purge-mode Directly';
    await user.isRefused(evict, 'an override fails');
  });

  scenario('partly-ready', 'Directly would hold a copy that runs', async ({ site, user }) => {
    await site.limitPods('member1', 2);
    await site.propagate(statefulSet('db', 3, DELETING), W.preferring('member1', 'member2'));
    await eventually(() => assert.equal(site.report('member1', 'db').status.readyReplicas, 2));
    await user.isRefused(`${EVICT_DB} --purge-mode Directly`, 'both copies run');
  });

  scenario('never-made', 'the member has never accepted it', async ({ site, user }) => {
    const db = statefulSet('db', 1, DELETING);
    await site.create(overriding(db, { member1: { '/spec/podManagementPolicy': 'Unknown' } }));
    await site.propagate(db, W.preferring('member1', 'member2'));
    await eventually(() => assert.ok(site.report('member1', 'db').appliedMessage));
    await user.succeeds(`${EVICT_DB} --purge-mode Directly`);
    await site.untilRuns('db', { member2: 1 });
    assert.deepEqual(await user.phases('db'), { member1: 'Quarantined' });
  });
}

stage.together('members that differ', (scenario) => {
  for (const define of [mountedClaims, retention, brokenCopies]) define(scenario);
});
