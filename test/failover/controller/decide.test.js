import assert from 'node:assert/strict';
import { test } from 'node:test';
import { decide } from '../../../src/failover/controller/decide.ts';
import { FailoverFleet } from '../../support/failover-fleet.js';
import { armed, binding, EVENLY } from '../../support/objects.js';

const only = (...clusterNames) => ({ ...EVENLY, clusterAffinity: { clusterNames } });

/** Runs every actor for some seconds, and gives what the controller said. */
function live(sim, seconds, options = {}) {
  const said = [];
  for (let tick = 0; tick < seconds * 4; tick += 1) {
    const { write, warning } = decide(
      { ...sim.observe(), clusterState: sim.clusterState },
      { mayEvictAt: 0, ...options },
    );
    if (write) sim.patch(write.target, write.changes);
    said.push(write?.event?.reason, warning?.message);
    for (const actor of [
      'beginScheduling',
      'finishScheduling',
      'syncDependencies',
      'syncWorks',
      'finishDeletions',
    ]) {
      sim[actor]();
    }
    if (!sim.isSilent) sim.reportHealth();
    sim.now += 250;
  }
  return [...new Set(said)].filter(Boolean).join('\n');
}

function failing(options, application, ...broken) {
  const sim = new FailoverFleet(
    binding('web', { on: { a: 6 }, ...options, spec: { ...armed(application), ...options.spec } }),
  );
  sim.broken = new Set(broken.length > 0 ? broken : ['a']);
  return sim;
}

const where = ({ binding: { spec } }) => spec.clusters.map(({ name }) => name).join();

test('Unknown health pauses a timer without resetting it', () => {
  const sim = failing({}, { decisionConditions: { tolerationSeconds: 10 } });
  live(sim, 7);
  sim.isSilent = true;
  sim.patch(sim.binding, {
    status: { aggregatedStatus: [{ clusterName: 'a', health: 'Unknown' }] },
  });
  live(sim, 60);
  sim.isSilent = false;
  live(sim, 2);
  assert.equal(where(sim), 'a');
  live(sim, 4);
  assert.equal(where(sim), 'b,c');
});

for (const [name, sim, options, reason] of [
  [
    'unhealthy everywhere',
    failing({ on: { a: 3, b: 3 } }, {}, 'a', 'b'),
    {},
    /all of its clusters/,
  ],
  [
    'paused',
    failing({ metadata: { annotations: { 'kubectl-karmada.io/pause-failover': 'true' } } }),
    {},
    /pause-failover/,
  ],
  ['suspended', failing({ spec: { suspension: { scheduling: true } } }), {}, /suspended/],
  ['without another cluster', failing({ placement: only('a') }), {}, /would then fail/],
  ['over the rate limit', failing({}), { mayEvictAt: Infinity }, /--max-evictions/],
  [
    'preserved and Directly',
    failing({ spec: { preserveResourcesOnDeletion: true } }, { purgeMode: 'Immediately' }),
    {},
    /preserveResources/,
  ],
  ['a volume claim', failing({ apiVersion: 'v1', kind: 'PersistentVolumeClaim' }), {}, /^$/],
]) {
  test(`what is ${name} is not evicted`, () => {
    assert.match(live(sim, 5, options), reason);
    assert.deepEqual(sim.tasks, []);
  });
}

test('a replacement that never became healthy is not chased', () => {
  const groups = ['a', 'b', 'c'].map((name) => ({ affinityName: name, clusterNames: [name] }));
  const sim = failing({ placement: { ...EVENLY, clusterAffinities: groups } }, {}, 'a', 'b');
  assert.match(live(sim, 10), /never became healthy/);
  assert.equal(sim.tasks.length, 1);
});

test('a quarantine is lifted rather than cause an outage, with a trigger for an earlier group', () => {
  const groups = ['a', 'b'].map((name) => ({ affinityName: name, clusterNames: [name] }));
  const sim = failing({ placement: { ...EVENLY, clusterAffinities: groups } });
  live(sim, 6);
  assert.equal(where(sim), 'b');
  sim.patch(sim.binding, { status: { schedulerObservingAffinityName: 'b' } });
  sim.broken = new Set(['b']);
  assert.match(live(sim, 6), /QuarantineLifted/);
  assert.deepEqual([where(sim), sim.tasks.map(({ fromCluster }) => fromCluster)], ['a', ['b']]);
  assert.ok(sim.binding.spec.rescheduleTriggeredAt);
});

