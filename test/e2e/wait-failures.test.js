// When `wait` gives up, and what it waits out.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sharedControlPlane } from '../support/control-plane.js';
import { startFaultyProxy, WATCH_FAULTS } from '../support/faults.js';
import { deployed, FOR_PIPELINES, STAGES } from '../support/pipeline.js';
import { on, override, patch, policy, workload, member } from '../support/plans.js';
import { answer } from '../support/proxy.js';
import { BOTH, inNamespace, NEW_WEB, WEB, WEB_POLICY } from '../support/running.js';
import { waiting } from '../support/waiting.js';

const plane = sharedControlPlane(FOR_PIPELINES);

const GIVEN = [WEB, WEB_POLICY];
const REFUSED = { applied: false, health: 'Unknown', status: undefined, appliedMessage: 'denied' };

const refusal = (code) => (response) => answer(response, code, { kind: 'Status', code });
const reset = (response) => response.destroy();

const editing =
  (manifests, ...stages) =>
  async (karmada) => {
    await karmada.edit(manifests);
    await karmada.play(...stages);
  };

for (const [reason, { name = 'web', plant }] of Object.entries({
  NoPolicy: {
    name: 'lost',
    plant: ({ namespace }) => plane.create(inNamespace(namespace, workload('lost'))),
  },
  Unschedulable: { plant: editing([WEB, policy('web', [WEB], on('nowhere'))], 'bind', 'schedule') },
  'OverrideFailed on member1': {
    plant: editing([...GIVEN, override('bad', [WEB], patch('remove', '/spec/no'))]),
  },
  'ApplyFailed on member2': { plant: (karmada) => karmada.report({ member2: REFUSED }) },
  'Suspended on member1': {
    plant: editing(
      [NEW_WEB, policy('web', [WEB], BOTH, { suspension: { dispatching: true } })],
      'bind',
      'schedule',
      'render',
    ),
  },
})) {
  test(`it fails early on ${reason}, and prints the status`, async (t) => {
    const karmada = await deployed(t, plane, GIVEN);
    await plant(karmada);
    const { code, stdout, stderr, seconds } = await waiting(karmada.start, `deploy/${name}`).ends();
    assert.equal(code, 1);
    assert.match(stderr, /^error: .* will not be ready by itself/m);
    assert.match(stdout, new RegExp(`\\(${reason}\\).*\n├─ . Policy`));
    assert.ok(seconds < 15, `it took ${seconds}s`);
  });
}

test('a name that does not exist fails while the clock stands still', async (t) => {
  const karmada = await deployed(t, plane, GIVEN);
  const { code, stderr } = await waiting(karmada.start, 'deploy/wbe').done;
  assert.equal(code, 1);
  assert.match(stderr, /there is no Deployment .*wbe/);
});

test('a refusal of the version before does not fail the edit that mends it', async (t) => {
  const karmada = await deployed(t, plane, GIVEN);
  await karmada.report({ member2: REFUSED });
  await karmada.edit([NEW_WEB, WEB_POLICY]);
  const wait = waiting(karmada.start, 'deploy/web');
  await wait.waitsFor(/denied/);
  // The member must get its time to answer from when the new Work is there.
  await karmada.play('bind', 'schedule', 'render');
  await wait.waitsFor(/denied/, 4000);
  await karmada.play('apply', 'report');
  const { code, stderr } = await wait.ends();
  assert.equal(code, 0, stderr);
});

test('what may yet mend gets the whole --timeout, and then the status', async (t) => {
  const karmada = await deployed(t, plane, GIVEN);
  await karmada.report({ member2: { health: 'Unhealthy' } });
  const { code, stdout, stderr, seconds } = await waiting(
    karmada.start,
    'deploy/web --timeout 20s',
  ).ends();
  assert.deepEqual([code, Math.round(seconds)], [1, 20]);
  assert.match(stderr, /^error: timed out after 20s$/m);
  assert.match(stdout, /is Progressing \(Unhealthy on member2\)/);
});

test('a member that cannot be asked is believed after a while, with a warning', async (t) => {
  const karmada = await deployed(
    t,
    plane,
    GIVEN,
    ({ url }, response) => url.includes('/member2/proxy') && refusal(403)(response),
  );
  const { code, stderr, seconds } = await waiting(karmada.start, 'deploy/web').ends();
  assert.deepEqual([code, seconds >= 5], [0, true]);
  assert.match(stderr, /Warning: .* is taken to have arrived, although member2 cannot be asked/);
});

