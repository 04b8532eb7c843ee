import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { load } from 'js-yaml';
import { sharedControlPlane } from '../support/control-plane.js';
import { crd } from '../support/crds.js';
import { replacing, scriptedEditor } from '../support/editor.js';
import { binding, healthy } from '../support/objects.js';
import { onSlowTerminal } from '../support/progress.js';
import { answer, startProxy } from '../support/proxy.js';
import { assertFails, customization } from '../support/rules.js';

const KIOSK = { apiVersion: 'shop.example.com/v1', kind: 'Kiosk' };
const STOCK = { north: 5, south: 1 };
const kiosk = (name) => ({
  ...KIOSK,
  metadata: { name, namespace: 'default' },
  spec: { stock: STOCK[name] },
  status: { isOpen: true },
});
const needing = (stock) =>
  customization({
    healthInterpretation: `function InterpretHealth(obj) return obj.spec.stock >= ${stock} end`,
  });

const plane = sharedControlPlane({
  crds: [crd(KIOSK.apiVersion, KIOSK.kind, 'Namespaced')],
  async prepare() {
    for (const name of Object.keys(STOCK)) {
      await plane.create(kiosk(name));
      await plane.create(binding(name, { ...KIOSK, status: healthy({ member1: 6 }) }));
    }
  },
});

function proxyToMember(t, status = 200) {
  const body =
    status === 200
      ? { metadata: {}, items: Object.keys(STOCK).map(kiosk) }
      : { kind: 'Status', message: 'no' };
  return startProxy(
    t,
    plane,
    ({ url }, response) => url.includes('/member1/proxy/') && answer(response, status, body),
  );
}

async function diff(t, stock, status) {
  const proxy = await proxyToMember(t, status);
  const result = await plane.run('rules diff -f c.yaml --exit-code', {
    cluster: proxy.cluster,
    files: { 'c.yaml': needing(stock) },
  });
  assert.deepEqual(proxy.writes(), []);
  return result;
}

test('on a terminal, diff shows how many workloads it has been through', async (t) => {
  const proxy = await proxyToMember(t);
  const options = { cluster: proxy.cluster, files: { 'c.yaml': needing(2) }, ...onSlowTerminal() };
  const { stderr } = await plane.run('rules diff -f c.yaml', options);
  assert.match(stderr, /Running the rules of Kiosk: 50%/);
});

test('without a rule on the server, diff compares with the bindings', async (t) => {
  const { code, stdout } = await diff(t, 2);
  assert.match(stdout, /1 of 2 turn Unhealthy\n +default\/south on member1/);
  assert.equal(code, 2);
  assert.equal((await diff(t, 1)).code, 0);
  assertFails(await diff(t, 1, 403), /member1 is left out/);
});

test('an aggregation is compared with the recorded status alone', async () => {
  const rules = customization({
    statusAggregation: 'function AggregateStatus(obj) obj.spec = nil return obj end',
  });
  const { stdout } = await plane.run('rules diff -f c.yaml', { files: { 'c.yaml': rules } });
  assert.match(stdout, /No change is found in 2 workloads/);
});

test("Retain's desired object has no status, as in Karmada", async (t) => {
  const rules = customization({
    retention: 'function Retain(d, o) d.status.isOpen = o.status.isOpen return d end',
  });
  const { cluster } = await proxyToMember(t);
  const { stdout } = await plane.run('rules diff -f c.yaml', {
    cluster,
    files: { 'c.yaml': rules },
  });
  assert.match(stdout, /attempt to index a nil value \(field 'status'\)/);
});

test('a doubt about a result names the first workload that raises it', async () => {
  const rules = customization({
    replicaResource: 'function GetReplicas() return 1, {resourceRequest = {memory = "512m"}} end',
  });
  const { stderr } = await plane.run('rules diff -f c.yaml', { files: { 'c.yaml': rules } });
  assert.deepEqual(stderr.match(/^Warning: .* bytes/gm), [
    'Warning: Kiosk default/north: memory: 512m is 0.512 bytes',
  ]);
});

test("diff compares with the server's rule, which --edit changes", async (t) => {
  const stored = await plane.create(load(needing(9)));
  assert.match((await diff(t, 2)).stdout, /1 of 2 turn Healthy\n +default\/north/);

  const edited = await plane.run('interpret kiosk --edit', {
    env: scriptedEditor(replacing('>= 9', '>= 2')),
  });
  assert.equal(edited.stdout, 'kiosk edited\n');
  assert.match(
    (await plane.get(stored)).spec.customizations.healthInterpretation.luaScript,
    />= 2/,
  );
  assert.match((await diff(t, 2)).stdout, /The scripts are those on the server/);
});

/** Gives the server a rule by which one Kiosk is healthy, and opens a terminal that edits it. */
async function editOnTerminal(t, { flags = '', edits = [replacing('>= 2', '>= 9')], status } = {}) {
  const stored = load(needing(2));
  const present = await plane.list(stored.apiVersion, stored.kind);
  for (const each of present) await plane.delete(each);
  await plane.create(stored);
  const proxy = await proxyToMember(t, status);
  const session = plane.start(`interpret kiosk --edit ${flags}`, {
    cluster: proxy.cluster,
    env: scriptedEditor(...edits),
    terminal: { columns: 100 },
  });
  const script = async () =>
    (await plane.get(stored)).spec.customizations.healthInterpretation.luaScript;
  return { ...session, press: (keys) => session.press(keys), proxy, script, stored };
}

test('on a terminal, --edit shows its effect in every namespace, and saves after a yes', async (t) => {
  const { sees, press, done, proxy, script } = await editOnTerminal(t, { flags: '-n other' });
  await sees(/1 of 2 turn Unhealthy\n +default\/north[^]*Save kiosk to the server\?/);
  assert.deepEqual(proxy.writes(), []);
  await press('y');
  assert.equal((await done).code, 0);
  assert.match(await script(), />= 9/);
});

test('a typo is shown, and after a no it is only in the kept file', async (t) => {
  const edits = [replacing('obj.spec', 'ojb.spec')];
  const { sees, press, done, proxy } = await editOnTerminal(t, { edits });
  await sees(/ojb is not defined[^]*attempt to index[^]*Save kiosk/);
  await press('n');
  const result = await done;
  assertFails(result, /nothing was changed/);
  assert.match(readFileSync(/kept in (.*)/.exec(result.stderr)[1], 'utf8'), /ojb/);
  assert.deepEqual(proxy.writes(), []);
});

test('it still asks where a member cannot be read', async (t) => {
  const { sees, press, done, script } = await editOnTerminal(t, { status: 403 });
  await sees(/member1 is left out[^]*Save kiosk/);
  await press('y');
  assert.equal((await done).code, 0);
  assert.match(await script(), />= 9/);
});

test('a rule that someone changes during the question is not overwritten', async (t) => {
  const { sees, press, done, script, stored } = await editOnTerminal(t);
  await sees(/Save kiosk/);
  await plane.patch(stored, { spec: load(needing(3)).spec });
  await press('y');
  assertFails(await done, /someone else has changed InterpretHealth/);
  assert.match(await script(), />= 3/);
});

test('--yes saves without a question', async (t) => {
  const { done, script } = await editOnTerminal(t, { flags: '--yes' });
  assert.doesNotMatch((await done).stderr, /Save kiosk/);
  assert.match(await script(), />= 9/);
});
