// `--check-nodes`: replicas do not go where they would stay Pending.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { itemsOf, onFleet } from '../../support/fleet.js';
import { needing, nodes } from '../../support/nodes.js';
import { BY_ROOM, deployment, weighted } from '../../support/objects.js';
import { override, patch } from '../../support/plans.js';
import { somewhereIn } from '../../support/releases.js';
import {
  among,
  DEAD,
  DIRECTLY,
  evicted,
  member,
  members,
  previewOf,
  PURGED,
  running,
} from '../../support/situations.js';

const FOUR_CORES = needing({ cpu: '4' });
const web = (options) =>
  running('web', {
    placement: among(['a', 'b']),
    ...options,
    spec: { ...FOUR_CORES, ...options?.spec },
  });
const ROOMY = nodes('a', [64]);
const SMALL = nodes('b', [3, 3]);
const ROOM_FOR_TWO = nodes('b', [9]);
const REBALANCE = 'rebalance deploy/web --check-nodes';
const EVICT = 'failover evict deploy/web --cluster a --check-nodes';

test('a rebalance to where no node fits is refused, unless forced or not checked', async () => {
  const fleet = [web(), ...ROOMY, ...SMALL];
  const { reason, said } = await previewOf(REBALANCE, fleet);
  assert.equal(reason, 'NoNodeFits');
  assert.match(said, /3 replicas would stay Pending on b: 6 cores are free, but no node has 4/);
  assert.equal((await previewOf(`${REBALANCE} --force`, fleet)).reason, undefined);
  assert.doesNotMatch((await previewOf('rebalance deploy/web', fleet)).said, /Pending/);
});

test('what a cluster gains must all fit, and what it holds is not counted again', async () => {
  const { reason, said } = await previewOf(REBALANCE, [web(), ...ROOMY, ...ROOM_FOR_TWO]);
  assert.equal(reason, 'NoNodeFits');
  assert.match(said, /1 replica would stay Pending on b: its nodes have room for 2 of 3/);
  const nearly = web({ on: { a: 5, b: 1 } });
  assert.equal((await previewOf(REBALANCE, [nearly, ...ROOMY, ...ROOM_FOR_TWO])).reason, undefined);
});

test('with estimators alone, static weights get a warning and no refusal', async () => {
  const fleet = [web(), ...ROOMY, ...SMALL];
  const { reason, said } = await previewOf('rebalance deploy/web --estimator', fleet);
  assert.equal(reason, undefined);
  assert.match(said, /would stay Pending on b/);
});

test('an eviction is refused, but in an incident some replicas are better than none', async () => {
  const down = member('a', DEAD);
  assert.equal((await previewOf(EVICT, [web(), ...ROOM_FOR_TWO])).reason, 'NoNodeFits');
  assert.equal((await previewOf(EVICT, [down, web(), ...SMALL])).reason, 'NoNodeFits');
  const { reason, said } = await previewOf(EVICT, [down, web(), ...ROOM_FOR_TWO]);
  assert.equal(reason, undefined);
  assert.match(said, /4 replicas would stay Pending on b/);
});

test('nodes that are not known stop only a move that cannot wait to find out', async () => {
  const outcomes = await Promise.all([
    previewOf(REBALANCE, [web()]),
    previewOf(EVICT, [web({ spec: DIRECTLY })]),
    previewOf(`${REBALANCE} --surge`, [web()]),
    previewOf(EVICT, [web()]),
  ]);
  assert.deepEqual(
    outcomes.map(({ reason }) => reason),
    ['NoNodeFits', 'NoNodeFits', undefined, undefined],
  );
  for (const { said } of outcomes) assert.match(said, /the nodes of b are not known/);
});

test('with estimators, a serving copy is not purged first while the room elsewhere is unknown', async () => {
  const line = 'failover evict deploy/web --cluster a --estimator';
  const placement = among(['a', 'b'], BY_ROOM);
  assert.equal((await previewOf(line, [web({ placement, spec: DIRECTLY })])).reason, 'NoNodeFits');
  assert.equal((await previewOf(line, [web({ placement })])).reason, undefined);
});

test("every cluster in v1.15's draw is checked, whichever the preview shows", async () => {
  const lone = web({ on: { c: 1 }, placement: among(['a', 'b']) });
  const fleet = [lone, ...ROOMY, ...SMALL];
  const { after, reason, said } = await previewOf(`${REBALANCE} --karmada-version v1.15`, fleet);
  assert.deepEqual([after, reason], [[{ name: 'a', replicas: 1 }], 'NoNodeFits']);
  assert.match(
    said,
    /the prediction is not exact, and in another outcome 1 replica would stay Pending on b/,
  );
  const line = 'failover simulate --cluster c --check-nodes --karmada-version v1.15';
  assert.equal((await previewOf(line, fleet)).stranded, true);
});

test("so is each release's answer, where the release is in doubt", async () => {
  const three = web({ on: { c: 3 }, placement: weighted({ a: 3, b: 1 }) });
  const fleet = [three, member('b', DEAD), somewhereIn(15, 16)];
  const { after, reason } = await previewOf('rebalance deploy/web', fleet);
  assert.deepEqual([after, reason], [[{ name: 'a', replicas: 3 }], 'ClusterNotReady']);
});

test('pods are checked as overrides leave them', async () => {
  const selecting = (pool) =>
    override(
      'pool',
      [deployment('web')],
      patch('add', '/spec/template/spec/nodeSelector', { pool }),
      {
        clusterNames: ['b'],
      },
    );
  const fleet = [
    web(),
    deployment('web'),
    ...ROOMY,
    ...nodes('b', [64], { labels: { pool: 'cpu' } }),
  ];
  const inDefault = (each) => ({ ...each, metadata: { ...each.metadata, namespace: 'default' } });
  const { said } = await previewOf(REBALANCE, [...fleet, inDefault(selecting('gpu'))]);
  assert.match(said, /Pending on b: no node matches pool=gpu/);
  assert.equal(
    (await previewOf(REBALANCE, [...fleet, inDefault(selecting('cpu'))])).reason,
    undefined,
  );
});

test('a restore is refused', async () => {
  const away = evicted(web(), 'b', { ...PURGED, before: { a: 3, b: 3 } });
  const line = 'failover restore deploy/web --cluster b --check-nodes';
  assert.equal((await previewOf(line, [away, ...ROOMY, ...SMALL])).reason, 'NoNodeFits');
  assert.equal((await previewOf(line, [away, ...ROOMY, ...nodes('b', [12])])).reason, undefined);
});

test('a simulation counts it as stranded', async () => {
  const fleet = [...members(), web(), ...ROOMY, ...SMALL];
  const line = 'failover simulate --cluster a';
  const { code, stdout } = await onFleet(`${line} --check-nodes --exit-code`, fleet);
  assert.equal(code, 2);
  assert.match(stdout, /stranded: no node takes it[^]*6 replicas would stay Pending on b/);
  assert.equal((await itemsOf(line, fleet))[0].stranded, false);
});
