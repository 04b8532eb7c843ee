// What the server or Karmada's webhook would refuse is an error, at the line to mend.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { onFleet } from '../support/fleet.js';
import { BY_ROOM, cluster, weighted } from '../support/objects.js';
import {
  asYaml,
  configMap,
  customization,
  object,
  on,
  override,
  patch,
  planOf,
  policy,
  selectorOf,
  settled,
  withChange,
  workload,
} from '../support/plans.js';
import { inNamespace } from '../support/running.js';

const web = workload('web');
const placing = (placement) => policy('main', [web], placement);
const setting = (spec) => policy('main', [web], {}, spec);
const spreading = (...spreadConstraints) => placing({ spreadConstraints });
const overriding = (overriders) => override('eu', [web], overriders);
const inField = (fields) => overriding({ fieldOverrider: [{ fieldPath: '/data/a', ...fields }] });
const group = (affinityName, more) => ({ affinityName, clusterNames: ['member1'], ...more });
const byField = (key, operator) =>
  placing({
    clusterAffinity: { fieldSelector: { matchExpressions: [{ key, operator, values: ['x'] }] } },
  });
const withSpec = (each, spec) => ({ ...each, spec: { ...each.spec, ...spec } });
const given = [web, placing({})];

/** The manifest, the end of the error, and text on the line that it names. */
const REFUSED = [
  [policy('main', [], {}), /needs at least one selector/, 'resourceSelectors'],
  [
    setting({ resourceSelectors: [{ ...selectorOf(web), namespace: 'shop' }] }),
    /own namespace, default/,
    'namespace: shop',
  ],
  [
    setting({ preemption: 'Always', resourceSelectors: [{ ...selectorOf(web), name: undefined }] }),
    /needs a name, since preemption/,
    '- apiVersion',
  ],
  [
    setting({ schedulerName: 'other' }),
    /cannot be changed from default-scheduler/,
    'schedulerName',
  ],
  [setting({ priority: 'high' }), /spec.priority/, 'priority'],
  [setting({ activationPreference: 'lazy' }), /must be one of Lazy/, 'activationPreference'],
  [
    setting({ propagateDep: true }),
    /not a field that Karmada has[^]*did you mean propagateDeps/,
    'propagateDep',
  ],
  [
    setting({ failover: { application: { decisionConditions: {} } } }),
    /needs propagateDeps/,
    'application',
  ],
  [
    setting({ suspension: { dispatching: true, dispatchingOnClusters: { clusterNames: ['a'] } } }),
    /cannot go with dispatching/,
    'dispatchingOnClusters',
  ],
  [
    placing({ ...on('member1'), clusterAffinities: [group('a')] }),
    /cannot go with clusterAffinity/,
    'clusterAffinities',
  ],
  [
    placing({ clusterAffinities: [group('a'), group('a')] }),
    /\[1\].affinityName repeats/,
    'affinityName: a',
  ],
  [
    placing({ clusterAffinities: [group('a', { overflowAffinities: [group('b')] })] }),
    /needs dynamic weights/,
    'overflowAffinities',
  ],
  [
    placing({ ...BY_ROOM, clusterAffinities: [group('a', { overflowAffinities: [group('a')] })] }),
    /repeats an affinityName/,
    'overflowAffinities',
  ],
  [byField('name', 'In'), /provider, region, zone/, 'key: name'],
  [byField('zone', 'Exists'), /In, NotIn/, 'operator: Exists'],
  [
    placing({ clusterTolerations: [{ key: 'a', operator: 'Gt', value: '1' }] }),
    /Equal or Exists/,
    'operator: Gt',
  ],
  [placing(weighted({ member1: 0 })), /must be 1 or more/, 'weight: 0'],
  [spreading({ spreadByField: 'cluster', spreadByLabel: 'rack' }), /has both/, 'spreadByField'],
  [spreading({ spreadByField: 'cluster' }, { minGroups: 2 }), /by cluster again/, 'minGroups'],
  [spreading({ spreadByField: 'region' }), /must also spread by cluster/, 'spreadConstraints'],
  [spreading({ minGroups: 3, maxGroups: 2 }), /is below minGroups/, 'maxGroups'],
  [
    withSpec(overriding({}), { targetCluster: { clusterNames: ['a'] } }),
    /cannot go with overrideRules/,
    'targetCluster',
  ],
  [overriding(patch('move', '/a', 1)), /one of add, remove, replace/, 'operator: move'],
  [
    overriding({ labelsOverrider: [{ operator: 'add', value: { a: 'b c' } }] }),
    /invalid value for the label a/,
    'operator: add',
  ],
  [
    overriding({ annotationsOverrider: [{ operator: 'add', value: { 'a b': 'c' } }] }),
    /invalid key "a b"/,
    'operator: add',
  ],
  [
    overriding({ imageOverrider: [{ component: 'tag', operator: 'add' }] }),
    /did you mean Tag/,
    'component',
  ],
  [inField({}), /needs either json or yaml/, 'fieldPath'],
  [inField({ json: [{ subPath: '/a', operator: 'add' }] }), /needs a value/, 'subPath'],
  [
    inField({ yaml: [{ subPath: '/a', operator: 'remove', value: 1 }] }),
    /takes no value/,
    'subPath',
  ],
  [workload('web', { replicas: '3' }), /spec.replicas must be a count/, 'replicas'],
  [
    workload('web', { container: { env: [{ name: 'A', value: 1 }] } }),
    /env\[0\].value must be a string[^]*quotes/,
    'value: 1',
  ],
  [workload('web', { cpu: 'lots' }), /requests.cpu must be/, 'cpu: lots'],
  [workload('web', { labels: { a: 'b c' } }), /not a valid label/, 'a: b c'],
  [
    workload('web', {
      spec: { selector: { matchExpressions: [{ key: 'app', operator: 'Exists' }] } },
    }),
    /spec.selector cannot be changed/,
    'selector',
  ],
  [
    workload('cart', { spec: { selector: web.spec.selector } }),
    /does not match the labels of its pods/,
    'selector',
  ],
  [setting({ priority: 3e9 }), /must fit in 32 bits/, 'priority'],
  [cluster('a.b'), /not a valid name for a cluster/, 'name: a.b'],
  [cluster('new', { spec: { syncMode: 'push' } }), /did you mean Push/, 'syncMode'],
  [cluster('new', { spec: { region: 'a b' } }), /valid label value/, 'region'],
  [
    cluster('member1', { spec: { taints: [{ key: 'a', effect: 'PreferNoSchedule' }] } }),
    /one of NoSchedule, NoExecute/,
    'effect',
  ],
  [
    workload('web', { metadata: { label: { a: 'b' } } }),
    /metadata.label is not a field[^]*did you mean labels/,
    'label:',
  ],
  [{ ...web, kind: 'deploymnet' }, /no kind deploymnet in apps[^]*did you mean Deployment/, 'kind'],
  [{ ...setting({}), kind: 'PropogationPolicy' }, /did you mean PropagationPolicy/, 'kind'],
  [{ ...overriding({}), kind: 'Overridepolicy' }, /did you mean OverridePolicy/, 'kind'],
  [workload('Web_1'), /metadata.name is not a valid name/, 'name: Web_1'],
  [workload('cart', { pod: { containers: null } }), /containers is missing/, 'containers'],
  [workload('cart', { spec: { selector: undefined } }), /spec.selector is missing/, 'spec'],
  [configMap('settings', { port: 80 }), /data.port must be a string/, 'port'],
  [
    object('v1', 'Secret', 'keys', { data: { key: 'plain text' } }),
    /data.key must be base64/,
    'key:',
  ],
  [{ ...web, metadata: {} }, /has no metadata.name/, 'metadata'],
  [customization('broken', web, { replicaResource: 'function (' }), /near/, 'luaScript'],
];

