// What the autoscaler makes of members that serve only some of the metrics APIs.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { autoscaler, objectMetric } from '../support/autoscalers.js';
import { sharedControlPlane } from '../support/control-plane.js';
import { playMembers } from '../support/members.js';
import { binding, cluster, deployment, LONG_AGO } from '../support/objects.js';
import { answer, startProxy } from '../support/proxy.js';

const plane = sharedControlPlane({
  async prepare() {
    for (const name of ['member1', 'member2']) await plane.create(cluster(name));
  },
});

/** Two replicas on member2. `intercept` sees each request before the members do. */
async function explained(t, { members, intercept, metrics, spec }) {
  const namespace = await plane.newNamespace();
  await plane.create(deployment('web', { namespace, replicas: 2 }));
  await plane.create(binding('web', { namespace, on: { member2: 2 }, spec }));
  await plane.create(autoscaler({ namespace, metrics }));
  const asMembers = playMembers(members, namespace);
  const proxy = await startProxy(
    t,
    plane,
    (...exchange) => intercept(...exchange) ?? asMembers(...exchange),
  );
  const { code, stdout, stderr } = await plane.run(
    'fhpa explain web --algorithm corrected -o json',
    { cluster: proxy.cluster, namespace },
  );
  assert.equal(code, 0, stderr);
  return JSON.parse(stdout).items[0];
}

test("a real API server's answer for the version that it lacks leads on to v1beta1", async (t) => {
  const member = { usage: '50m', rps: '40', customVersion: 'v1beta1' };
  const { desiredReplicas } = await explained(t, {
    members: { member1: { ...member, rps: '0' }, member2: member },
    metrics: [objectMetric({ type: 'AverageValue', averageValue: '10' })],
    intercept(request) {
      const [, path] = /\/proxy(.*\/v1beta2\/.*)/.exec(request.url) ?? [];
      if (!path) return undefined;
      request.url = path;
      return false;
    },
  });
  assert.equal(desiredReplicas, 4);
});

test("an old copy's unreadable metrics keep the count from falling only while it has pods", async (t) => {
  const task = { fromCluster: 'member1', reason: 'test', producer: 'test' };
  const desiredIf = async ({ hasPods }) => {
    const item = await explained(t, {
      members: { member1: { usage: '1m' }, member2: { usage: '1m' } },
      spec: { gracefulEvictionTasks: [{ ...task, creationTimestamp: LONG_AGO }] },
      intercept({ url }, response) {
        if (!url.includes('member1/proxy')) return undefined;
        if (url.includes('metrics.k8s.io')) return answer(response, 503, { message: 'down' });
        return hasPods ? undefined : answer(response, 200, { metadata: {}, items: [] });
      },
    });
    return item.desiredReplicas;
  };
  assert.equal(await desiredIf({ hasPods: true }), 2);
  assert.equal(await desiredIf({ hasPods: false }), 1);
});