test('a member that the proxy cannot reach is not taken to have the change', async (t) => {
  let isCutOff = true;
  const karmada = await deployed(
    t,
    plane,
    GIVEN,
    ({ url }, response) => isCutOff && url.includes('/member2/proxy') && refusal(503)(response),
  );
  const wait = waiting(karmada.start, 'deploy/web');
  await wait.waitsFor(/member2 cannot be asked/);
  isCutOff = false;
  const { code, stderr } = await wait.ends();
  assert.equal(code, 0, stderr);
  assert.doesNotMatch(stderr, /Warning/);
});

test('a member in pull mode may be out of the reach of the proxy for good', async (t) => {
  const isCutOff = ({ url }, response) => url.includes('/member2/proxy') && refusal(503)(response);
  const karmada = await deployed(t, plane, GIVEN, isCutOff);
  await plane.patch(member('member2'), { spec: { syncMode: 'Pull' } });
  t.after(() => plane.patch(member('member2'), { spec: { syncMode: 'Push' } }));
  const { code, stderr } = await waiting(karmada.start, 'deploy/web').ends();
  assert.equal(code, 0, stderr);
  assert.match(stderr, /Warning: .* although member2 cannot be asked/);
});

test('a copy that its member has altered passes after a while, with a warning', async (t) => {
  const karmada = await deployed(t, plane, GIVEN);
  const { metadata, spec } = karmada.copies.get('member2');
  metadata.managedFields = [{ time: '2999-01-01T00:00:00Z' }];
  spec.replicas = 7;
  const { code, stderr, seconds } = await waiting(karmada.start, 'deploy/web').ends();
  assert.deepEqual([code, seconds >= 10], [0, true], stderr);
  assert.match(stderr, /Warning: .*member2's copy differs from its Work in spec.replicas/);
});

test('it gives a policy that preempts its time to do so', async (t) => {
  const karmada = await deployed(t, plane, GIVEN);
  const urgent = policy('urgent', [WEB], on('member3'), { priority: 9, preemption: 'Always' });
  await plane.create(inNamespace(karmada.namespace, urgent));
  const wait = waiting(karmada.start, 'deploy/web');
  await wait.waitsFor(/another policy may preempt it/, 5000);
  assert.equal((await wait.ends()).code, 0);
});

/** A change that is on its way, behind a server that `restart` can take away and bring back. */
async function midChange(t) {
  const watches = [];
  let fault;
  const karmada = await deployed(t, plane, GIVEN, ({ url }, response) => {
    if (url.includes('watch=')) watches.push(response);
    return fault?.(response, url);
  });
  await karmada.edit([NEW_WEB, WEB_POLICY]);
  const restart = (answerMeanwhile) => {
    fault = answerMeanwhile;
    for (const response of watches.splice(0)) response.destroy();
  };
  return { karmada, restart };
}

for (const [title, fault] of Object.entries({
  'resets every connection': reset,
  'is not ready': refusal(503),
  'has not loaded its roles': refusal(403),
  'refuses only the Works': (response, url) => url.includes('/works') && refusal(403)(response),
})) {
  test(`it survives a server that ${title} for a while`, async (t) => {
    const { karmada, restart } = await midChange(t);
    const wait = waiting(karmada.start, 'deploy/web');
    await wait.waitsFor(/older manifest/, 3000);
    restart(fault);
    await wait.waitsFor(/trying again/, 3000);
    restart(undefined);
    await wait.waitsFor(/older manifest/, 3000);
    await karmada.play(...STAGES);
    const { code, stderr } = await wait.ends();
    assert.equal(code, 0, stderr);
  });
}

test('an outage that outlasts --timeout is named as its cause', async (t) => {
  const { karmada, restart } = await midChange(t);
  const wait = waiting(karmada.start, 'deploy/web --timeout 30s');
  await wait.waitsFor(/older manifest/, 0);
  restart(reset);
  const { code, stderr } = await wait.ends();
  assert.equal(code, 1);
  assert.match(stderr, /^error: timed out after 30s: cannot reach the server/m);
});

for (const [title, fault] of Object.entries(WATCH_FAULTS)) {
  test(`it sees the change arrive despite ${title}`, async (t) => {
    const karmada = await deployed(t, plane, GIVEN);
    await karmada.edit([NEW_WEB, WEB_POLICY]);
    const faulty = await startFaultyProxy(t, plane, fault, (...exchange) =>
      karmada.playMembers(...exchange),
    );
    const wait = waiting(faulty.start, 'deploy/web', { namespace: karmada.namespace });
    t.after(wait.interrupt);
    await wait.waitsFor(/older manifest/, 3000);
    await karmada.play(...STAGES);
    const { code, stderr } = await wait.ends();
    assert.equal(code, 0, stderr);
    assert.ok(faulty.strikes > 0);
  });
}
