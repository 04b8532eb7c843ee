import assert from 'node:assert/strict';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { loadAll } from 'js-yaml';
import { sharedControlPlane } from '../support/control-plane.js';
import { crd } from '../support/crds.js';
import { binding } from '../support/objects.js';
import { answer, startProxy } from '../support/proxy.js';
import { assertFails, customization } from '../support/rules.js';
import { directoryWith, run } from '../support/run.js';

const KIOSK = { apiVersion: 'shop.example.com/v1', kind: 'Kiosk' };
const SECRET = { apiVersion: 'v1', kind: 'Secret' };
const GENERATION = 'resourcetemplate.karmada.io/generation';
const named = (name, more) => ({ name, namespace: 'default', ...more });
const podOf = (cpu) => ({
  spec: { containers: [{ name: 'a', image: 'a', resources: { requests: { cpu } } }] },
});
const NORTH = { ...KIOSK, metadata: named('north'), spec: { instances: 3, pod: podOf('1') } };
const copyOf = (instances, readyInstances) => ({
  ...NORTH,
  metadata: named('north', {
    uid: 'its-uid',
    generation: 1,
    managedFields: [{ manager: 'a' }],
    annotations: { [GENERATION]: '1', 'resourcetemplate.karmada.io/uid': 'a' },
  }),
  spec: { ...NORTH.spec, instances, 'assigned-port': 80 },
  status: { readyInstances, observedGeneration: 1 },
});
const COPIES = { member1: copyOf(2, 2), member2: copyOf(1, 0) };

const plane = sharedControlPlane({
  crds: [crd(KIOSK.apiVersion, KIOSK.kind, 'Namespaced')],
  async prepare() {
    await plane.create(NORTH);
    await plane.create(binding('north', { ...KIOSK, on: { member1: 2, member2: 1 } }));
  },
});

/** Each member answers with its copy, or with a status code. */
async function runWith(t, copies, line, options) {
  const proxy = await startProxy(t, plane, ({ url }, response) => {
    const [, member] = /\/clusters\/(\w+)\/proxy\//.exec(url) ?? [];
    if (!member) return false;
    const copy = copies[member];
    if (typeof copy !== 'number') return answer(response, 200, copy);
    return answer(response, copy, { kind: 'Status', message: 'no', details: { kind: 'kiosks' } });
  });
  const result = await plane.run(line, { cluster: proxy.cluster, ...options });
  assert.deepEqual(proxy.writes(), []);
  return result;
}

const written = (cwd, folder, file) => readFileSync(path.join(cwd, folder, file), 'utf8');
const casesIn = (cwd, folder) => loadAll(written(cwd, folder, 'testdata/cases.yaml'));
const outputOf = (cases, name) => cases.find((each) => each.name === name)?.output;

async function assertSound(cwd) {
  for (const line of ['rules test .', 'interpret -f . -R --check --strict']) {
    const { code, stderr } = await run(line, { cwd });
    assert.doesNotMatch(stderr, /Warning/);
    assert.equal(code, 0, stderr);
  }
}

test("the rules start from the object's fields, and the cases from its copies", async (t) => {
  const { code, cwd } = await runWith(t, COPIES, 'rules init --from kiosk/north');
  assert.equal(code, 0);
  const cases = casesIn(cwd, 'kiosk');
  const output = (name) => outputOf(cases, name);
  assert.equal(output('InterpretReplica of the template').replica, 3);
  assert.equal(output('InterpretReplica of the template').requires.resourceRequest.cpu, '1');
  assert.equal(output('ReviseReplica of a share').revised.spec.instances, 2);
  assert.equal(output('Retain of the copy on member1').retained.spec['assigned-port'], 80);
  assert.deepEqual(output('InterpretHealth of the copy on member1'), { healthy: true });
  assert.deepEqual(output('InterpretHealth of the copy on member2'), { healthy: false });
  assert.deepEqual(output("AggregateStatus of the members' statuses").aggregatedStatus.status, {
    readyInstances: 2,
  });
  assert.deepEqual(cases[0].observedObj.metadata.annotations, { [GENERATION]: '1' });
  assert.doesNotMatch(JSON.stringify(cases), /uid|managedFields|resourceVersion/);
  await assertSound(cwd);
});

