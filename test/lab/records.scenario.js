// What the plugin stores stays right when clocks differ, owners vanish, or an older release wrote it.
import assert from 'node:assert/strict';
import { CLUSTERS } from '../../scripts/lab/manifests.ts';
import { eventually } from './support/eventually.js';
import * as old from './support/old-forms.js';
import { Stage } from './support/stage.js';
import * as W from './support/workloads.js';

const { CLAIM, CONFIG, claim, configMap, deployment } = W;
const EVICT = 'failover evict deployment web --cluster member1';
const RELEASE = 'failover release --all --yes';

const stage = await Stage.open();

async function startWithDependencies(site, placement = W.preferring('member1', 'member2')) {
  const [home] = placement.clusterAffinities;
  await site.create(claim(), configMap());
  await site.start(deployment('web', 2, CLAIM, CONFIG), placement, { [home.affinityName]: 2 });
  return site.claims(home.affinityName);
}

const untilNone = (site, member, plural) =>
  eventually(async () => assert.deepEqual(await site.uids(member, plural), {}));

/** The dependencies whose binding has a pin, by its annotation or by its own `requiredBy` entry. */
function pinned(site) {
  const hasPin = ({ metadata, spec }) =>
    Object.keys(metadata.annotations ?? {}).some((key) => key.startsWith('pin.')) ||
    spec.requiredBy?.some(({ name }) => name === metadata.name);
  const bindings = site.bindings().filter(hasPin);
  return bindings.map(({ spec }) => spec.resource.name).sort();
}

function clocks(scenario) {
  for (const [name, operator, controller] of [
    ['behind', (minutes) => ({ clock: `-${minutes}m` }), () => ({})],
    ['ahead', () => ({}), (minutes) => ({ clock: `+${minutes}m` })],
  ]) {
    const who = name === 'behind' ? 'the operator' : 'the controller';

    scenario(`pins-${name}`, `${who} is 6 minutes ${name}: claims stay`, async ({ site, user }) => {
      const claims = await startWithDependencies(site);
      await user.startController('', controller(6));
      await user.exits(0, `${EVICT} --timeout 60s`, [], operator(6));
      await site.untilRuns('web', { member2: 2 });
      await site.flush();
      assert.deepEqual(await site.claims('member1'), claims);
    });

    scenario(`grace-${name}`, `${who} is 11 minutes ${name}: grace lasts`, async (actors) => {
      const { site, user } = actors;
      await site.startOnPrimary(deployment('web', 2));
      // With no ready pod on either side, only the grace period keeps the old copy.
      site.break('member2', 'web');
      await site.fail('member1', 'web');
      const isUntouched = await site.remember('member1', 'web');
      await user.startController('', controller(11));
      await user.exits(1, `${EVICT} --grace-period 600s --timeout 15s`, [], operator(11));
      await site.untilPodsOn('member2', 'web');
      await isUntouched();
      assert.deepEqual(await user.phases('web'), { member1: 'WaitingForHealth' });
    });
  }
}

function orphans(scenario) {
  scenario('deleted', 'the pins of a deleted workload are seen and removed', async (actors) => {
    const { site, user } = actors;
    const claims = await startWithDependencies(site);
    await user.succeeds(`${EVICT} --purge-mode Never`);
    await site.lab.api().delete(site.pathOf(deployment('web')));
    await eventually(() => assert.throws(() => site.binding('web')));
    assert.deepEqual(pinned(site), [CONFIG, CLAIM]);
    await user.succeeds('failover status', CLAIM, 'member1');

    await user.succeeds(RELEASE);
    await untilNone(site, 'member1', 'configmaps');
    await site.flush();
    assert.deepEqual(await site.claims('member1'), claims);
    await user.succeeds('failover status', CLAIM, '--delete-data');

    await user.succeeds(`failover release pvc ${CLAIM} --delete-data`);
    await untilNone(site, 'member1', 'persistentvolumeclaims');
    await eventually(() => assert.deepEqual(pinned(site), []));
  });
}