for (const [manifest, message, culprit] of REFUSED) {
  test(`${manifest.kind}: ${message.source}`, async () => {
    const apply = asYaml([configMap('first'), manifest]);
    const { code, stdout, stderr } = await withChange('plan', { given, apply });
    assert.deepEqual([code, stdout], [1, '']);
    assert.match(stderr, message);
    const [, line] = /^error: change\.yaml:(\d+)/.exec(stderr);
    assert.match(apply.split('\n')[line - 1], new RegExp(culprit));
  });
}

const protectedWeb = workload('web', {
  labels: { 'resourcetemplate.karmada.io/deletion-protected': 'Always' },
});
const sizing = (name) =>
  customization(name, web, { replicaResource: 'function GetReplicas(o) return 1, nil end' });

for (const [line, scene, message] of [
  ['plan', { given: [protectedWeb], remove: [web] }, /gone\.yaml:1: deleting .* would be refused/],
  ['plan', { given: [sizing('a')], apply: [sizing('b')] }, /change\.yaml:\d+/],
  ['plan', { given, apply: [web], remove: [web] }, /both applied and deleted/],
  [
    'plan -n shop',
    { apply: [workload('web', { metadata: { namespace: 'a' } })] },
    /not that of -n/,
  ],
  ['plan', { apply: '# the chart rendered nothing\n' }, /no objects in change\.yaml/],
  ['plan', {}, /give a change/],
  ['plan -f - --delete -', {}, /only once/],
  ['plan --add-cluster member4', {}, /go together/],
  ['plan --add-cluster member1 --like member2', {}, /"member1" already/],
  ['plan --add-cluster New_1 --like member2', {}, /not a valid name/],
  ['plan --remove-cluster membr1', {}, /no cluster "membr1"[^]*did you mean/],
]) {
  test(`${line}: ${message.source}`, async () => {
    const { code, stdout, stderr } = await withChange(line, scene);
    assert.deepEqual([code, stdout], [1, '']);
    assert.match(stderr, message);
  });
}

