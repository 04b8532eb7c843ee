// `failover restore` undoes a drain: each workload gets its old placement back, without a dip.
import assert from 'node:assert/strict';
import { CLUSTERS } from '../../scripts/lab/manifests.ts';
import { eventually } from './support/eventually.js';
import { Stage } from './support/stage.js';
import * as S from './support/surges.js';
import * as W from './support/workloads.js';

const { REPLICAS, groupOf, untilClosed } = S;
const { CLAIM, claim, deployment, statefulSet } = W;
const DIRECTLY = W.failingOver(3600, { purgeMode: 'Directly' });
const restore = (what, member = 'member1') => `failover restore ${what} --cluster ${member}`;
const RESTORE_WEB = `${restore('deployment web')} --timeout 2m`;

const PARTIAL = {
  name: 'partial',
  placement: W.evenly(...S.MEMBERS),
  target: 'member3',
  evicted: S.LOPSIDED,
  after: S.EVEN,
};
const WHOLE = {
  name: 'whole',
  placement: W.preferring('member1', 'member2'),
  target: 'member1',
  evicted: { member2: REPLICAS },
  after: { member1: REPLICAS },
};

const stage = await Stage.open({ podStartMs: S.POD_START_MS });

const drain = (user, member = 'member1') =>
  user.succeeds(`failover evict --all --yes --cluster ${member} --timeout 2m`);

async function startEvicted({ site, user }, { placement, target, evicted, after }) {
  await site.start(deployment('web', REPLICAS), placement, after);
  await drain(user, target);
  await site.untilRuns('web', evicted);
}

/** Starts workloads of one replica on member1, and drains them to member2. */
async function startDrained({ site, user }, ...entries) {
  await Promise.all(entries.map(([workload, more]) => site.startOnPrimary(workload, more)));
  const claims = await site.claims('member1');
  await drain(user);
  for (const [{ metadata }] of entries) await site.untilRuns(metadata.name, { member2: 1 });
  return claims;
}

function moves(scenario, move) {
  const { name, target, evicted } = move;
  const line = restore('deployment web', target);

  for (const isKilled of [false, true]) {
    const title = `a ${name} restore does not dip${isKilled ? ', killed midway' : ''}`;
    scenario(`${name}-${isKilled ? 'killed' : 'restore'}`, title, async (actors) => {
      await startEvicted(actors, move);
      await S.moveWithoutDip(actors, `${line} --timeout 2m`, { ...move, isKilled });
      assert.deepEqual(actors.site.barred('web'), []);
      assert.equal(groupOf(actors.site, 'web'), move === WHOLE ? 'member1' : undefined);
    });
  }

  scenario(`${name}-timeout`, `a ${name} restore goes back on --timeout`, async (actors) => {
    const { site, user } = actors;
    await startEvicted(actors, move);
    const group = groupOf(site, 'web');
    const isUntouched = await site.remember('member2', 'web');
    const seen = site.follow('web');
    site.break(target, 'web');
    await user.fails(`${line} --timeout 15s`, target);
    await site.untilRuns('web', evicted);
    await untilClosed(site, 'web');
    await isUntouched();
    assert.deepEqual([seen.lowest, ...seen.startedOn], [REPLICAS, target]);
    assert.deepEqual(site.barred('web'), [target]);
    assert.equal(groupOf(site, 'web'), group);
  });
}

