import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { autoscaler } from '../support/autoscalers.js';
import { sharedControlPlane } from '../support/control-plane.js';
import { FAULTS, startFaultyProxy, WATCH_FAULTS } from '../support/faults.js';
import { keptOn, playKarmada } from '../support/karmada.js';
import { playMembers } from '../support/members.js';
import { armed, binding, dependency, deployment, sharesOf } from '../support/objects.js';
import { eventually } from '../support/run.js';

const LEASES = 'karmada-system';

const plane = sharedControlPlane({
  members: ['member1', 'member2'],
  prepare: () => plane.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: LEASES } }),
});

const ALL_FAULTS = Object.entries({ ...FAULTS, ...WATCH_FAULTS });

/** Runs a controller until `isDone`, and restarts it whenever it ends, as Kubernetes would. */
async function keepRunning(proxy, command, namespace, isDone) {
  let controller;
  let output = '';
  let starts = 0;
  const restart = () => {
    // A new Lease spares the wait for the dead leader's to expire.
    starts += 1;
    controller = proxy.start(`${command} -n ${namespace} --lease-name ${namespace}-${starts}`);
    controller.done.then(({ stderr }) => {
      output += stderr;
      controller = undefined;
    });
  };
  try {
    await eventually(
      () => {
        if (!controller) restart();
        return isDone();
      },
      () => `${command}:\n${output}${controller?.output()}`,
    );
  } finally {
    controller?.interrupt();
    await controller?.done;
  }
  assert.doesNotMatch(output, /internal error/);
  assert.ok(proxy.strikes > 0);
}

for (const [name, fault] of ALL_FAULTS) {
  test(`failover run evicts once, and keeps the data, under ${name}`, async (t) => {
    const namespace = await plane.newNamespace();
    const web = await plane.create(binding('web', { namespace, spec: armed() }));
    const claim = await plane.create(dependency('PersistentVolumeClaim', 'data', web));
    const unhealthy = new Set(['web@member1']);
    await playKarmada(t, plane, namespace, { syncsWorks: true, unhealthy });
    const proxy = await startFaultyProxy(t, plane, fault);
    await keepRunning(proxy, 'failover run', namespace, async () =>
      Object.values((await plane.get(web)).metadata.annotations).some((note) =>
        note.includes('"purged":true'),
      ),
    );

    const { spec } = await plane.get(web);
    assert.deepEqual(sharesOf(spec.clusters), { member2: 6 });
    assert.deepEqual(
      spec.gracefulEvictionTasks.map(({ fromCluster }) => fromCluster),
      ['member1'],
    );
    assert.ok(keptOn(await plane.get(claim)).includes('member1'));
  });
}

// At each start the controller waits for its canary, so these wait together.
describe('fhpa run scales once', { concurrency: true }, () => {
  for (const [name, fault] of ALL_FAULTS) {
    test(`under ${name}`, async (t) => {
      const namespace = await plane.newNamespace();
      const template = await plane.create(deployment('web', { namespace, replicas: 4 }));
      await plane.create(binding('web', { namespace, on: { member1: 2, member2: 2 } }));
      const created = await plane.create(autoscaler({ namespace }));
      const members = { member1: { usage: '100m' }, member2: { usage: '100m' } };
      const proxy = await startFaultyProxy(t, plane, fault, playMembers(members, namespace));
      await keepRunning(
        proxy,
        'fhpa run --sync-period 1s',
        namespace,
        async () => (await plane.get(created)).status?.currentReplicas === 8,
      );

      const { spec, metadata } = await plane.get(template);
      assert.deepEqual([spec.replicas, metadata.generation], [8, 2]);
    });
  }
});