test('every refused object is reported at once', async () => {
  const { stderr } = await withChange('plan', { apply: [policy('a', []), web, policy('b', [])] });
  assert.equal(stderr.match(/would be refused/g).length, 2);
});

test('--validate=warn drops an unknown field, as Karmada would', async () => {
  const apply = [setting({ propagateDep: true })];
  const { stderr, items } = await planOf({ given, apply, flags: '--validate=warn' });
  assert.match(stderr, /change\.yaml:\d+: Karmada drops the field spec\.propagateDep/);
  assert.deepEqual(items, []);
});

test('an object that is given twice, or is not there to delete, is a warning', async () => {
  const apply = [workload('web', { replicas: 9 }), web];
  const { stderr, totals } = await planOf({ given, apply, remove: [workload('cart')] });
  assert.match(stderr, /given twice[^]*cart is not deleted: it does not exist/);
  assert.equal(totals.objects, 0);
});

// An unset value in a chart gives these.
for (const [field, manifest] of Object.entries({
  apiVersion: setting({ resourceSelectors: [{ ...selectorOf(web), apiVersion: '' }] }),
  kind: setting({ resourceSelectors: [{ ...selectorOf(web), kind: '' }] }),
  key: placing({
    clusterAffinity: { labelSelector: { matchExpressions: [{ key: '', operator: 'Exists' }] } },
  }),
  fieldPath: inField({ fieldPath: '', json: [{ subPath: '/a', operator: 'remove' }] }),
})) {
  test(`an empty ${field} in a policy is no internal error`, async () => {
    const planned = await withChange('plan', { given, apply: [manifest] });
    const fleet = [...(await settled(given)), inNamespace('default', manifest)];
    for (const { stdout, stderr } of [planned, await onFleet('status', fleet)]) {
      assert.doesNotMatch(stderr, /internal error/i);
      assert.match(stdout + stderr, /web|Policy/);
    }
  });
}

for (const field of ['component', 'operator']) {
  test(`an image overrider with an empty ${field} is refused`, async () => {
    const overrider = { component: 'Tag', operator: 'replace', value: '2', [field]: '' };
    const apply = [overriding({ imageOverrider: [overrider] })];
    const { code, stderr } = await withChange('plan', { given, apply });
    assert.match(stderr, new RegExp(`imageOverrider\\[0\\]\\.${field}`));
    assert.equal(code, 1);
  });
}
