// `wait` returns once the latest change has arrived, and at no stage before.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sharedControlPlane } from '../support/control-plane.js';
import { weighted } from '../support/objects.js';
import { deployed, FOR_PIPELINES, STAGES } from '../support/pipeline.js';
import { asYaml, configMap, on, override, patch, policy, workload } from '../support/plans.js';
import { BOTH, IMAGE, NEW_WEB, WEB, WEB_POLICY } from '../support/running.js';
import { waiting } from '../support/waiting.js';

const plane = sharedControlPlane(FOR_PIPELINES);

const mirror = (image) =>
  override('mirror', [WEB], patch('replace', IMAGE, image), { clusterNames: ['member2'] });
const shared = (weights) => {
  const web = workload('web', { replicas: 4 });
  return [web, policy('web', [web], weighted(weights))];
};
const settings = (colour) => {
  const map = configMap('web', { colour });
  return [map, policy('web', [map], BOTH)];
};

// `awaits` has, for each stage that the change needs, what `wait` says until that is played.
for (const [title, { before = [WEB, WEB_POLICY], after, awaits }] of Object.entries({
  "a template's edit": {
    after: [NEW_WEB, WEB_POLICY],
    awaits: {
      bind: /older manifest/,
      schedule: /scheduler has not answered/,
      render: /older manifest/,
      apply: /still has an earlier version/,
      report: /still has an earlier version/,
    },
  },
  "a policy's edit": {
    after: [WEB, policy('web', [WEB], on('member1', 'member3'))],
    awaits: {
      bind: /binding does not have the latest edit/,
      schedule: /scheduler has not answered/,
      render: /member3/,
      apply: /not applied on member3/,
      report: /not applied on member3/,
    },
  },
  "a policy's edit that only shifts replicas": {
    before: shared({ member1: 3, member2: 1 }),
    after: shared({ member1: 1, member2: 3 }),
    awaits: {
      bind: /binding does not have the latest edit/,
      schedule: /scheduler has not answered/,
      render: /older manifest, which differs in spec.replicas/,
      apply: /member1 still runs 2 old replicas/,
      report: /member1 still runs 2 old replicas/,
    },
  },
  "an override's edit": {
    before: [WEB, WEB_POLICY, mirror('mirror/nginx:1.0')],
    after: [WEB, WEB_POLICY, mirror('mirror/nginx:2.0')],
    awaits: {
      render: /member2 has an older manifest/,
      apply: /member2's copy differs from its Work/,
      report: /member2 has not reported on the latest version/,
    },
  },
  "a ConfigMap's edit": {
    before: settings('red'),
    after: settings('blue'),
    awaits: { render: /older manifest/, apply: /copy differs from its Work in data.colour/ },
  },
})) {
  test(`after ${title} it passes on no old condition`, async (t) => {
    const karmada = await deployed(t, plane, before);
    await karmada.edit(after);
    const files = { 'change.yaml': asYaml(after) };
    const wait = waiting(karmada.start, '-f change.yaml', { files });
    for (const [stage, reason] of Object.entries(awaits)) {
      await wait.waitsFor(reason);
      await karmada.play(stage);
    }
    const { code, stdout, stderr } = await wait.ends();
    assert.deepEqual(
      [code, stdout],
      [0, `${after[0].kind} ${karmada.namespace}/web is ready\n`],
      stderr,
    );
    assert.doesNotMatch(stderr, /Warning/);
    assert.deepEqual(karmada.proxy.writes(), []);
  });
}

test('what has arrived already passes while the clock stands still', async (t) => {
  const karmada = await deployed(t, plane, [WEB, WEB_POLICY]);
  const { code, stdout, stderr } = await waiting(karmada.start, 'deploy/web -o json').done;
  const [{ state, ready, desired }] = JSON.parse(stdout).items;
  assert.deepEqual([code, stderr, state, ready, desired], [0, '', 'Ready', 4, 4]);
});

test('a pipe gets one line for each change, however often it looks', async (t) => {
  const karmada = await deployed(t, plane, [WEB, WEB_POLICY]);
  const sick = { health: 'Unhealthy', status: {} };
  await karmada.report({ member1: sick, member2: sick });
  const wait = waiting(karmada.start, 'deploy/web');
  await wait.waitsFor(/member1/);
  await karmada.report({ member2: sick });
  await wait.waitsFor(/member2/);
  await karmada.report();
  const name = `Deployment ${karmada.namespace}/web`;
  const expected = `${name} (0/4 ready): it is Unhealthy on member1, with 0 of 2 ready
${name} (2/4 ready): it is Unhealthy on member2, with 0 of 2 ready
`;
  assert.equal((await wait.ends()).stderr, expected);
});

