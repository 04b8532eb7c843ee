import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { decide } from '../../../src/failover/controller/decide.ts';
import { totalReplicas } from '../../../src/karmada/api/targets.ts';
import { predict } from '../../../src/scheduler/predict.ts';
import { FailoverFleet, MEMBERS } from '../../support/failover-fleet.js';
import { keptOn } from '../../support/karmada.js';
import {
  armed,
  binding,
  BY_ROOM,
  DUPLICATED,
  EVENLY,
  PACKED,
  sharesOf,
} from '../../support/objects.js';

const FOREIGN = {
  fromCluster: 'elsewhere',
  producer: 'TaintManager',
  reason: 'Taint',
  suppressDeletion: true,
};
const placed = ({ spec }) => spec.clusters.map(({ name }) => name);
const toggle = (set, member) => set.delete(member) || set.add(member);

/** The guarantees that concern one of our writes. */
function checkWrite(sim, before, { summary }, observation, policy) {
  const tasksBefore = before.spec.gracefulEvictionTasks;
  for (const left of placed(before).filter((name) => !placed(sim.binding).includes(name))) {
    assert.ok(
      sim.tasks.some(({ fromCluster }) => fromCluster === left),
      '1: an eviction without a task',
    );
    const isNew = !tasksBefore.some(({ fromCluster }) => fromCluster === left);
    if (isNew) {
      sim.sharesBefore.set(left, sharesOf(before.spec.clusters));
      assert.equal(
        predict(sim.binding, observation.clusterState).failure,
        undefined,
        '4: evicted with nowhere to go',
      );
    }
    if (isNew && keptOn(sim.objects[2]).includes(left)) sim.claimsOwed.add(left);
    sim.barred.add(left);
  }
  for (const task of tasksBefore.filter((each) => each.producer !== FOREIGN.producer)) {
    const now = sim.tasks.find(({ fromCluster }) => fromCluster === task.fromCluster);
    if (!now) {
      assert.match(summary, /nowhere else/, '2: a quarantine was lifted without need');
      sim.barred.delete(task.fromCluster);
    }
    const startsPurge = task.purgeMode !== 'Directly' && now?.purgeMode === 'Directly';
    if (
      !startsPurge ||
      !sim.works.get(task.fromCluster) ||
      sim.works.get(task.fromCluster).isTerminating
    ) {
      continue;
    }
    assert.notEqual(policy, 'Never', '3: purged unasked');
    // The scheduler observes its own write only on a second pass, which need not be waited for.
    const { clusters, replicas, placement } = before.spec;
    const isPlaced = placement.replicaScheduling
      ? totalReplicas(clusters) === replicas
      : clusters.length > 0;
    assert.ok(isPlaced, '4: purged without a replacement');
    // The replacement is what was gained elsewhere, or else any other copy.
    const earlier = sim.sharesBefore.get(task.fromCluster);
    const gained = clusters.filter((each) => each.replicas > (earlier[each.name] ?? 0));
    const serves = ({ name }) =>
      before.status.aggregatedStatus.some(
        (item) => item.clusterName === name && item.health === 'Healthy',
      );
    const isHealthy = gained.length > 0 ? gained.every(serves) : clusters.some(serves);
    assert.ok(
      isHealthy || sim.now >= Date.parse(task.creationTimestamp) + 20_000,
      '3: purged too soon',
    );
  }
}

/** The guarantees that hold at every moment. */
function checkState(sim) {
  const [, settings, claim] = sim.objects;
  for (const member of sim.barred) {
    assert.ok(
      sim.tasks.some(({ fromCluster }) => fromCluster === member),
      '2: a task has gone',
    );
    const stillRuns =
      keptOn(sim.binding).includes(member) && sim.works.get(member)?.isTerminating === false;
    if (stillRuns && sim.claimsOwed.has(member)) {
      assert.ok(keptOn(settings).includes(member), '3: a running copy lost a dependency');
    }
  }
  for (const member of sim.claimsOwed) {
    if (placed(sim.binding).includes(member) && !sim.barred.has(member)) {
      sim.claimsOwed.delete(member);
    } else assert.ok(keptOn(claim).includes(member), '5: a claim was deleted');
  }
  assert.deepEqual(sim.tasks[0], FOREIGN, "6: another's task was changed");
  assert.equal(
    sim.binding.metadata.annotations.edits ?? '0',
    String(sim.edits),
    '6: a write was lost',
  );
}

