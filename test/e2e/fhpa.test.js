import assert from 'node:assert/strict';
import { test } from 'node:test';
import { autoscaler, externalMetric, objectMetric } from '../support/autoscalers.js';
import { sharedControlPlane } from '../support/control-plane.js';
import { installController, startController } from '../support/deploy.js';
import { playMembers } from '../support/members.js';
import { binding, cluster, condition, deployment } from '../support/objects.js';
import { answer, startProxy } from '../support/proxy.js';
import { eventually, run } from '../support/run.js';

let user;
const plane = sharedControlPlane({
  async prepare() {
    for (const name of ['member1', 'member2']) await plane.create(cluster(name));
    user = await installController(plane, 'fhpa');
  },
});

const AT_ONCE = { scaleDown: { stabilizationWindowSeconds: 0 } };

/** A Deployment on two members, which a proxy plays. */
async function scaled(t, spec, intercept = () => false, bindingMetadata = {}) {
  const namespace = await plane.newNamespace();
  const template = await plane.create(deployment('web', { namespace, replicas: 4 }));
  await plane.create(
    binding('web', { namespace, on: { member1: 2, member2: 2 }, metadata: bindingMetadata }),
  );
  const created = await plane.create(autoscaler({ namespace, ...spec }));
  const members = {
    member1: { usage: '50m', rps: '10', queue: '30' },
    member2: { usage: '50m', rps: '20', queue: '50' },
  };
  const asMembers = playMembers(members, namespace);
  const proxy = await startProxy(
    t,
    plane,
    (...exchange) => intercept(...exchange) || asMembers(...exchange),
  );
  const options = { cluster: proxy.cluster, namespace };
  return {
    namespace,
    members,
    proxy,
    use: (usage) => Object.values(members).forEach((member) => (member.usage = usage)),
    scaleTo: (replicas) => plane.patch(template, { spec: { replicas } }),
    /** Until the canary has been read so many more times. */
    checks(times) {
      const reads = () =>
        proxy.requests.filter(({ method, url }) => method === 'GET' && url.includes('-canary'))
          .length;
      const wanted = reads() + times;
      return eventually(() => reads() >= wanted);
    },
    replicas: async () => (await plane.get(template)).spec.replicas,
    reasons: async () =>
      ((await plane.get(created)).status?.conditions ?? []).map(({ reason }) => reason),
    run: (line) => plane.run(line, options),
    control: (flags = '') =>
      startController(t, plane, `fhpa run -n ${namespace} --sync-period 200ms ${flags}`, {
        ...options,
        user,
      }),
  };
}

test('under its RBAC the controller follows load, and holds while a member cannot be read', async (t) => {
  const web = await scaled(t, { behavior: AT_ONCE });
  web.use('100m');
  const controller = web.control();
  await eventually(async () => (await web.replicas()) === 8);

  web.members.member2.failure = {
    code: 503,
    message: 'error trying to reach service: connection refused',
  };
  await eventually(async () => (await web.reasons()).includes('MemberUnreadable'));
  web.use('10m');
  await controller.sees(/warning held back .* member2 cannot be read/);
  const seen = web.proxy.requests.length;
  await eventually(() => web.proxy.requests.length > seen + 20);
  assert.equal(await web.replicas(), 8);

  delete web.members.member2.failure;
  await eventually(async () => (await web.replicas()) === 1);
});

test('a new leader keeps the window of the old one', async (t) => {
  const web = await scaled(t, {});
  web.use('100m');
  const first = web.control();
  await eventually(async () => (await web.replicas()) === 8);
  assert.equal((await first.stop()).code, 0);

  web.use('10m');
  web.control();
  await eventually(async () => (await web.reasons()).includes('ScaleDownStabilized'));
  assert.equal(await web.replicas(), 8);
});

