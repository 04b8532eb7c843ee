// What an older release has made is not behind, although the newest would make something else.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { itemsOf, onFleet } from '../support/fleet.js';
import { EVENLY, weighted } from '../support/objects.js';
import {
  configMap,
  job,
  member,
  override,
  patch,
  policy,
  settled,
  workload,
} from '../support/plans.js';
import { somewhereIn } from '../support/releases.js';
import { BOTH, IMAGE, manifestOf, WEB, WEB_POLICY } from '../support/running.js';

async function isBehind(flags, objects) {
  const items = await itemsOf(`status ${flags}`, objects);
  assert.ok(items.length > 0);
  return items.some(({ problems }) =>
    problems.some(({ reason, message }) => reason === 'Behind' && /binding|manifest/.test(message)),
  );
}

const replicaSet = workload('web', { kind: 'ReplicaSet' });
const batch = job('batch', { parallelism: 3, completions: 5 });
const BATCH = [batch, policy('batch', [batch], weighted({ member1: 2, member2: 1 }))];
const inZone = {
  fieldSelector: { matchExpressions: [{ key: 'zone', operator: 'In', values: ['a'] }] },
};
const settings = configMap('settings', { a: '1' });
const reader = workload('web', {
  container: { envFrom: [{ configMapRef: { name: 'settings' } }] },
});

/** The manifests, a release that makes something else of them than the next, and that next one. */
const CASES = {
  'a ReplicaSet': [
    [replicaSet, policy('web', [replicaSet], { ...BOTH, ...EVENLY })],
    'v1.15',
    'v1.16',
  ],
  "a Job's completions": [BATCH, 'v1.15', 'v1.16'],
  'an override by zone': [
    [WEB, WEB_POLICY, override('mirror', [WEB], patch('replace', IMAGE, 'mirror/nginx'), inZone)],
    'v1.17',
    'v1.18',
  ],
  "a dependency that has its parent's preservation, and a policy of its own": [
    [
      settings,
      reader,
      policy('settings', [settings], BOTH),
      policy('web', [reader], BOTH, { propagateDeps: true, preserveResourcesOnDeletion: true }),
    ],
    'v1.15',
    'v1.16',
  ],
};

const ZONED = [member('member1', { spec: { zones: ['a', 'b'] } }), member('member2')];

for (const [title, [given, older, newer]] of Object.entries(CASES)) {
  test(`${title}, as ${older} leaves it`, async () => {
    const objects = await settled(given, ZONED, older);
    assert.equal(await isBehind(`--karmada-version ${older}`, objects), false);
    assert.equal(await isBehind(`--karmada-version ${newer}`, objects), true);
  });
}

test('where several releases fit, what any of them has made is up to date', async () => {
  for (const version of ['v1.15', 'v1.16']) {
    const objects = [somewhereIn(15, 16), ...(await settled(BATCH, ZONED, version))];
    assert.equal(await isBehind('', objects), false, version);
    assert.doesNotMatch((await onFleet('render job/batch', objects)).stderr, /out of date/);
    manifestOf(objects.find(({ kind }) => kind === 'Work')).spec.completions = 1;
    assert.equal(await isBehind('', objects), true, version);
  }
});

test('completions that went by position are up to date unless the patch rules that out', async () => {
  const objects = await settled(BATCH, ZONED, 'v1.17');
  objects.find(({ kind }) => kind === 'ResourceBinding').spec.clusters.reverse();
  const [first, second] = objects.filter(({ kind }) => kind === 'Work').map(manifestOf);
  [first.spec.completions, second.spec.completions] = [
    second.spec.completions,
    first.spec.completions,
  ];
  assert.equal(await isBehind('--karmada-version v1.17.1', objects), false);
  assert.equal(await isBehind('--karmada-version v1.17', objects), false);
  assert.equal(await isBehind('--karmada-version v1.17.2', objects), true);
});

test('a release that is not modelled is named', async () => {
  const { stderr } = await onFleet(
    'status --karmada-version v1.13',
    await settled([WEB, WEB_POLICY]),
  );
  assert.match(stderr, /rules of v1\.15, .* yours is v1\.13/);
});
