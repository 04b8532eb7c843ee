import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load } from 'js-yaml';
import { sharedControlPlane } from '../support/control-plane.js';
import { crd } from '../support/crds.js';
import { replacing, scriptedEditor } from '../support/editor.js';
import { binding, healthy } from '../support/objects.js';
import { answer, startProxy } from '../support/proxy.js';
import { assertFails, customization } from '../support/rules.js';

const KIOSK = { apiVersion: 'shop.example.com/v1', kind: 'Kiosk' };
const STOCK = { north: 5, south: 1 };
const kiosk = (name) => ({
  ...KIOSK,
  metadata: { name, namespace: 'default' },
  spec: { stock: STOCK[name] },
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

async function diff(t, stock, status = 200) {
  const body =
    status === 200
      ? { metadata: {}, items: Object.keys(STOCK).map(kiosk) }
      : { kind: 'Status', message: 'no' };
  const proxy = await startProxy(
    t,
    plane,
    ({ url }, response) => url.includes('/member1/proxy/') && answer(response, status, body),
  );
  const result = await plane.run('rules diff -f c.yaml --exit-code', {
    cluster: proxy.cluster,
    files: { 'c.yaml': needing(stock) },
  });
  assert.deepEqual(proxy.writes(), []);
  return result;
}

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
