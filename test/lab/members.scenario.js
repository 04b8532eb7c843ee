// The lab's members behave enough like real ones for other scenarios to rely on them.
import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { hasCondition } from '../../scripts/lab/api.ts';
import { CLUSTERS } from '../../scripts/lab/manifests.ts';
import { temporaryLab } from '../../scripts/lab/temporary.ts';
import { eventually } from './support/eventually.js';
import * as objects from './support/objects.js';

const { DEPLOYMENTS, PODS, deployment, object, podTemplate, propagated } = objects;
const STATEFUL_SETS = '/apis/apps/v1/namespaces/default/statefulsets';
const JOBS = '/apis/batch/v1/namespaces/default/jobs';
const CLAIMS = '/api/v1/namespaces/default/persistentvolumeclaims';

const lab = await temporaryLab({
  members: 2,
  controllerManagerFlags: {
    'cluster-status-update-frequency': '1s',
    'cluster-failure-threshold': '1s',
    'cluster-success-threshold': '1s',
  },
});
after(() => lab.down());
const karmada = lab.api();
const member1 = lab.api('member1');

const ofApp = (api, path, app) => api.list(`${path}?labelSelector=app=${app}`);

function untilReady(path, replicas) {
  return eventually(async () => {
    const { status } = await karmada.get(path);
    assert.equal(status.readyReplicas ?? 0, replicas);
  });
}

function statefulSet(name, persistentVolumeClaimRetentionPolicy) {
  const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  const spec = {
    ...objects.replicatedSpec(name, 2),
    volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim }],
    persistentVolumeClaimRetentionPolicy,
  };
  return object('apps/v1', 'StatefulSet', name, { spec });
}

/** Waits for the StatefulSet to have this many pods, claims and volumes. Gives the volumes' names. */
function untilStorage(name, podCount, claimCount) {
  return eventually(async () => {
    assert.equal((await ofApp(member1, PODS, name)).length, podCount);
    const claims = await ofApp(member1, CLAIMS, name);
    assert.equal(claims.length, claimCount);
    assert.ok(claims.every(({ metadata }) => !metadata.deletionTimestamp));
    const volumes = (await member1.list('/api/v1/persistentvolumes'))
      .filter(({ spec }) => spec.claimRef.name.startsWith(`data-${name}-`))
      .map(({ metadata }) => metadata.name);
    assert.deepEqual(volumes.sort(), claims.map(({ spec }) => spec.volumeName).sort());
    return volumes;
  });
}

describe('workloads', { concurrency: true }, () => {
  const RETENTIONS = [
    { whenScaled: 'Retain', whenDeleted: 'Retain', afterScale: 2, afterDelete: 2 },
    { whenScaled: 'Delete', whenDeleted: 'Retain', afterScale: 1, afterDelete: 1 },
    { whenScaled: 'Retain', whenDeleted: 'Delete', afterScale: 2, afterDelete: 0 },
  ];
  for (const { afterScale, afterDelete, ...retention } of RETENTIONS) {
    const { whenScaled, whenDeleted } = retention;
    test(`a StatefulSet's claims: whenScaled ${whenScaled}, whenDeleted ${whenDeleted}`, async () => {
      const name = `${whenScaled}-${whenDeleted}`.toLowerCase();
      const path = `${STATEFUL_SETS}/${name}`;
      await karmada.create(...propagated(statefulSet(name, retention), ['member1']));
      await untilReady(path, 2);
      const volumes = await untilStorage(name, 2, 2);

      await karmada.patch(path, { spec: { replicas: 1 } });
      await untilStorage(name, 1, afterScale);

      await karmada.delete(path);
      const kept = await untilStorage(name, 0, afterDelete);
      assert.ok(kept.every((volume) => volumes.includes(volume)));
    });
  }

  test('a Job runs until it is completed, in each member by itself', async () => {
    const spec = { template: podTemplate('report', { restartPolicy: 'Never' }) };
    await karmada.create(...propagated(object('batch/v1', 'Job', 'report', { spec }), lab.members));
    const job = (context) => lab.api(context).get(`${JOBS}/report`);
    for (const member of lab.members) {
      await eventually(async () => assert.equal((await job(member)).status.ready, 1));
    }

    lab.complete('member1', 'default/report');
    await eventually(async () => assert.ok(hasCondition(await job('member1'), 'Complete')));
    assert.equal((await job('member2')).status.active, 1);

    lab.complete('member2', 'default/report');
    await eventually(async () => assert.ok(hasCondition(await job('karmada'), 'Complete')));
  });

  test('ready pods in all members share a load', async () => {
    await karmada.create(...propagated(deployment('web', 2), lab.members));
    lab.load('default/web', 800);
    const proxy = `${CLUSTERS}/member1/proxy/apis/metrics.k8s.io/v1beta1/namespaces/default/pods`;
    const untilUsage = (expected) =>
      eventually(async () => {
        const metrics = await ofApp(karmada, proxy, 'web');
        const usage = metrics.map(({ containers }) => containers[0].usage.cpu);
        assert.deepEqual(usage, expected);
      });
    await untilUsage(['200m', '200m']);

    lab.break('member2', 'default/web');
    await untilUsage(['400m', '400m']);
    await untilReady(`${DEPLOYMENTS}/web`, 2);

    lab.fix('member2', 'default/web');
    await untilReady(`${DEPLOYMENTS}/web`, 4);
  });
});

test('a stopped member is not Ready, and once started keeps its pods and catches up', async () => {
  const untilClusterReady = (expected) =>
    eventually(async () => {
      assert.equal(hasCondition(await karmada.get(`${CLUSTERS}/member1`), 'Ready'), expected);
    });
  await karmada.create(...propagated(deployment('api', 1), ['member1']));
  await untilReady(`${DEPLOYMENTS}/api`, 1);
  const [before] = await ofApp(member1, PODS, 'api');

  await lab.stop('member1');
  await assert.rejects(member1.get('/readyz'));
  await untilClusterReady(false);

  await lab.start('member1');
  await untilClusterReady(true);
  await karmada.patch(`${DEPLOYMENTS}/api`, { spec: { replicas: 2 } });
  await untilReady(`${DEPLOYMENTS}/api`, 2);
  const pods = await ofApp(member1, PODS, 'api');
  assert.ok(pods.some(({ metadata }) => metadata.uid === before.metadata.uid));
});