function actorsOf(sim, policy, tamper) {
  let pending;
  const think = () => {
    pending = { clusterState: sim.clusterState, ...decide(sim.observe(), { mayEvictAt: 0 }) };
  };
  const act = () => {
    const before = sim.binding;
    const { write } = pending ?? {};
    if (write && sim.patch(write.target, tamper(write.changes))) {
      checkWrite(sim, before, write, pending, policy);
    }
    pending = undefined;
  };
  const reconcile = () => [think(), act()];
  const karmada = () => [
    sim.syncDependencies(),
    sim.syncWorks(),
    sim.finishDeletions(),
    sim.reportHealth(),
  ];
  return {
    reconcile,
    burst: () => [reconcile(), reconcile(), reconcile(), reconcile()],
    think,
    act,
    restart: () => (pending = undefined),
    karmada,
    works: () => sim.syncWorks(),
    beginScheduling: () => sim.beginScheduling(),
    finishScheduling: () => sim.finishScheduling(),
    schedule: () => [
      sim.beginScheduling(),
      sim.finishScheduling(),
      sim.beginScheduling(),
      sim.finishScheduling(),
    ],
    expireTasks: () => sim.expireTasks(),
    wait: (n) => (sim.now += [1000, 6000, 30_000][n]),
    breakMember: (n) => toggle(sim.broken, MEMBERS[n]),
    cutOff: (n) => toggle(sim.unreachable, MEMBERS[n]),
    taint: (n) => sim.taint(n),
    scale: (n) => sim.patch(sim.binding, { spec: { replicas: 3 + 2 * n } }),
    edit: () =>
      sim.patch(sim.binding, { metadata: { annotations: { edits: String((sim.edits += 1)) } } }),
  };
}

const COMMON = 'reconcile burst burst burst karmada karmada karmada schedule schedule wait wait';
const RARE =
  'think act restart works beginScheduling finishScheduling expireTasks breakMember cutOff taint scale edit';
const moves = fc.array(
  fc.tuple(fc.constantFrom(...`${COMMON} ${COMMON} ${RARE}`.split(' ')), fc.nat(2)),
  { minLength: 70, maxLength: 90 },
);
const scenarios = fc.record({
  placement: fc.constantFrom(EVENLY, BY_ROOM, PACKED, DUPLICATED),
  policy: fc.constantFrom('Gracefully', 'Directly', 'Never'),
  moves,
});

function simulate({ placement, policy, moves: script }, tamper = (changes) => changes) {
  const spec = {
    ...armed({ purgeMode: policy, gracePeriodSeconds: 20 }),
    replicas: placement === DUPLICATED ? 3 : 6,
    gracefulEvictionTasks: [FOREIGN],
  };
  const sim = new FailoverFleet(binding('web', { on: { a: 3, b: 3 }, placement, spec }));
  Object.assign(sim, {
    barred: new Set(),
    claimsOwed: new Set(),
    sharesBefore: new Map(),
    edits: 0,
  });
  sim.broken.add('a');
  const actors = actorsOf(sim, policy, tamper);
  for (const [name, choice] of script) {
    actors[name](choice);
    checkState(sim);
  }
  // However things stood, they come to rest away from every quarantined cluster.
  for (let round = 0; round < 3; round += 1) {
    ['schedule', 'burst', 'karmada'].forEach((name) => actors[name]());
  }
  checkState(sim);
  assert.deepEqual(
    placed(sim.binding).filter((name) => sim.barred.has(name)),
    [],
    '2: it went back',
  );
  return sim;
}

test('the guarantees hold, however the actors interleave', () => {
  const reached = { evicted: 0, purged: 0, twice: 0 };
  for (const scenario of fc.sample(scenarios, { seed: 4, numRuns: 1000 })) {
    const { barred, works } = simulate(scenario);
    reached.evicted += Number(barred.size > 0);
    reached.twice += Number(barred.size > 1);
    reached.purged += Number([...barred].some((member) => !works.has(member)));
  }
  assert.ok(
    reached.evicted > 500 && reached.purged > 250 && reached.twice > 10,
    JSON.stringify(reached),
  );
});

test('the simulation fails once the hold on tasks is taken out', () => {
  const unheld = (changes) => {
    const tasks = changes.spec?.gracefulEvictionTasks;
    const loosen = (task) =>
      task.producer === FOREIGN.producer ? task : { ...task, suppressDeletion: undefined };
    return tasks
      ? { ...changes, spec: { ...changes.spec, gracefulEvictionTasks: tasks.map(loosen) } }
      : changes;
  };
  const runAll = () =>
    fc.sample(scenarios, { seed: 4, numRuns: 50 }).forEach((each) => simulate(each, unheld));
  assert.throws(runAll, /2: a task has gone/);
});
