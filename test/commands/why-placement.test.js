// What surprises people about a placement, in `why` and in the previews.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { onFleet } from '../support/fleet.js';
import { binding, BY_ROOM, cluster, EVENLY, healthy, ONE_CORE_EACH } from '../support/objects.js';
import { customization, object, workload } from '../support/plans.js';
import { run } from '../support/run.js';
import { running, WEB_POLICY } from '../support/running.js';

const CLUSTERS = ['member1', 'member2', 'member3'].map((name) => cluster(name));

const ON_STANDBY = binding('web', {
  on: { member2: 2 },
  placement: {
    clusterAffinities: ['home', 'standby', 'last'].map((affinityName, index) => ({
      affinityName,
      clusterNames: [`member${index + 1}`],
    })),
  },
  status: { schedulerObservingAffinityName: 'standby', ...healthy({ member2: 2 }) },
});

test('every affinity group is shown, and a recovered primary is not said to be unlisted', async () => {
  const { stdout } = await onFleet('why deploy/web', [...CLUSTERS, ON_STANDBY]);
  assert.match(
    stdout,
    /"home" is passed over, since Karmada resumes from "standby".*\n +"standby" is used\n +"last" is not needed/,
  );
  assert.match(stdout, /Group: +"standby", which Karmada last used/);
  assert.match(stdout, /✗ member1 is in the group "home"/);
  assert.doesNotMatch(stdout, /not among the policy's/);
});

for (const line of [
  'why deploy/web',
  'failover evict deploy/web --cluster member2 --dry-run',
  'failover simulate --cluster member2',
]) {
  test(`${line} names a cluster that is passed over, if it is usable`, async () => {
    const { stdout } = await onFleet(line, [...CLUSTERS, ON_STANDBY]);
    assert.match(stdout, /member1, of the earlier group "home", is usable and passed over/);
    const stillDown = [cluster('member1', { ready: 'False' }), ...CLUSTERS.slice(1), ON_STANDBY];
    assert.doesNotMatch((await onFleet(line, stillDown)).stdout, /is usable/);
  });
}

const EVICTING = [cluster('member1', { spec: { taints: [{ key: 'down', effect: 'NoExecute' }] } })];
const tolerating = (fields) => ({
  placement: { ...EVENLY, clusterTolerations: [{ key: 'down', operator: 'Exists', ...fields }] },
});
const asking = (memory) => ({ spec: { replicaRequirements: { resourceRequest: { memory } } } });
const spreadOver = (minGroups) => ({
  placement: {
    ...BY_ROOM,
    spreadConstraints: [{ spreadByField: 'cluster', minGroups, maxGroups: 2 }],
  },
});
const KIOSK = { apiVersion: 'shop.example.com/v1', kind: 'Kiosk', on: { member1: 0 } };

for (const [title, { clusters = CLUSTERS, web, says, unlike }] of Object.entries({
  'a NoExecute taint': {
    clusters: EVICTING,
    says: /by default Karmada removes nothing.*taint-eviction it evicts it at once/,
    unlike: { on: {} },
  },
  'a taint that is tolerated for a while': {
    clusters: EVICTING,
    web: tolerating({ effect: 'NoExecute', tolerationSeconds: 90 }),
    says: /evicts it after 90s/,
    unlike: tolerating({}),
  },
  'a Divided kind without a replica rule': {
    web: KIOSK,
    says: /no replica rule for Kiosk/,
    unlike: { ...KIOSK, placement: {} },
  },
  'a spread': {
    web: spreadOver(2),
    says: /guarantees none of them a replica/,
    unlike: spreadOver(1),
  },
  'memory that Karmada has rounded up to a byte': {
    web: asking('1'),
    says: /it asks for 1 byte; m means milli/,
    unlike: asking('134217728'),
  },
  '512m of memory': { web: asking('512m'), says: /512m is 0\.512 bytes/, unlike: asking('512Mi') },
})) {
  test(`why says what ${title} does, and only where that applies`, async () => {
    const whyOf = async (options) =>
      (await onFleet('why --all', [...clusters, binding('web', options)])).stdout;
    assert.match(await whyOf(web), says);
    assert.doesNotMatch(await whyOf(unlike), says);
  });
}

test("why finds 512m in the template, where the binding's sum hides it", async () => {
  const resources = { limits: { memory: '512m' }, requests: { memory: '1Gi' } };
  const { objects } = await running([workload('web', { container: { resources } }), WEB_POLICY]);
  assert.match((await onFleet('why deploy/web', objects)).stdout, /512m is 0\.512 bytes/);
});

test('interpret warns of a rule that gives thousandths of a byte', async () => {
  const kiosk = object(KIOSK.apiVersion, 'Kiosk', 'north', { spec: { heap: '2048m' } });
  const replicaResource =
    'function GetReplicas(obj) return 1, { resourceRequest = { memory = obj.spec.heap } } end';
  const { code, stderr } = await run(
    'interpret -f rules.json --operation InterpretReplica --desired-file kiosk.json',
    {
      files: {
        'kiosk.json': kiosk,
        'rules.json': customization('kiosk', kiosk, { replicaResource }),
      },
    },
  );
  assert.equal(code, 0);
  assert.match(stderr, /2048m is 2\.048 bytes.*2048Mi/);
});

const SIZED = { spec: ONE_CORE_EACH };
const MAP = { apiVersion: 'v1', kind: 'ConfigMap', on: { member1: 0 } };

for (const [title, [web, isShown]] of Object.entries({
  'a division by room': [binding('web', { ...SIZED, placement: BY_ROOM }), true],
  'static weights': [binding('web', SIZED), false],
  duplication: [binding('web', { ...SIZED, placement: {} }), false],
  'a ConfigMap': [binding('web', { ...MAP, placement: BY_ROOM }), false],
})) {
  test(`the line about estimators is ${isShown ? 'shown' : 'left out'} for ${title}`, async () => {
    const name = `${web.spec.resource.kind}/web`;
    for (const line of [
      `why ${name}`,
      `rebalance ${name} --dry-run`,
      `failover evict ${name} --cluster member1 --dry-run`,
      'failover simulate --cluster member1',
    ]) {
      const { code, stdout } = await onFleet(line, [...CLUSTERS, web]);
      assert.deepEqual([line, code, /scheduler estimator/.test(stdout)], [line, 0, isShown]);
    }
  });
}
