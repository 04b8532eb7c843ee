// `plan --check-nodes` and `plan --estimator`.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { nodes } from '../support/nodes.js';
import { BY_ROOM, EVENLY, sharesOf } from '../support/objects.js';
import {
  MEMBERS,
  on,
  override,
  patch,
  planOf,
  policy,
  settled,
  workload,
} from '../support/plans.js';

const [FIRST, SECOND] = MEMBERS.map(({ metadata }) => metadata.name);
const web = (cpu) => workload('web', { container: { resources: { requests: { cpu } } } });
const placed = (strategy, ...names) => policy('web', [web('4')], { ...strategy, ...on(...names) });

async function planned(flags, apply, inSecond = nodes(SECOND, [3, 3])) {
  const fleet = await settled([web('4'), placed(EVENLY, FIRST)]);
  return planOf({ fleet: [...fleet, ...nodes(FIRST, [32, 32]), ...inSecond], flags, apply });
}

const cannotServe = ({ dangers }) =>
  dangers.filter(({ reason }) => reason === 'CannotServe').map(({ message }) => message);

test('replicas that an edit sends to where no node fits are a danger', async () => {
  const apply = [placed(EVENLY, FIRST, SECOND)];
  const [danger, ...others] = cannotServe(await planned('--check-nodes', apply));
  assert.match(danger, /would stay Pending on .*: 6 cores are free, but no node has 4/);
  assert.deepEqual(others, []);
  assert.deepEqual(cannotServe(await planned('', apply)), []);
  assert.deepEqual(cannotServe(await planned('--check-nodes', apply, nodes(SECOND, [32]))), []);
});

test('so are requests that outgrow every node, although nothing moves', async () => {
  const [danger] = cannotServe(await planned('--check-nodes', [web('40')]));
  assert.match(danger, /even with no other pods, 64 cores are free, but no node has 40/);
  assert.deepEqual(cannotServe(await planned('--check-nodes', [web('5')])), []);
});

test('a new workload is divided by the room that estimators find', async () => {
  const api = workload('api', { container: { resources: { requests: { cpu: '4' } } } });
  const apply = [api, policy('api', [api], { ...BY_ROOM, ...on(FIRST, SECOND) })];
  const clustersOf = async (flags) =>
    Object.keys(sharesOf((await planned(flags, apply)).items[0].after));
  assert.deepEqual(await clustersOf(''), [FIRST, SECOND]);
  assert.deepEqual(await clustersOf('--estimator'), [FIRST]);
});

test('an override that no node matches is a danger', async () => {
  const selecting = patch('add', '/spec/template/spec/nodeSelector', { pool: 'gpu' });
  const [danger] = cannotServe(
    await planned('--check-nodes', [override('pool', [web('4')], selecting)]),
  );
  assert.match(danger, /no node matches pool=gpu/);
});

test('an added cluster has the empty nodes of the one that it is like', async () => {
  const apply = [placed(EVENLY, FIRST, 'new')];
  const like = (name) => planned(`--check-nodes --add-cluster new --like ${name}`, apply);
  assert.deepEqual(cannotServe(await like(FIRST)), []);
  assert.match(cannotServe(await like(SECOND))[0], /Pending on new: 6 cores are free/);
});
