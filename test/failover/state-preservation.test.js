import assert from 'node:assert/strict';
import { test } from 'node:test';
import { itemsOf } from '../support/fleet.js';
import { armed, binding, cluster } from '../support/objects.js';

const STATUS = { readyReplicas: 6, saves: [{ id: 's1' }, { id: 's2' }], path: 's3://saves/2' };

function fleetWith(jsonPath, status = STATUS) {
  const statePreservation = { rules: [{ aliasLabelName: 'save', jsonPath }] };
  const web = binding('web', {
    spec: armed({ purgeMode: 'Directly', statePreservation }),
    status: { aggregatedStatus: [{ clusterName: 'member1', health: 'Healthy', status }] },
  });
  return [cluster('member1'), cluster('member2'), web];
}

async function preview(jsonPath, { flags = '', status } = {}) {
  const fleet = fleetWith(jsonPath, status);
  const [item] = await itemsOf(`failover evict deploy web --cluster member1 ${flags}`, fleet);
  return { ...item, warnings: item.warnings.join('\n') };
}

test('a path that can be evaluated is no obstacle', async () => {
  const { reason, warnings } = await preview('{.saves[-1].id}');
  assert.equal(reason, undefined);
  assert.doesNotMatch(warnings, /preserv/i);
});

test('a path that cannot be evaluated, or a missing status, refuses the eviction', async () => {
  const { reason, skipped } = await preview('{.saves[2].id}');
  assert.equal(reason, 'StateUnreadable');
  assert.match(skipped, /\{\.saves\[2\]\.id\} on the status from member1: an index is outside/);
  assert.equal((await preview('{.path}', { status: null })).reason, 'StateUnreadable');
});

test('--force evicts without the state, and warns', async () => {
  const { reason, warnings } = await preview('{.saves[2].id}', { flags: '--force' });
  assert.equal(reason, undefined);
  assert.match(warnings, /statePreservation cannot evaluate/);
});

test('a value that no label can have refuses the eviction, unless it would not be injected', async () => {
  const { reason, skipped } = await preview('{.path}');
  assert.equal(reason, 'StateUnreadable');
  assert.match(skipped, /"s3:\/\/saves\/2", which is not a valid label/);
  assert.equal((await preview('{.path}', { flags: '--purge-mode Gracefully' })).reason, undefined);
});

test('a value that is empty gets a warning', async () => {
  const { reason, warnings } = await preview('{.saves[?(@.id=="s9")].id}');
  assert.equal(reason, undefined);
  assert.match(warnings, /state for save is empty/);
});

test('a workload that would be refused for its state is not armed', async () => {
  const lacksState = async (...situation) => {
    const [{ missing }] = await itemsOf('failover status', fleetWith(...situation));
    return missing.includes('a usable value for statePreservation');
  };
  assert.equal(await lacksState('{.typo}'), true);
  assert.equal(await lacksState('{.path}'), true);
  assert.equal(await lacksState('{.saves[-1].id}'), false);
  assert.equal(await lacksState('{.saves[-1].id}', null), false);
});

test('a simulation says that its eviction would be refused', async () => {
  const warningsFor = async (jsonPath) => {
    const [{ warnings }] = await itemsOf(
      'failover simulate --cluster member1',
      fleetWith(jsonPath),
    );
    return warnings.join('\n');
  };
  assert.match(await warningsFor('{.typo}'), /would need --force: .*\{\.typo\}/);
  assert.doesNotMatch(await warningsFor('{.saves[-1].id}'), /--force/);
});