test('a scale-up to an earlier proposal is not put down to the scale-down window', async (t) => {
  const web = await scaled(t, {});
  web.use('100m');
  const controller = web.control();
  await eventually(async () => (await web.replicas()) === 8);
  web.use('10m');
  await eventually(async () => (await web.reasons()).includes('ScaleDownStabilized'));
  await web.scaleTo(5);
  await controller.sees(/scaled from 5 to 8, by the highest proposal of the last 5m/);
});

test("it stands back while Karmada's autoscaler answers the canary, and a dry run writes nothing", async (t) => {
  const answered = { metadata: {}, status: { conditions: [{ type: 'AbleToScale' }] } };
  const web = await scaled(
    t,
    {},
    ({ method, url }, response) =>
      method === 'GET' && url.includes('-canary') && answer(response, 200, answered),
  );
  web.use('100m');
  const dry = web.control('--dry-run');
  await dry.sees(/would want 8 replicas/);
  assert.deepEqual(web.proxy.writes(), []);

  const real = web.control();
  await real.sees(/standing back[^]*-federatedHorizontalPodAutoscaler/);
  await web.checks(4);
  assert.equal(real.output().match(/standing back/g).length, 1);
  assert.equal(await web.replicas(), 4);
});

test('a sync writes nothing if the canary is answered while it reads the members', async (t) => {
  const answered = { metadata: {}, status: { conditions: [{ type: 'AbleToScale' }] } };
  let isReading = false;
  const answerLate = async (request, response) => {
    isReading = true;
    await controller.sees(/standing back/);
    return playMembers(web.members, web.namespace)(request, response);
  };
  const web = await scaled(t, {}, (request, response) => {
    const { method, url } = request;
    if (/metrics\.k8s\.io.*pods/.test(url) && !url.includes('probe')) {
      return answerLate(request, response);
    }
    const asksCanary = method === 'GET' && url.includes('-canary');
    return isReading && asksCanary && answer(response, 200, answered);
  });
  web.use('100m');
  const controller = web.control();
  await controller.sees(/standing back/);
  await web.checks(5);
  assert.equal(await web.replicas(), 4);
  assert.deepEqual(await web.reasons(), []);
});

test("an unreachable member gives Karmada's autoscaler longer to answer the canary", async (t) => {
  const web = await scaled(t, {});
  web.members.member2.failure = { code: 503, message: 'error trying to reach service: timeout' };
  const controller = web.control();
  await controller.sees(/autoscaler 1m9s to answer: it may wait on 2 requests to/);

  const metadata = { name: 'kubectl-karmada-fhpa-canary' };
  const canary = autoscaler({ namespace: 'karmada-system', metadata });
  await plane.get(canary);
  await controller.stop();
  await assert.rejects(plane.get(canary), /404|not found/);
});

const PER_POD = {
  type: 'Pods',
  pods: { metric: { name: 'rps' }, target: { type: 'AverageValue', averageValue: '10' } },
};
const METRICS = {
  'a Pods metric': [6, { metrics: [PER_POD] }],
  'an Object metric': [6, { metrics: [objectMetric({ type: 'Value', value: '20' })] }],
  'the sum of an External metric': [
    8,
    { metrics: [], metadata: externalMetric({ combine: 'sum' }) },
  ],
  'the most of an External metric': [
    5,
    { metrics: [], metadata: externalMetric({ combine: 'max' }) },
  ],
  "one member's External metric": [
    3,
    { metrics: [], metadata: externalMetric({ member: 'member1' }) },
  ],
};

for (const [name, [desired, spec]] of Object.entries(METRICS)) {
  test(`${name} is read through the proxy, and from a snapshot of it`, async (t) => {
    const web = await scaled(t, spec);
    const live = JSON.parse((await web.run('fhpa explain web -o json')).stdout).items;
    assert.equal(live[0].desiredReplicas, desired);

    const { stdout: fleet } = await web.run(`snapshot -n ${live[0].namespace}`);
    assert.doesNotMatch(fleet, /secret/);
    const saved = await run('fhpa explain -A -o json --snapshot fleet.yaml', {
      files: { 'fleet.yaml': fleet },
    });
    assert.deepEqual(JSON.parse(saved.stdout).items, live);
  });
}