test('--release-after ends a quarantine by age', () => {
  const sim = failing({});
  live(sim, 25, { releaseAfter: 30_000 });
  assert.equal(sim.tasks.length, 1);
  live(sim, 10, { releaseAfter: 30_000 });
  assert.deepEqual(sim.tasks, []);
});

test('an unreachable member freezes only an eviction that asked for Directly', () => {
  for (const [purgeMode, hasReplacement] of [
    ['Gracefully', true],
    ['Directly', false],
  ]) {
    const sim = failing({}, { purgeMode });
    sim.unreachable.add('a');
    live(sim, 12);
    assert.deepEqual([sim.tasks[0].purgeMode, sim.works.has('b')], [purgeMode, hasReplacement]);
    sim.unreachable.clear();
    live(sim, 2);
    assert.deepEqual([sim.tasks[0].purgeMode, sim.works.has('b')], ['Directly', true]);
  }
});

test('state is preserved until the replacement is healthy, with a warning if it did not arrive', () => {
  const statePreservation = {
    rules: [{ aliasLabelName: 'ready', jsonPath: '{ .readyReplicas }' }],
  };
  const sim = failing(
    { placement: only('a', 'b') },
    { purgeMode: 'Directly', statePreservation },
    'a',
    'b',
  );
  assert.match(live(sim, 5), /StateNotInjected/);
  assert.deepEqual(
    [sim.tasks[0].preservedLabelState, sim.tasks[0].clustersBeforeFailover],
    [{ ready: '0' }, ['a']],
  );
  sim.broken.clear();
  live(sim, 2);
  assert.equal(sim.tasks[0].preservedLabelState, undefined);
});

test('a workload whose state cannot be read stays where it is', () => {
  const statePreservation = { rules: [{ aliasLabelName: 'job', jsonPath: '{.job.id}' }] };
  const sim = failing({}, { purgeMode: 'Directly', statePreservation });
  assert.match(live(sim, 5), /StateUnreadable: .* there is no "job"/);
  assert.deepEqual([where(sim), sim.tasks], ['a', []]);
});

test('the grace period counts, though no task carries it', () => {
  const sim = failing({ placement: only('a', 'b') }, { gracePeriodSeconds: 20 }, 'a', 'b');
  live(sim, 15);
  assert.deepEqual([where(sim), sim.works.has('a')], ['b', true]);
  assert.equal(sim.tasks[0].gracePeriodSeconds, undefined);
  live(sim, 10);
  assert.deepEqual([sim.works.has('a'), sim.tasks[0].gracePeriodSeconds], [false, undefined]);
});

for (const purgeMode of ['Gracefully', 'Never']) {
  test(`a resting ${purgeMode} task that has a grace period gives it up to the record`, () => {
    const sim = failing({}, { purgeMode });
    live(sim, 10);
    const [task] = sim.tasks;
    const gracefulEvictionTasks = [{ ...task, gracePeriodSeconds: 30 }];
    sim.patch(sim.binding, { spec: { gracefulEvictionTasks } });
    live(sim, 2);
    const record = JSON.parse(sim.binding.metadata.annotations['eviction.kubectl-karmada.io/a']);
    assert.deepEqual([sim.tasks, record.gracePeriodSeconds], [[task], 30]);
  });
}

test('so does one whose replacement does not serve', () => {
  const sim = failing({ placement: only('a', 'b') }, {}, 'a', 'b');
  live(sim, 15);
  const [task] = sim.tasks;
  const gracefulEvictionTasks = [{ ...task, gracePeriodSeconds: 300 }];
  sim.patch(sim.binding, { spec: { gracefulEvictionTasks } });
  live(sim, 2);
  assert.deepEqual([sim.tasks, sim.works.has('a')], [[task], true]);
});