function oldForms(scenario) {
  /** Leaves `web` running on both members, in mid-eviction. */
  async function beginEviction(site) {
    const claims = await startWithDependencies(site);
    const isUntouched = await site.remember('member1', 'web');
    for (const dependency of [CLAIM, CONFIG]) await old.pin(site, dependency, 'web');
    const eviction = await old.evict(site, 'web');
    await site.untilRuns('web', { member1: 2, member2: 2 });
    return { ...eviction, claims, isUntouched };
  }

  async function assertFinished({ site, user }, claims) {
    await site.untilRuns('web', { member2: 2 });
    await untilNone(site, 'member1', 'configmaps');
    assert.deepEqual(await user.phases('web'), { member1: 'Quarantined' });
    await site.flush();
    assert.deepEqual(await site.claims('member1'), claims);
  }

  scenario('old-evict', 'evict finishes an old eviction', async (actors) => {
    const { claims } = await beginEviction(actors.site);
    await actors.user.succeeds(`${EVICT} --timeout 60s`);
    await assertFinished(actors, claims);

    await actors.user.succeeds(`${EVICT} --delete-data`);
    await untilNone(actors.site, 'member1', 'persistentvolumeclaims');
  });

  scenario('old-purge', 'the controller finishes an old purge', async (actors) => {
    const { claims, purge } = await beginEviction(actors.site);
    await purge();
    await actors.user.startController();
    await assertFinished(actors, claims);
  });

  scenario('old-undo', 'undo puts back an old eviction', async ({ site, user }) => {
    const { isUntouched } = await beginEviction(site);
    await user.succeeds('failover undo deployment web');
    await site.untilRuns('web', { member1: 2 });
    await isUntouched();
  });

  scenario('old-restore', 'restore ends an old quarantine', async ({ site, user }) => {
    const { claims, quarantine } = await beginEviction(site);
    await quarantine();
    await site.untilRuns('web', { member2: 2 });
    const seen = site.follow('web');
    await user.succeeds('failover restore deployment web --cluster member1 --timeout 90s');
    await site.untilRuns('web', { member1: 2 });
    assert.deepEqual([seen.lowest, site.barred('web')], [2, []]);
    assert.deepEqual(await site.claims('member1'), claims);
    assert.equal(site.binding('web').status.schedulerObservingAffinityName, 'member1');
  });

  scenario('old-pins', 'evict goes on from pins that have no task yet', async (actors) => {
    const claims = await startWithDependencies(actors.site);
    await old.pin(actors.site, CLAIM, 'web');
    await actors.user.succeeds(`${EVICT} --timeout 60s`);
    await assertFinished(actors, claims);
  });

  scenario('old-run', 'a rebalance carries on, and moves nothing twice', async ({ site, user }) => {
    await Promise.all(['a', 'b'].map((name) => site.startOnBackup(deployment(name, 1))));
    await old.markAsMoved(site, 'a');
    const isUntouched = await site.remember('member2', 'a');
    await user.succeeds('rebalance --all --yes');
    await site.untilRuns('b', { member1: 1 });
    await isUntouched();
    const marks = site
      .bindings()
      .flatMap(({ metadata }) => metadata.annotations[old.RUN_MARK] ?? []);
    assert.deepEqual(marks, []);
  });
}

stage.together('stored state', (scenario) => {
  for (const define of [clocks, orphans, oldForms]) define(scenario);
});

async function unjoin() {
  const api = stage.lab.api();
  await api.delete(`${CLUSTERS}/member3`);
  await eventually(() => assert.rejects(api.get(`${CLUSTERS}/member3`), { status: 404 }));
}

stage.during('once the old cluster is unjoined', unjoin, (scenario) => {
  scenario(
    'unjoined',
    'release --all removes its pins',
    async ({ site, user }) => {
      await startWithDependencies(site, W.preferring('member3', 'member2'));
      await user.succeeds('failover evict deployment web --cluster member3 --purge-mode Never');
      await site.untilRuns('web', { member2: 2, member3: 2 });
      assert.deepEqual(pinned(site), [CONFIG, CLAIM]);
    },
    async ({ site, user }) => {
      const pods = site.podUids('member2', 'web');
      await user.succeeds(RELEASE);
      await eventually(() => assert.deepEqual([pinned(site), site.barred('web')], [[], []]));
      assert.deepEqual((await user.status('web')).keptClaims, []);
      assert.deepEqual(site.podUids('member2', 'web'), pods);
    },
  );
});
