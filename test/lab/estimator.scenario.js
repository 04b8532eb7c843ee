// With real scheduler estimators, `--estimator` predicts what the summaries alone cannot.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { findPrograms } from '../../scripts/lab/programs.ts';
import { obstacleToEstimators } from '../../scripts/lab/up.ts';
import { exactOf, mistakes, predictions, reschedule, startBatch } from './support/batch.js';
import { eventually } from './support/eventually.js';
import { PROMPT_SUMMARIES, withSpareNodes } from './support/nodes.js';
import { rbacOf } from './support/plugin.js';
import { grant, READ_NODES } from './support/rights.js';
import { Stage } from './support/stage.js';
import { makeNodesUneven, PODS, SENSITIVE, SSD } from './support/uneven-nodes.js';
import * as W from './support/workloads.js';

const BY_ROOM = { replicaScheduling: W.DYNAMIC };

const startOne = (site, pod, placement = BY_ROOM) =>
  startBatch(site, [{ workload: W.deploymentOf('web', 6, pod), placement }]);

function batch(scenario) {
  scenario('batch', 'predictions come true, from a snapshot too', async ({ site, user, note }) => {
    await withSpareNodes(site.lab, SSD, () => startBatch(site, SENSITIVE));
    const file = path.join(site.lab.directory, 'cache', 'fleet.json');
    await user.succeeds(`snapshot ${file} --estimator`);
    const predicted = await predictions(user, '--estimator');
    const offline = await predictions(user, `--snapshot ${file}`);
    const bySummaries = await predictions(user);
    const outcomes = await reschedule(site, Object.keys(predicted));

    const wrong = mistakes(bySummaries, outcomes).length;
    const failed = Object.values(outcomes).filter(({ fails }) => fails).length;
    note(
      `of ${SENSITIVE.length}, the scheduler failed on ${failed}; without the flag ${wrong} are wrong`,
    );
    for (const each of [predicted, offline]) {
      assert.deepEqual(mistakes(each, outcomes), []);
      assert.equal(exactOf(each).length, SENSITIVE.length);
    }
    assert.ok(wrong > 0, 'the estimators changed nothing');
  });
}

function explanations(scenario) {
  scenario('why', "why names each cluster's limit", async ({ site, user }) => {
    await startBatch(
      site,
      ['wide', 'selecting'].map((name) => ({
        workload: W.deploymentOf(name, 2, PODS[name]),
        placement: BY_ROOM,
      })),
    );
    const why = async (name) => (await user.succeeds(`why deployment ${name} --estimator`)).stdout;
    assert.match(await why('wide'), /member2 .*\b0\b.*cpu.*\b18\b/);
    const selecting = await why('selecting');
    assert.match(selecting, /member2 .*\b0\b.*disk=ssd/);
    assert.match(selecting, /member3 .*\b0\b.*dedicated=batch/);
  });

  scenario(
    'forbidden',
    'a member that may not be read leaves it inexact',
    async ({ site, user }) => {
      const visitor = { kind: 'User', name: 'visitor' };
      const readAll = { apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list'] };
      await grant(site.lab, ['karmada', 'member1', 'member2'], visitor, readAll);
      await startOne(site, PODS.narrow);
      const { web } = await predictions(user, '--estimator --as visitor');
      assert.equal(web.exact, false);
      assert.match(web.warnings.join('\n'), /member3.*nodes/);

      await grant(site.lab, ['member3'], visitor, READ_NODES);
      assert.equal((await predictions(user, '--estimator --as visitor')).web.exact, true);
    },
  );
}

/** Two replicas on member1, whose only way out is member2. */
async function startFailing(site, name, pod) {
  const placement = { ...W.preferring('member1', 'member2'), ...BY_ROOM };
  await site.start(W.deploymentOf(name, 2, pod), placement, { member1: 2 }, W.failingOver(1));
  await site.fail('member1', name);
}

function failovers(scenario) {
  scenario('stays', 'failover run --estimator evicts only what fits', async ({ site, user }) => {
    await site.lab.api().create(...rbacOf('failover-proxy'));
    for (const member of site.lab.members) {
      await site.lab.api(member).create(...rbacOf('failover-member'));
    }
    await Promise.all(['wide', 'narrow'].map((name) => startFailing(site, name, PODS[name])));
    const isUntouched = await site.remember('member1', 'wide');
    await user.startController('--estimator');
    await site.untilRuns('narrow', { member2: 2 });
    await eventually(async () => {
      const events = await site.lab.api().list(`/api/v1/namespaces/${site.namespace}/events`);
      assert.ok(
        events.some((e) => e.reason === 'NotEvicted' && e.involvedObject.name.startsWith('wide')),
      );
    });
    await isUntouched();
    assert.deepEqual([site.placement('wide'), site.barred('wide')], [{ member1: 2 }, []]);
  });

  scenario('control', 'control: without the flag it evicts to nowhere', async ({ site, user }) => {
    await startFailing(site, 'wide', PODS.wide);
    const seen = site.follow('wide');
    await user.startController();
    const isStranded = ({ spec, status }) =>
      !spec.clusters?.length &&
      status.conditions.some((c) => c.type === 'Scheduled' && c.status === 'False');
    await eventually(() => assert.ok(seen.bindings.some(isStranded)));
  });
}

function deadMember(scenario) {
  scenario(
    'down',
    'it is inexact only where that member counts',
    async ({ site }) => {
      const elsewhere = { ...BY_ROOM, clusterAffinity: { exclude: ['member3'] } };
      await startOne(site, PODS.narrow);
      await startBatch(site, [
        { workload: W.deploymentOf('other', 6, PODS.narrow), placement: elsewhere },
      ]);
    },
    async ({ user }) => {
      const { web, other } = await predictions(user, '--estimator');
      assert.deepEqual([web.exact, other.exact], [false, true]);
      assert.match(web.warnings.join('\n'), /member3/);
    },
  );
}

const obstacle = obstacleToEstimators(findPrograms(process.env));
if (obstacle) {
  test('scheduler estimators', { skip: obstacle });
} else {
  const stage = await Stage.open({
    hasEstimators: true,
    // A member that is down must stay a candidate, however long the scenario takes.
    controllerManagerFlags: { ...PROMPT_SUMMARIES, 'cluster-failure-threshold': '1h' },
  });
  await makeNodesUneven(stage.lab);
  stage.together('varied bindings', batch);
  stage.together('explanations', explanations);
  stage.together('failover', failovers);
  stage.during('with a member down', () => stage.lab.stop('member3'), deadMember);
}
