// The run in waves, against bindings in memory and a clock that the test moves.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Failure } from '../../src/base/errors.ts';
import { WaveRun } from '../../src/moves/wave-run.ts';
import { prepareMembers } from '../../src/scheduler/members.ts';
import { manualClock } from '../support/clock.js';
import { binding, cluster, healthy, targets } from '../support/objects.js';

const HEALTH_TIMEOUT = 60_000;
const SUMMARY_PERIOD = 12_000;

function moveOf(current, changes) {
  return {
    binding: current,
    before: targets({ a: 6 }),
    after: targets({ b: 6 }),
    moved: 6,
    uncertainties: [],
    risks: [],
    dependsOnRoom: false,
    ...changes,
  };
}

/**
 * Each workload moves its 6 replicas from a to b. `replanned` changes a workload's second plan.
 * `log` has what happened, with the second at which it did.
 */
async function runWaves(names, settings = {}) {
  const { limits, keepGoing = false, planned = {}, replanned = {} } = settings;
  const { failing = [], neverHealthy = [], summariesLag = false, earlier = [] } = settings;
  const clock = manualClock();
  const stored = new Map(
    [...names, ...earlier].map((name) => [name, binding(name, { on: { a: 6 } })]),
  );
  const nameOf = ({ spec }) => spec.resource.name;
  const log = [];
  const note = (text) => log.push(`${Math.floor(clock.monotonic() / 1000)}s ${text}`);
  let moved = 0;

  const action = {
    async readClusterState() {
      const shown = summariesLag ? 0 : moved;
      const holding = (name, pods) => {
        const resourceSummary = { allocatable: { pods: '1k' }, allocated: { pods: String(pods) } };
        return cluster(name, { status: { resourceSummary } });
      };
      return { members: prepareMembers([holding('a', 100 - shown), holding('b', shown)]) };
    },
    plan: async (candidates) =>
      candidates.map(({ binding: current }) =>
        moveOf(current, { ...planned[nameOf(current)], ...replanned[nameOf(current)] }),
      ),
    async carryOut(move) {
      const name = nameOf(move.binding);
      if (failing.includes(name)) throw new Failure('it was refused');
      const status = healthy({ b: 6 }, neverHealthy.includes(name) ? 'Unhealthy' : 'Healthy');
      stored.set(name, binding(name, { on: { b: 6 }, status }));
      moved += 6;
      return stored.get(name);
    },
  };
  const client = {
    clock,
    read: async (_type, key) => stored.get(key.name.replace('-deployment', '')),
  };
  const confirmed = names.map((name) => moveOf(stored.get(name), planned[name]));
  const running = new WaveRun(confirmed, action, {
    limits: { batch: 1, maxMoves: Infinity, isolatesByRoom: true, ...limits },
    keepGoing,
    poll: { client, timeout: HEALTH_TIMEOUT, signal: new AbortController().signal },
    earlier: earlier.map((name) => stored.get(name)),
    onWave: (size) => note(`wave of ${size}`),
    onWait() {},
    onNote() {},
    onOutcome: ({ move, result }) => note(`${nameOf(move.binding)} ${result}`),
    onFailure: () => note('not healthy'),
  }).run();
  await clock.advance(names.length * (HEALTH_TIMEOUT + SUMMARY_PERIOD));
  return { isComplete: await running, log };
}

const waveSizes = ({ log }) =>
  log.flatMap((entry) => /wave of (\d+)/.exec(entry)?.[1] ?? []).join();

for (const [rule, settings, sizes] of [
  ['a wave holds --batch workloads', { limits: { batch: 2 } }, '2,1'],
  ['and --max-moves replicas', { limits: { batch: 3, maxMoves: 12 } }, '2,1'],
  ['a workload that moves more goes alone', { limits: { batch: 3, maxMoves: 1 } }, '1,1,1'],
  [
    'what an earlier run left open goes first, and apart',
    { limits: { batch: 3 }, planned: { z: { isResumed: true } } },
    '1,2',
  ],
  [
    'one that is placed by free room goes alone, after the others',
    { limits: { batch: 3 }, planned: { x: { dependsOnRoom: true } } },
    '2,1',
  ],
]) {
  test(rule, async () => {
    assert.equal(waveSizes(await runWaves(['x', 'y', 'z'], settings)), sizes);
  });
}

for (const [rule, settings, isComplete, log] of [
  [
    'the next wave starts once the last is healthy and shows in the summaries',
    {},
    true,
    ['0s wave of 1', '0s x done', '0s wave of 1', '0s y done'],
  ],
  [
    'summaries that never show a wave are waited for one period',
    { summariesLag: true },
    true,
    ['0s wave of 1', '0s x done', '12s wave of 1', '12s y done'],
  ],
  [
    'a wave that does not become healthy stops the run',
    { neverHealthy: ['x'] },
    false,
    ['0s wave of 1', '0s x done', '60s not healthy', '60s y not started'],
  ],
  [
    'unless --keep-going is given',
    { neverHealthy: ['x'], keepGoing: true },
    true,
    ['0s wave of 1', '0s x done', '60s not healthy', '60s wave of 1', '60s y done'],
  ],
  [
    'a failed move stops the run',
    { failing: ['x'] },
    false,
    ['0s wave of 1', '0s x failed', '0s y not started'],
  ],
  [
    'what an interrupted run moved must be healthy first',
    { earlier: ['w'] },
    false,
    ['60s not healthy', '60s x not started', '60s y not started'],
  ],
  [
    'a move that has nothing left to do is skipped',
    { replanned: { x: { skipped: { kind: 'NothingToDo', message: 'it has moved' } } } },
    true,
    ['0s x skipped', '0s wave of 1', '0s y done'],
  ],
]) {
  test(rule, async () => {
    assert.deepEqual(await runWaves(['x', 'y'], settings), { isComplete, log });
  });
}

const DIP = { key: 'dip', message: 'from 6 to 3' };

for (const [change, planned, replanned, result] of [
  ['is now refused', {}, { refusal: new Failure('no') }, 'left out'],
  ['is now unschedulable', {}, { unschedulable: 'no room' }, 'left out'],
  ['has a new risk', {}, { risks: [DIP] }, 'left out'],
  ['is no longer exact', {}, { uncertainties: ['a tie'] }, 'left out'],
  ['moves more replicas', {}, { moved: 7 }, 'left out'],
  ['moves fewer replicas', {}, { moved: 5 }, 'done'],
  [
    'has the same risk in other figures',
    { risks: [DIP] },
    { risks: [{ ...DIP, message: '' }] },
    'done',
  ],
]) {
  test(`a move that ${change} when its turn comes is ${result}, and the run goes on`, async () => {
    const { log } = await runWaves(['x', 'y'], {
      planned: { x: planned },
      replanned: { x: replanned },
    });
    assert.deepEqual(
      log.filter((entry) => !entry.includes('wave')),
      [`0s x ${result}`, '0s y done'],
    );
  });
}
