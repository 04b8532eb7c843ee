// Someone with rights in one namespace gets what their own objects show.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { loadAll } from 'js-yaml';
import { autoscaler } from '../support/autoscalers.js';
import { sharedControlPlane } from '../support/control-plane.js';
import { deployed, FOR_PIPELINES, STAGES } from '../support/pipeline.js';
import { object } from '../support/plans.js';
import { eventually, ROOT, run } from '../support/run.js';
import { NEW_WEB, WEB, WEB_POLICY } from '../support/running.js';
import { driving } from '../support/screen.js';
import { waiting } from '../support/waiting.js';

const RBAC = 'rbac.authorization.k8s.io/v1';
const READ_ALL = { apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch'] };
const VIEW_ROLES = loadAll(readFileSync(`${ROOT}/deploy/view-rbac.yaml`, 'utf8'));

/** Without a namespace, in all of them. It returns once the user can read `path`. */
async function grant(user, role, { namespace, path }) {
  await plane.create(
    object(RBAC, namespace ? 'RoleBinding' : 'ClusterRoleBinding', `${user}-${role}`, {
      metadata: { namespace },
      roleRef: { kind: 'ClusterRole', name: role },
      subjects: [{ kind: 'User', name: user }],
    }),
  );
  const headers = { authorization: `Bearer ${user}` };
  await eventually(() => plane.request('GET', path, undefined, headers).catch(() => false));
}

// `viewer` is only a tenant, and `operator` has the roles of deploy/ too.
const plane = sharedControlPlane({
  ...FOR_PIPELINES,
  async prepare() {
    await plane.create(object(RBAC, 'ClusterRole', 'tenant', { rules: [READ_ALL] }));
    for (const role of VIEW_ROLES) await plane.create(role);
    await grant('operator', 'kubectl-karmada-view', {
      path: '/apis/cluster.karmada.io/v1alpha1/clusters',
    });
    await grant('operator', 'kubectl-karmada-view-members', {
      path: '/apis/work.karmada.io/v1alpha1/works',
    });
  },
});

/** Its commands go straight to the server, which refuses a tenant the cluster proxy too. */
async function tenancy(t, user) {
  const karmada = await deployed(t, plane, [WEB, WEB_POLICY]);
  const { namespace } = karmada;
  await plane.create(autoscaler({ namespace }));
  await grant(user, 'tenant', { namespace, path: `/api/v1/namespaces/${namespace}/pods` });
  const start = (line, options) =>
    plane.start(line, { namespace, user: { token: user }, ...options });
  return { karmada, start };
}

for (const [line, answer] of Object.entries({
  status: /web +Ready +4\/4/,
  'status deploy/web --exit-code': /is Ready[^]*✓ Policy[^]*✓ member1 +applied +up to date/,
  'why deploy/web': /is Ready[^]*holds it[^]*Now: +member1=2, member2=2/,
  'failover status': /member1 +Healthy/,
  'fhpa explain web': /web/,
})) {
  test(`${line} gives a tenant an answer, and says what is left out`, async (t) => {
    const { start } = await tenancy(t, 'viewer');
    const { code, stdout, stderr } = await start(line).done;
    assert.equal(code, 0, stderr);
    assert.match(stdout, answer);
    assert.match(stdout + stderr, /that needs `list` on clusters\.cluster\.karmada\.io/);
    assert.doesNotMatch(stderr, /^error/m);
  });
}

test("a tenant's snapshot holds their namespace, and can be asked why", async (t) => {
  const { karmada, start } = await tenancy(t, 'viewer');
  const { code, stdout, stderr } = await start('snapshot').done;
  assert.equal(code, 0, stderr);
  assert.match(stderr, new RegExp(`only the namespace ${karmada.namespace} is saved`));
  const files = { 'fleet.yaml': stdout };
  const why = await run(`why deploy/web -n ${karmada.namespace} --snapshot fleet.yaml`, { files });
  assert.match(why.stdout, /web is Ready/, why.stderr);
});

test("a tenant's ui lists their workloads, follows them, and predicts nothing", async (t) => {
  const { karmada, start } = await tenancy(t, 'viewer');
  const ui = driving(t, start('ui', { terminal: { columns: 100, rows: 24 } }));
  const frame = await ui.shows(/you may not list clusters[^]*❯ +web .* 4\/4 +Ready +\?/);
  assert.doesNotMatch(frame, /Reconnecting/);
  await karmada.report({
    member2: { applied: false, health: 'Unknown', appliedMessage: 'denied' },
  });
  await ui.shows(/ApplyFailed member2/);
  await ui.press('w', /member2 fails to apply it: denied/);
  await ui.type('q');
  assert.equal((await ui.done).code, 0);
});

test("a tenant's wait judges from the binding, and passes on no old report", async (t) => {
  const { karmada, start } = await tenancy(t, 'viewer');
  await karmada.edit([NEW_WEB, WEB_POLICY]);
  const wait = waiting(start, 'deploy/web');
  t.after(wait.interrupt);
  await wait.waitsFor(/earlier version/);
  await karmada.play(...STAGES);
  const { code, stderr } = await wait.ends();
  assert.equal(code, 0, stderr);
  assert.match(stderr, /the state comes from the bindings alone/);
});

test("with deploy/view-rbac.yaml a tenant gets an administrator's answer", async (t) => {
  const { karmada, start } = await tenancy(t, 'operator');
  for (const line of ['status', 'status deploy/web', 'why deploy/web', 'failover status']) {
    const { code, stdout, stderr } = await start(line).done;
    const whole = await plane.run(line, { namespace: karmada.namespace });
    assert.deepEqual([line, code, stderr, stdout], [line, 0, '', whole.stdout]);
  }
});

test('those roles grant no write', () => {
  const verbs = new Set(VIEW_ROLES.flatMap(({ rules }) => rules).flatMap((rule) => rule.verbs));
  assert.deepEqual([...verbs].sort(), ['get', 'list', 'watch']);
});
