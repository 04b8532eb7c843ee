// What `status` and `why` print stays in shape, whatever the names and the members' words.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load } from 'js-yaml';
import stringWidth from 'string-width';
import { onFleet } from '../support/fleet.js';
import { member, policy, workload } from '../support/plans.js';
import { inNamespace, running } from '../support/running.js';

const widest = (text) => Math.max(...text.split('\n').map((row) => stringWidth(row)));

async function crowdedFleet() {
  const members = Array.from({ length: 12 }, (_, index) =>
    member(`production-europe-${index + 10}`),
  );
  const names = ['a-service-with-a-very-long-name-that-ends-in-blue', 'web', 'well'];
  const workloads = names.map((name) => workload(name));
  const manifests = [...workloads, policy('all', workloads, {}), workload('unselected')];
  const scene = await running(
    manifests.map((each) => inNamespace('payments-and-settlement', each)),
    members,
  );
  scene.refuse('production-europe-17', '拒否されました '.repeat(40), names[0]);
  for (const { metadata } of members) scene.sicken(metadata.name);
  return scene.objects;
}

const CROWDED = await crowdedFleet();

test('in a pipe a line fits 100 columns, and names the worst cluster', async () => {
  const { stdout } = await onFleet('status -A', CROWDED);
  assert.ok(widest(stdout) <= 100, stdout);
  assert.match(stdout, /….*blue +Failed +44\/48 +ApplyFailed on production-europe-17/);
  assert.match(stdout, /well +Ready +48\/48 +12 clusters/);
});

test('on a narrow terminal it is still one line each', async () => {
  const { stdout } = await onFleet('status -A', CROWDED, { terminal: { columns: 70 } });
  assert.ok(widest(stdout) <= 70, stdout);
  assert.match(stdout, /WORKLOAD.*\n(Deployment.*\n){4}\n/);
});

test('one problem on many clusters is told for the first few', async () => {
  const { stdout } = await onFleet('status deploy/web -n payments-and-settlement', CROWDED);
  assert.equal(stdout.match(/Unhealthy: /g).length, 3);
  assert.match(stdout, /and on 9 more clusters/);
});

const HOSTILE = 'no\x1b[2J\x1b]0;title\x07\r\x9b31m\u202e way\n✓ Deployment forged is Ready';

async function hostileFleet() {
  const web = workload('web', { image: HOSTILE });
  const scene = await running([web, policy('web', [web], {})]);
  scene.refuse('member2', HOSTILE);
  return scene.objects;
}

for (const line of ['status', 'status deploy/web', 'why deploy/web']) {
  test(`${line} lets a member's words neither steer the terminal nor forge a line`, async () => {
    const { stdout } = await onFleet(line, await hostileFleet());
    assert.match(stdout, /ApplyFailed.*: no/);
    assert.doesNotMatch(stdout.replaceAll('\n', ''), /[\p{Cc}\u202e]/u);
    assert.doesNotMatch(stdout, /^\s*✓ Deployment forged/m);
  });
}

test('scripts get such text as it is', async () => {
  const { stdout } = await onFleet('status -o yaml', await hostileFleet());
  assert.deepEqual(load(stdout).items[0].clusters[0].images, [HOSTILE]);
});

for (const [name, image] of Object.entries({ DEL: 'a\x7fb', 'other controls': HOSTILE })) {
  test(`JSON gives ${name} as escapes, which read back the same`, async () => {
    const web = workload('web', { image });
    const { objects } = await running([web, policy('web', [web], {})]);
    const { stdout } = await onFleet('status -o json', objects);
    assert.doesNotMatch(stdout.replaceAll('\n', ''), /[\p{Cc}\u202e]/u);
    assert.deepEqual(JSON.parse(stdout).items[0].clusters[0].images, [image]);
  });
}