test('a refusal is traced to its hop', async (t) => {
  const web = await scaled(t, {});
  web.members.member1.failure = {
    code: 403,
    message: 'pods is forbidden: User "jo" cannot list resource "pods"',
    details: { kind: 'pods' },
  };
  web.members.member2.failure = {
    code: 403,
    message: 'groups "system:serviceaccounts" is forbidden: cannot impersonate it',
    details: { kind: 'groups', name: 'system:serviceaccounts' },
  };
  const { stdout } = await web.run('fhpa explain web');
  assert.match(stdout, /member1.*the member refuses: this needs `list` on pods/);
  assert.match(stdout, /member2.*does not let karmada-impersonator/);
});

for (const [title, pattern] of Object.entries({
  "the workload's scale": /\/scale$/,
  'any member': /\/proxy\//,
  "any member's metrics": /metrics\.k8s\.io/,
})) {
  test(`without leave to read ${title}, the autoscaler is not said to be broken`, async (t) => {
    const web = await scaled(t, {}, ({ url }, response) => pattern.test(url) && forbid(response));
    const { code, stdout } = await web.run('fhpa explain web');
    assert.equal(code, 0);
    assert.match(stdout, /you may not read what it decides from\n +it has reported no decision/);
    assert.doesNotMatch(stdout, /nothing scales|stays at/);

    const conditions = [condition('ScalingActive', 'False', 'InvalidMetric', 'no samples')];
    await plane.setStatus(autoscaler({ namespace: web.namespace }), {
      desiredReplicas: 7,
      conditions,
    });
    assert.match(
      (await web.run('fhpa explain web')).stdout,
      /it wants 7 replicas\n +nothing scales \(InvalidMetric\): no samples/,
    );
  });
}

const forbid = (response, details) =>
  answer(response, 403, { kind: 'Status', reason: 'Forbidden', message: 'no', details });

/** The item of `web`, live and then from a snapshot. */
async function explainedBothWays(web) {
  const live = await web.run('fhpa explain web -o json');
  const { stdout: fleet } = await web.run(`snapshot -n ${web.namespace}`);
  const saved = await run('fhpa explain -A -o json --snapshot fleet.yaml', {
    files: { 'fleet.yaml': fleet },
  });
  return [live, saved].map(({ stdout }) => JSON.parse(stdout).items[0]);
}

test('a member that cannot be asked for the pod selector is named, with the permission', async (t) => {
  const scale = {
    apiVersion: 'autoscaling/v1',
    kind: 'Scale',
    metadata: { name: 'web' },
    spec: { replicas: 4 },
  };
  const web = await scaled(t, {}, ({ url }, response) => {
    if (!url.endsWith('/scale')) return false;
    const isRefused = url.includes('/member1/proxy/');
    return isRefused
      ? forbid(response, { group: 'apps', kind: 'deployments' })
      : answer(response, 200, scale);
  });
  const [live, saved] = await explainedBothWays(web);
  const [{ reason, message }] = live.conditions;
  assert.equal(reason, 'InvalidSelector');
  assert.match(
    message,
    /member1 cannot be asked for it: .* `get` on deployments.apps\/scale there$/,
  );
  assert.deepEqual(saved, live);
});

test("a member's own autoscalers that may not be listed give a warning", async (t) => {
  const details = { group: 'autoscaling', kind: 'horizontalpodautoscalers' };
  const web = await scaled(
    t,
    {},
    ({ url }, response) =>
      /member2.*horizontalpodautoscalers/.test(url) && forbid(response, details),
  );
  const [live, saved] = await explainedBothWays(web);
  assert.deepEqual(live.warnings, [
    'cannot tell if a HorizontalPodAutoscaler in member2 scales it too: the member refuses: this needs `list` on horizontalpodautoscalers.autoscaling there',
  ]);
  assert.deepEqual(saved, live);
});