test('several pod templates become components, even of an object that is placed nowhere', async (t) => {
  const groups = [{ name: 'till"s', replicas: 4, template: podOf('2') }];
  const spec = { head: { template: podOf('1') }, groups };
  await plane.create({ ...KIOSK, metadata: named('mall'), spec });
  const { stderr, cwd } = await runWith(t, {}, 'rules init --from kiosk/mall ours');
  assert.match(stderr, /only the template is captured: it is placed on no member/);
  const { components } = outputOf(casesIn(cwd, 'ours'), 'InterpretComponent of the template');
  const counts = Object.fromEntries(components.map(({ name, replicas }) => [name, replicas]));
  assert.deepEqual(counts, { head: 1, 'till"s': 4 });
  assert.match(written(cwd, 'ours', 'customizations.yaml'), /^# .*list only at the positions/m);
  await assertSound(cwd);
});

test('components get names that Karmada accepts', async (t) => {
  const spec = { name: 'x'.repeat(40), leader: podOf('1'), worker: podOf('1') };
  await plane.create({ ...KIOSK, metadata: named('twins'), spec });
  const { cwd } = await runWith(t, {}, 'rules init --from kiosk/twins');
  const { components } = outputOf(casesIn(cwd, 'kiosk'), 'InterpretComponent of the template');
  assert.deepEqual(
    components.map(({ name }) => name),
    [1, 2].map((n) => `${'x'.repeat(30)}-${n}`),
  );
});

test('a template may lack the spec that a copy has', async (t) => {
  const bare = { ...KIOSK, metadata: named('bare') };
  await plane.create(bare);
  await plane.create(binding('bare', { ...KIOSK, on: { member1: 1, member2: 1 } }));
  const copies = { member1: { ...bare, spec: { port: 80 } }, member2: bare };
  const { cwd } = await runWith(t, copies, 'rules init --from kiosk/bare');
  const { retained } = outputOf(casesIn(cwd, 'kiosk'), 'Retain of the copy on member1');
  assert.deepEqual(retained.spec, { port: 80 });
  await assertSound(cwd);
});

test('a generation that is reported as text is compared as a number', async (t) => {
  const at = (observedGeneration) => ({
    ...COPIES.member1,
    status: { readyInstances: 2, observedGeneration },
  });
  const copies = { member1: at('1'), member2: at('0') };
  const { cwd } = await runWith(t, copies, 'rules init --from kiosk/north');
  const healthOf = (member) =>
    outputOf(casesIn(cwd, 'kiosk'), `InterpretHealth of the copy on ${member}`).healthy;
  assert.deepEqual([healthOf('member1'), healthOf('member2')], [true, false]);
  await assertSound(cwd);
});

test('a copy that cannot be read is left out', async (t) => {
  const copies = { ...COPIES, member2: 403 };
  const { stderr, cwd } = await runWith(t, copies, 'rules init --from kiosk/north');
  assert.match(stderr, /a copy is left out: cannot read member2/);
  const text = written(cwd, 'kiosk', 'testdata/cases.yaml');
  assert.match(text, /member1/);
  assert.doesNotMatch(text, /member2/);
});

test("no value of a Secret is written, from its data, its annotations or an object's spec", async (t) => {
  const data = { password: btoa('hunter2') };
  const annotations = {
    'kubectl.kubernetes.io/last-applied-configuration': '{"stringData":{"password":"hunter2"}}',
    'example.com/token': 'hunter2',
  };
  const secret = { ...SECRET, metadata: named('login', { annotations }), data };
  await plane.create(secret);
  await plane.create(binding('login', SECRET));
  await plane.create({
    ...KIOSK,
    metadata: named('safe', { annotations: { 'example.com/original': JSON.stringify(secret) } }),
    spec: {
      list: { kind: 'SecretList', items: [{ data }] },
      manifests: [secret],
      text: 'kind: Secret\nstringData:\n  password: hunter2\n',
    },
  });

  for (const source of ['secret/login', 'kiosk/safe']) {
    const { cwd } = await runWith(t, { member1: secret }, `rules init --from ${source} out`);
    const cases = written(cwd, 'out', 'testdata/cases.yaml');
    assert.match(cases, /password: \(hidden\)/);
    const all = cases + written(cwd, 'out', 'customizations.yaml');
    assert.ok(!all.includes('hunter2') && !all.includes(data.password), all);
    await assertSound(cwd);
  }
});

test('if either file is there, even as a dead link, nothing is written', async (t) => {
  const cwd = directoryWith({ 'a/testdata/cases.yaml': 'mine', 'b/other': '' });
  symlinkSync('gone', path.join(cwd, 'b/customizations.yaml'));
  for (const folder of ['a', 'b']) {
    const result = await runWith(t, COPIES, `rules init --from kiosk/north ${folder}`, { cwd });
    assertFails(result, /exists, so nothing was written/);
  }
  assert.equal(written(cwd, 'a', 'testdata/cases.yaml'), 'mine');
  const made = ['a/customizations.yaml', 'b/gone', 'b/testdata'];
  assert.deepEqual(
    made.filter((name) => existsSync(path.join(cwd, name))),
    [],
  );
});

test('--from needs an object that exists, and no kind beside it', async () => {
  assertFails(await plane.run('rules init --from kiosk/nowhere'), /"nowhere" not found/);
  assertFails(await plane.run('rules init v1/Pod --from kiosk/north'), /not both/);
});

test("--cluster reads a member's copy in place of the template", async (t) => {
  const healthInterpretation = 'function InterpretHealth(o) return o.spec.instances == 2 end';
  const files = { 'c.yaml': customization({ healthInterpretation }) };
  const copies = { ...COPIES, member3: 404 };
  const health = (flags) =>
    runWith(t, copies, `interpret -f c.yaml --operation InterpretHealth ${flags}`, { files });
  assert.match((await health('--observed kiosk/north --cluster member1')).stdout, /true/);
  assert.match((await health('--observed kiosk/north')).stdout, /false/);
  assertFails(await health('--observed kiosk/north --cluster member3'), /member3/);
  assertFails(await health('--desired kiosk/north --cluster member1'), /--observed TYPE\/NAME/);
});