test('a terminal gets live progress', async (t) => {
  const karmada = await deployed(t, plane, [WEB, WEB_POLICY]);
  await karmada.edit([NEW_WEB, WEB_POLICY]);
  const wait = karmada.start('wait deploy/web', { terminal: { columns: 120 } });
  await wait.sees(/web \(4\/4 ready\): member1 has an older manifest/);
  await karmada.play(...STAGES);
  const { code, stdout } = await wait.done;
  assert.equal(code, 0);
  assert.match(stdout, /web is ready/);
});

test('--for applied waits for the members to have it, and not for its health', async (t) => {
  const karmada = await deployed(t, plane, [WEB, WEB_POLICY]);
  await karmada.edit([NEW_WEB, WEB_POLICY]);
  await karmada.play('bind', 'schedule', 'render');
  const wait = waiting(karmada.start, 'deploy/web --for applied');
  await wait.waitsFor(/earlier version/);
  karmada.apply();
  await karmada.report({ member2: { health: 'Unhealthy' } });
  const { code, stdout } = await wait.ends();
  assert.deepEqual([code, stdout], [0, `Deployment ${karmada.namespace}/web is applied\n`]);
});

test('--for deleted waits for the template, the binding, the Works and the copies', async (t) => {
  const karmada = await deployed(t, plane, [WEB, WEB_POLICY]);
  const wait = waiting(karmada.start, 'deploy/web --for deleted');
  for (const [reason, remove] of [
    [/control plane still has it/, () => plane.delete(karmada.template)],
    [/binding is still there/, () => plane.delete(karmada.binding)],
    [/still on member1 and member2/, () => karmada.copies.delete('member1')],
    [
      /still on member1 and member2/,
      () => Promise.all(karmada.works.map((work) => plane.delete(work))),
    ],
    [/still on member2$/, () => karmada.copies.delete('member2')],
  ]) {
    await wait.waitsFor(reason, 3000);
    await remove();
  }
  const { code, stdout } = await wait.ends();
  assert.deepEqual([code, stdout], [0, `Deployment ${karmada.namespace}/web is deleted\n`]);
});

const RELOCATED = override('elsewhere', [WEB], patch('replace', '/metadata/namespace', 'other'));

test('a member is asked for its copy in the namespace that an override gave it', async (t) => {
  const asked = [];
  const karmada = await deployed(t, plane, [WEB, WEB_POLICY, RELOCATED], ({ url }) => {
    asked.push(...(/\/proxy\/.*\/namespaces\/([^/]+)/.exec(url)?.slice(1) ?? []));
    return false;
  });
  const { code, stdout, stderr } = await karmada.start('status deploy/web --pods').done;
  assert.match(stdout, /member1 +no report/);
  assert.equal(code, 0, stderr);
  assert.deepEqual(new Set(asked), new Set(['other']));
});

test('it fails early on a namespace that an override has changed, whatever the binding says', async (t) => {
  const karmada = await deployed(t, plane, [WEB, WEB_POLICY, RELOCATED]);
  const { code, stdout, stderr, seconds } = await waiting(karmada.start, 'deploy/web').ends();
  assert.equal(code, 1);
  assert.match(stderr, /an override has renamed it to Deployment other\/web on member1/);
  assert.doesNotMatch(stdout + stderr, /✓ member/);
  assert.ok(seconds < 10, `${seconds} s`);
});

test('--for deleted waits for a Work whose manifest an override has moved', async (t) => {
  const karmada = await deployed(t, plane, [WEB, WEB_POLICY, RELOCATED]);
  const [work, other] = karmada.works;
  work.spec.workload.manifests[0].metadata.annotations = {
    'resourcebinding.karmada.io/namespace': karmada.namespace,
    'resourcebinding.karmada.io/name': 'web-deployment',
  };
  await plane.patch(work, { spec: work.spec });
  for (const each of [karmada.template, karmada.binding, other]) await plane.delete(each);
  karmada.copies.clear();
  const wait = waiting(karmada.start, 'deploy/web --for deleted');
  await wait.waitsFor(/still on member1$/, 3000);
  await plane.delete(work);
  assert.equal((await wait.ends()).code, 0);
});

test('--for deleted warns of a copy that a member keeps', async (t) => {
  const karmada = await deployed(t, plane, [WEB, WEB_POLICY]);
  for (const each of [karmada.template, karmada.binding, ...karmada.works]) {
    await plane.delete(each);
  }
  karmada.copies.delete('member1');
  karmada.copies.get('member2').metadata.labels = {};
  const { code, stderr } = await waiting(karmada.start, 'deploy/web --for deleted').ends();
  assert.equal(code, 0);
  assert.match(stderr, /^Warning: member2 keeps a Deployment .*web that Karmada does not manage/m);
  assert.doesNotMatch(stderr, /member1/);
});