function placements(scenario) {
  scenario('aggregated', 'an Aggregated workload goes back', async (actors) => {
    const move = { ...WHOLE, placement: W.aggregated('member1', 'member2') };
    await startEvicted(actors, move);
    await S.moveWithoutDip(actors, RESTORE_WEB, move);
  });

  scenario('old-volume', 'workloads meet their old volumes', async (actors) => {
    const { site, user } = actors;
    await site.create(claim());
    const old = await startDrained(actors, [deployment('web', 1, CLAIM)], [statefulSet('db', 1)]);
    assert.deepEqual(Object.keys(old), [CLAIM, `${CLAIM}-db-0`]);
    const areKept = await site.remember('member2');
    await user.isRefused('failover restore --cluster member1', '--yes');
    await user.succeeds(`${restore('--yes')} --timeout 2m`, CLAIM);
    for (const name of ['web', 'db']) await site.untilRuns(name, { member1: 1 });
    await areKept();
    assert.deepEqual(await site.claims('member1'), old);
  });

  scenario('volume-timeout', 'going back keeps the old volume too', async (actors) => {
    const { site, user } = actors;
    await site.create(claim());
    const old = await startDrained(actors, [deployment('web', 1, CLAIM)]);
    const isUntouched = await site.remember('member2', 'web');
    site.break('member1', 'web');
    await user.fails(`${restore('deployment web')} --timeout 10s`, 'member1');
    await site.untilRuns('web', { member2: 1 });
    await isUntouched();
    assert.deepEqual(await site.claims('member1'), old);
  });

  scenario('still-runs', 'an eviction whose old copy runs is undone', async ({ site, user }) => {
    await site.startOnPrimary(deployment('web', 2));
    const isUntouched = await site.remember('member1', 'web');
    await user.succeeds('failover evict deployment web --cluster member1 --purge-mode Never');
    await site.untilRuns('web', { member1: 2, member2: 2 });
    await user.succeeds(RESTORE_WEB);
    await site.untilRuns('web', { member1: 2 });
    await isUntouched();
    assert.deepEqual([site.barred('web'), groupOf(site, 'web')], [[], 'member1']);
  });

  scenario('left-out', 'what cannot be surged, or has data, is left out', async (actors) => {
    const { site, user } = actors;
    const left = [[W.job('tally')], [deployment('solo', 1), DIRECTLY], [statefulSet('db', 1)]];
    await startDrained(actors, [deployment('web', 1)], ...left);
    const isUntouched = await site.remember('member2', 'tally', 'solo', 'db');
    await user.succeeds(`${restore('--yes --stateless-only')} --timeout 2m`, 'tally', 'solo', 'db');
    await site.untilRuns('web', { member1: 1 });
    await isUntouched();

    const seen = site.follow('solo');
    await user.succeeds(`${restore('deployment solo')} --timeout 2m`);
    await site.untilRuns('solo', { member1: 1 });
    assert.equal(seen.highest, 1, 'it ran twice');
  });
}

function controller(scenario) {
  const ARMED = W.failingOver(3600);

  scenario('after', '--restore-after returns only what has no data', async (actors) => {
    const { site, user } = actors;
    await site.create(claim());
    await startDrained(
      actors,
      [deployment('web', 1), ARMED],
      [deployment('files', 1, CLAIM), ARMED],
      [statefulSet('db', 1), ARMED],
      [deployment('solo', 1), DIRECTLY],
    );
    const left = ['files', 'db', 'solo'];
    const isUntouched = await site.remember('member2', ...left);
    const seen = site.follow('web');
    await user.startController('--restore-after 2s');
    await site.untilRuns('web', { member1: 1 });
    await untilClosed(site, 'web');
    await isUntouched();
    assert.deepEqual([seen.lowest, site.barred('web')], [1, []]);
    for (const name of left) assert.deepEqual(site.barred(name), ['member1']);
  });

  scenario('after-back', 'one that goes back renews the quarantine', async (actors) => {
    const { site, user } = actors;
    await startDrained(actors, [deployment('web', 1), ARMED]);
    const since = () => site.binding('web').spec.gracefulEvictionTasks[0].creationTimestamp;
    const first = since();
    const isUntouched = await site.remember('member2', 'web');
    const seen = site.follow('web');
    site.break('member1', 'web');
    await user.startController('--restore-after 10s --restore-timeout 10s');
    await site.untilPodsOn('member1', 'web');
    await eventually(() => {
      assert.deepEqual([site.barred('web'), site.placement('web')], [['member1'], { member2: 1 }]);
      assert.ok(since() > first, 'the quarantine is not renewed');
      assert.deepEqual(site.podUids('member1', 'web'), []);
    });
    await isUntouched();
    assert.equal(seen.lowest, 1);
  });
}

stage.together('failover restore', (scenario) => {
  controller(scenario);
  placements(scenario);
  for (const move of [PARTIAL, WHOLE]) moves(scenario, move);
});

// A cordon is felt in every namespace, so this runs alone.
stage.together('after a drain with --cordon', (scenario) => {
  scenario('cordon', 'the cordon is the obstacle, until --uncordon', async ({ site, user }) => {
    const taints = async () => (await site.lab.api().get(`${CLUSTERS}/member1`)).spec.taints ?? [];
    await Promise.all(['web', 'held'].map((name) => site.startOnPrimary(deployment(name, 1))));
    const isUntouched = await site.remember('member1', 'held');
    const evict = 'failover evict --cluster member1 --cordon deployment';
    await Promise.all([
      user.succeeds(`${evict} web`),
      user.succeeds(`${evict} held --purge-mode Never`),
    ]);
    await site.untilRuns('web', { member2: 1 });
    await site.untilRuns('held', { member1: 1, member2: 1 });

    const seen = site.follow('web');
    for (const what of ['deployment web', 'deployment held', '--yes']) {
      await user.isRefused(restore(what), '--uncordon');
    }
    await user.succeeds(restore('--uncordon --dry-run'));
    assert.equal((await taints()).length, 1);

    await user.succeeds(`${restore('--yes --uncordon')} --timeout 2m`);
    for (const name of ['web', 'held']) await site.untilRuns(name, { member1: 1 });
    await isUntouched();
    assert.deepEqual([seen.lowest, await taints()], [1, []]);
  });
});