const UNDER_CLUSTER_POLICY = {
  labels: { 'clusterpropagationpolicy.karmada.io/permanent-id': 'id' },
};

test('forbidden CronFederatedHPAs and namesakes each give a warning, and the decision stands', async (t) => {
  const refuse = ({ url }, response) =>
    /cronfederatedhpas|v1alpha2\/resourcebindings/.test(url) && forbid(response);
  const web = await scaled(t, {}, refuse, UNDER_CLUSTER_POLICY);
  web.use('100m');
  const { code, stdout } = await web.run('fhpa explain web -o json');
  const [{ desiredReplicas, warnings }] = JSON.parse(stdout).items;
  assert.deepEqual([code, desiredReplicas, warnings.length], [0, 8, 2]);
  assert.match(
    warnings[0],
    /`list` on cronfederatedhpas.autoscaling.karmada.io in namespace test-/,
  );
  assert.match(warnings[1], /`list` on resourcebindings.work.karmada.io in all namespaces/);
});

test('the controller warns of what it cannot read or delete, and still scales', async (t) => {
  const refuse = ({ method, url }, response) =>
    (method === 'DELETE' || url.includes('v1alpha2/resourcebindings')) && forbid(response);
  const metadata = { annotations: { 'kubectl-karmada.io/fhpa-history': '[]' } };
  const web = await scaled(t, { metadata }, refuse, UNDER_CLUSTER_POLICY);
  web.use('100m');
  const controller = web.control('--algorithm karmada');
  await controller.sees(/warning cannot tell if .* another namespace's binding/);
  await controller.sees(/warning the annotation .*fhpa-history is malformed/);
  await eventually(async () => (await web.replicas()) === 8);
  const { stderr } = await controller.stop();
  assert.match(stderr, /warning the canary FederatedHPA .* may be left behind/);
});

for (const name of ['a Pods metric', 'an Object metric']) {
  test(`${name} is read in the version that each member serves`, async (t) => {
    const [desired, spec] = METRICS[name];
    const web = await scaled(t, spec);
    web.members.member1.customVersion = 'v1beta1';
    const [live, saved] = await explainedBothWays(web);
    assert.equal(live.desiredReplicas, desired);
    assert.deepEqual(saved, live);

    web.members.member1.customVersion = 'v9';
    assert.match(
      (await web.run('fhpa explain web')).stdout,
      /member1 is left out: .* neither in v1beta2 nor in v1beta1/,
    );
  });
}

test('the controller keeps to the version that answers, until the adapter is replaced', async (t) => {
  const web = await scaled(t, { metrics: [PER_POD] });
  const askedFor = (version) =>
    web.proxy.requests.filter(({ url }) =>
      url.includes(`member1/proxy/apis/custom.metrics.k8s.io/${version}`),
    ).length;
  web.members.member1.customVersion = 'v1beta1';
  web.control();
  await eventually(async () => (await web.replicas()) === 6 && askedFor('v1beta1') > 3);
  assert.equal(askedFor('v1beta2'), 1);

  Object.assign(web.members.member1, { customVersion: 'v1beta2', rps: '30' });
  await eventually(async () => (await web.replicas()) === 10);
});

test("KEDA's values, which lack the labels that select them, are found in a snapshot too", async (t) => {
  const selector = { matchLabels: { 'scaledobject.keda.sh/name': 'worker' } };
  const target = { type: 'AverageValue', averageValue: '10' };
  const external = { metric: { name: 'queue', selector }, target };
  const web = await scaled(t, {
    metrics: [],
    metadata: externalMetric({ member: 'member2', external }),
  });
  web.members.member2.queueSelector = 'scaledobject.keda.sh/name=worker';
  const [live, saved] = await explainedBothWays(web);
  assert.equal(live.desiredReplicas, 5);
  assert.deepEqual(saved, live);
});
