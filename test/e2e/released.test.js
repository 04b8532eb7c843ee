// The JSON and stored marks of the commands that need a server, against those of a release.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sharedControlPlane } from '../support/control-plane.js';
import { crd } from '../support/crds.js';
import { playKarmada } from '../support/karmada.js';
import { binding, deployment, healthy } from '../support/objects.js';
import { answer, startProxy } from '../support/proxy.js';
import { assertStillHolds, readRecorded } from '../support/released.js';
import { customization } from '../support/rules.js';

const KIOSK = { apiVersion: 'shop.example.com/v1', kind: 'Kiosk' };
const RECORDED = readRecorded('server-runs-1.jsonl');

const plane = sharedControlPlane({
  members: ['member1', 'member2'],
  crds: [crd(KIOSK.apiVersion, KIOSK.kind, 'Namespaced')],
});

async function namespaceNamed(name) {
  await plane.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
  return name;
}

async function assertAsReleased(line, options) {
  const { code, stdout, stderr } = await plane.run(line, options);
  const recorded = RECORDED.find((each) => each.line === line);
  assert.equal(code, recorded.code, stderr);
  assertStillHolds(recorded.json, JSON.parse(stdout));
}

test('moves print their results', async (t) => {
  const namespace = await namespaceNamed('moves');
  await plane.create(binding('web', { namespace }));
  const spec = { suspension: { scheduling: true } };
  await plane.create(binding('paused', { namespace, spec }));
  await playKarmada(t, plane, namespace, { syncsWorks: true });
  for (const line of [
    'rebalance deploy web paused',
    'failover evict deploy web --cluster member1 --purge-mode Never',
    'failover undo deploy web',
    'failover evict deploy web --cluster member1',
    'failover release deploy web',
  ]) {
    await assertAsReleased(`${line} -o json`, { namespace });
  }
});

test('rules diff prints its changes', async (t) => {
  const namespace = await namespaceNamed('rules');
  const kiosk = { ...KIOSK, metadata: { name: 'north', namespace }, spec: { stock: 1 } };
  await plane.create(kiosk);
  await plane.create(binding('north', { ...KIOSK, namespace, status: healthy({ member1: 6 }) }));
  const { cluster } = await startProxy(
    t,
    plane,
    ({ url }, response) => url.includes('/proxy/') && answer(response, 200, { items: [kiosk] }),
  );
  const rules = customization({
    healthInterpretation: 'function InterpretHealth(obj) return obj.spec.stock > 1 end',
    statusReflection: 'function ReflectStatus(obj) error("no status") end',
  });
  const options = { cluster, files: { 'rules.yaml': rules } };
  await assertAsReleased('rules diff -f rules.yaml --exit-code -o json', options);
});

// A run is known by a hash of how it chose its workloads. These are hashes that a release stored.
for (const [line, namespace, run] of [
  ['rebalance --all', 'all', '3b1a7a0a0dcd4808'],
  ['rebalance deploy web api', 'named', '0658a481c08adeb5'],
  [
    'rebalance deploy -l tier=front --cluster member1 --policy main',
    'narrowed',
    'd8baaf984f20778c',
  ],
]) {
  test(`an interrupted \`${line}\` is recognised`, async () => {
    await namespaceNamed(namespace);
    const web = binding('web', { namespace });
    Object.assign(web.metadata.annotations, {
      'propagationpolicy.karmada.io/name': 'main',
      'kubectl-karmada.io/rebalance-run': `${run} ${new Date().toISOString()}`,
    });
    await plane.create(web);
    await plane.create(deployment('web', { namespace, labels: { tier: 'front' } }));
    await plane.create(binding('api', { namespace }));
    const webIn = async (command) => {
      const { stdout } = await plane.run(`${command} --dry-run -o json`, { namespace });
      return JSON.parse(stdout).items.find(({ workload }) => workload.name === 'web');
    };
    assert.equal(typeof (await webIn(line)).skipped, 'string');
    assert.equal((await webIn('rebalance deployments --all')).skipped, undefined);
  });
}
