// A plan follows the control plane's release, and says where that is in doubt.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { EVENLY, weighted } from '../support/objects.js';
import {
  actionsOf,
  configMap,
  customization,
  itemNamed,
  job,
  member,
  MEMBERS,
  on,
  override,
  patch,
  planOf,
  policy,
  settled,
  withChange,
  workload,
} from '../support/plans.js';
import { somewhereIn } from '../support/releases.js';
import { BOTH, IMAGE, WEB, WEB_POLICY } from '../support/running.js';

/** `given` has settled on the same release. `edit` may then alter the fleet. */
async function planOn(version, { given = [], members = MEMBERS, edit, flags = '', ...change }) {
  const fleet = await settled(given, members, version);
  edit?.(fleet);
  return planOf({ fleet, flags: `--all --karmada-version ${version} ${flags}`, ...change });
}

const itemOn = async (version, scene, name = 'web') =>
  itemNamed(await planOn(version, scene), name);
const specsOf = ({ manifests }, field) => Object.values(manifests).map(({ spec }) => spec[field]);
const named = (objects, kind) => objects.find((each) => each.kind === kind);

const settings = configMap('settings', { a: '1' });
const reading = (name, ...maps) =>
  workload(name, {
    container: { envFrom: maps.map((each) => ({ configMapRef: { name: each } })) },
  });
const FOLLOWED = { propagateDeps: true };

describe('what a policy may say', () => {
  const placed = (placement) => policy('web', [WEB], placement);
  const purging = (purgeMode) =>
    policy('web', [WEB], BOTH, {
      ...FOLLOWED,
      failover: { application: { decisionConditions: {}, purgeMode } },
    });
  const foreign = (each) => ({
    ...each,
    spec: {
      ...each.spec,
      resourceSelectors: [{ apiVersion: 'v1', kind: 'Secret', namespace: 'shop' }],
    },
  });
  const emptying = override('empty', [settings], { fieldOverrider: [{ fieldPath: '/data/a' }] });
  const overflowing = placed({
    clusterAffinities: [
      {
        affinityName: 'near',
        clusterNames: ['member1'],
        overflowAffinities: [{ affinityName: 'far', clusterNames: ['member2'] }],
      },
    ],
    replicaScheduling: { replicaDivisionPreference: 'Aggregated' },
  });

  /** An object, a release that accepts it, its neighbour that does not, and why. */
  const CASES = {
    Graciously: [purging('Graciously'), 'v1.18', 'v1.19', /purgeMode must be one of/],
    Immediately: [purging('Immediately'), 'v1.18', 'v1.19', /purgeMode must be one of/],
    'an Lt toleration': [
      placed({ clusterTolerations: [{ key: 'a', operator: 'Lt', value: '1' }] }),
      'v1.17',
      'v1.18',
      /Equal or Exists/,
    ],
    'an empty field overrider': [emptying, 'v1.17', 'v1.18', /either json or yaml/],
    'a selector for another namespace': [foreign(WEB_POLICY), 'v1.16', 'v1.17', /own namespace/],
    "an override's selector for another namespace": [
      foreign(override('image', [WEB], patch('replace', IMAGE, 'a'))),
      'v1.16',
      'v1.17',
      /own namespace/,
    ],
    overflowAffinities: [overflowing, 'v1.18', 'v1.17', /not a field that Karmada v1\.17 has/],
    workloadAffinity: [
      placed({ workloadAffinity: { affinity: { groupByLabelKey: 'app' } } }),
      'v1.17',
      'v1.16',
      /not a field that Karmada v1\.16 has/,
    ],
  };

  for (const [title, [object, accepting, refusing, reason]] of Object.entries(CASES)) {
    test(`${accepting} accepts ${title}, and ${refusing} does not`, async () => {
      const runOn = (version) =>
        withChange(`plan --karmada-version ${version}`, { apply: [object] });
      const [accepted, refused] = [await runOn(accepting), await runOn(refusing)];
      assert.deepEqual([accepted.code, refused.code], [0, 1], accepted.stderr);
      assert.match(refused.stderr, reason);
    });
  }

  test('where several releases fit, one that refuses is enough', async () => {
    const fleet = [somewhereIn(16, 17), ...MEMBERS];
    const { code, stderr } = await withChange('plan', { fleet, apply: [foreign(WEB_POLICY)] });
    assert.equal(code, 1);
    assert.match(stderr, /v1\.16 accepts it/);
  });

  test('with --validate warn, a field that the release lacks has no effect', async () => {
    const scene = {
      given: [workload('web', { replicas: 2, cpu: '80' })],
      apply: [overflowing],
      flags: '--validate warn',
    };
    const older = await planOn('v1.17', scene);
    assert.match(older.stderr, /v1\.17 drops the field .*overflowAffinities/);
    assert.ok(itemNamed(older, 'web').unschedulable);
    assert.equal((await itemOn('v1.18', scene)).after.length, 2);
  });

  test('an empty field overrider empties its field', async () => {
    const given = [settings, policy('settings', [settings], on('member1'))];
    const { manifests } = await itemOn('v1.17', { given, apply: [emptying] }, 'settings');
    assert.deepEqual(manifests.member1.data, { a: '' });
  });
});

describe('claims', () => {
  const byLabel = policy('web', [], BOTH, {
    resourceSelectors: [
      { apiVersion: 'apps/v1', kind: 'Deployment', labelSelector: { matchLabels: { app: 'web' } } },
    ],
  });
  const stale = {
    given: [WEB, byLabel],
    edit: (fleet) => (named(fleet, 'Deployment').metadata.labels.app = 'other'),
  };

  test("before v1.18, a policy's new label releases what it no longer matches", async () => {
    const apply = [{ ...byLabel, metadata: { name: 'web', annotations: { team: 'a' } } }];
    assert.equal((await itemOn('v1.17', { ...stale, apply })).policy.after, null);
    assert.equal((await itemOn('v1.18', { ...stale, apply })).policy.after.name, 'web');
  });

  test('a policy that is applied as it was releases nothing', async () => {
    assert.equal((await itemOn('v1.17', { ...stale, apply: [byLabel] })).policy.after.name, 'web');
  });

  test('from v1.19, a new schedulePriority needs its class', async () => {
    const schedulePriority = {
      priorityClassSource: 'KubePriorityClass',
      priorityClassName: 'high',
    };
    const urgent = policy('web', [WEB], BOTH, { schedulePriority });
    const scene = { given: [WEB, WEB_POLICY], apply: [urgent] };
    assert.match((await itemOn('v1.19', scene)).warnings.join(), /PriorityClass high/);
    assert.equal((await itemOn('v1.18', scene)).exact, true);
    const edited = { given: [WEB, urgent], apply: [workload('web', { replicas: 3 })] };
    assert.equal((await itemOn('v1.19', edited)).exact, true);
  });
});

describe('rules', () => {
  const evenly = (each) => policy('web', [each], { ...BOTH, ...EVENLY }, FOLLOWED);
  const replicaSet = { ...reading('web', 'settings'), kind: 'ReplicaSet' };
  const scene = { given: [replicaSet, settings], apply: [evenly(replicaSet)] };

  test('v1.15 sends a whole ReplicaSet to each cluster, without its dependencies', async () => {
    const [older, newer] = [await planOn('v1.15', scene), await planOn('v1.16', scene)];
    assert.deepEqual(specsOf(itemNamed(older, 'web'), 'replicas'), [4, 4]);
    assert.deepEqual(specsOf(itemNamed(newer, 'web'), 'replicas'), [2, 2]);
    assert.equal(itemNamed(older, 'settings'), undefined);
    assert.equal(itemNamed(newer, 'settings').after.length, 2);
  });

  test('where several releases fit, only what they disagree on is not exact', async () => {
    const api = workload('api');
    const fleet = [somewhereIn(15, 16), ...(await settled([...scene.given, api]))];
    const plan = await planOf({ fleet, apply: [...scene.apply, policy('api', [api], BOTH)] });
    assert.match(itemNamed(plan, 'web').warnings.join(), /if Karmada is v1\.16, it goes to/);
    assert.equal(itemNamed(plan, 'api').exact, true);
  });

  test('a kind whose Lua came later has no rule to be in doubt about', async () => {
    const service = workload('web', { apiVersion: 'ray.io/v1', kind: 'RayService' });
    const change = { given: [service], apply: [evenly(service)] };
    assert.equal((await itemOn('v1.16', change)).exact, true);
    assert.match((await itemOn('v1.17', change)).warnings.join(), /bundled Lua/);
  });

  test('before v1.17, a binding without replicas is not revised', async () => {
    const kiosk = workload('web', { apiVersion: 'shop.example.com/v1', kind: 'Kiosk' });
    const rules = customization('kiosk', kiosk, {
      replicaResource: 'function GetReplicas(o) return 0, {resourceRequest = {cpu = "1"}} end',
      replicaRevision: 'function ReviseReplica(o, n) o.spec.replicas = n return o end',
    });
    const change = {
      given: [kiosk, rules, policy('web', [kiosk], on('member1'))],
      edit: (fleet) => (named(fleet, 'ResourceBinding').spec.clusters = [{ name: 'member1' }]),
      apply: [override('mirror', [kiosk], patch('replace', IMAGE, 'mirror/nginx'))],
    };
    assert.deepEqual(specsOf(await itemOn('v1.16', change), 'replicas'), [4]);
    assert.deepEqual(specsOf(await itemOn('v1.17', change), 'replicas'), [0]);
  });

  test("before v1.18, an override for a zone needs all of a cluster's zones", async () => {
    const fieldSelector = { matchExpressions: [{ key: 'zone', operator: 'In', values: ['a'] }] };
    const change = {
      members: [
        member('member1', { spec: { zones: ['a', 'b'] } }),
        member('member2', { spec: { zones: ['a'] } }),
      ],
      given: [WEB, WEB_POLICY],
      apply: [
        override('mirror', [WEB], patch('replace', IMAGE, 'mirror/nginx'), { fieldSelector }),
      ],
    };
    assert.deepEqual(actionsOf(await itemOn('v1.17', change)), {
      member1: 'none',
      member2: 'update',
    });
    assert.deepEqual(actionsOf(await itemOn('v1.18', change)), {
      member1: 'update',
      member2: 'update',
    });
  });

  test('before v1.19, an eviction with Immediately keeps no Work', async () => {
    const change = {
      given: [WEB, WEB_POLICY],
      edit(fleet) {
        const { spec } = named(fleet, 'ResourceBinding');
        spec.clusters = spec.clusters.filter(({ name }) => name === 'member1');
        spec.gracefulEvictionTasks = [
          { fromCluster: 'member2', purgeMode: 'Immediately', producer: 'a', reason: 'b' },
        ];
      },
      apply: [override('mirror', [WEB], patch('replace', IMAGE, 'mirror/nginx'))],
    };
    assert.equal(actionsOf(await itemOn('v1.18', change)).member2, 'delete');
    assert.equal(actionsOf(await itemOn('v1.19', change)).member2, 'none');
  });
});

describe('completions', () => {
  const batch = job('batch', { parallelism: 3, completions: 5 });
  const shared = (weights) => policy('batch', [batch], weighted(weights));
  const uneven = shared({ member1: 1, member2: 2 });

  test('v1.15 rounds in favour of the largest share', async () => {
    const scene = { given: [batch], apply: [uneven] };
    const [older, newer] = [
      await itemOn('v1.15', scene, 'batch'),
      await itemOn('v1.16', scene, 'batch'),
    ];
    assert.deepEqual([specsOf(older, 'completions'), older.exact], [[1, 4], true]);
    assert.deepEqual([specsOf(newer, 'completions'), newer.exact], [[2, 3], true]);
  });

  test('on v1.15, equal shares leave open who gets the odd one', async () => {
    const apply = [shared({ member1: 1, member2: 1, member3: 1 })];
    const { exact, warnings } = await itemOn('v1.15', { given: [batch], apply }, 'batch');
    assert.equal(exact, false);
    assert.match(warnings.join(), /hands out completions in the order/);
  });

  const reordered = {
    given: [batch, uneven],
    edit: (fleet) => named(fleet, 'ResourceBinding').spec.clusters.reverse(),
    apply: [
      override('mark', [batch], { labelsOverrider: [{ operator: 'add', value: { a: 'b' } }] }),
    ],
  };
  const BY_PATCH = {
    'v1.16.4': [3, 2],
    'v1.16.5': [2, 3],
    'v1.17.1': [3, 2],
    'v1.17.2': [2, 3],
    'v1.18': [2, 3],
  };

  for (const [version, counts] of Object.entries(BY_PATCH)) {
    test(`${version} gives ${counts.join(' and ')} where the binding is not in name order`, async () => {
      const item = await itemOn(version, reordered, 'batch');
      assert.deepEqual([specsOf(item, 'completions'), item.exact], [counts, true]);
    });
  }

  test('without the patch, that is not exact', async () => {
    const { exact, warnings } = await itemOn('v1.17', reordered, 'batch');
    assert.equal(exact, false);
    assert.match(warnings.join(), /if Karmada is v1\.17\.0 to v1\.17\.1, .*--karmada-version/);
  });
});

describe('dependencies', () => {
  const [web, api] = [reading('web', 'settings'), reading('api', 'settings')];
  const preserving = policy('web', [web], on('member1'), {
    ...FOLLOWED,
    preserveResourcesOnDeletion: true,
  });
  const given = [settings, web, api, preserving, policy('api', [api], on('member2'), FOLLOWED)];

  test("on v1.15, one that is shared takes the last writer's settings", async () => {
    const scene = { given, apply: [policy('api', [api], on('member3'), FOLLOWED)] };
    const [older, newer] = [
      await itemOn('v1.15', scene, 'settings'),
      await itemOn('v1.16', scene, 'settings'),
    ];
    assert.deepEqual([actionsOf(older).member2, older.exact], ['delete', true]);
    assert.deepEqual([actionsOf(newer).member2, newer.exact], ['orphan', true]);
  });

  test('from v1.16, a pin may keep a setting that no policy has any more', async () => {
    const edit = (fleet) => {
      const { metadata, spec } = fleet.find((each) => each.metadata.name === 'settings-configmap');
      const { namespace, name } = metadata;
      spec.requiredBy.push({ namespace, name, clusters: [{ name: 'member3' }] });
    };
    const off = { ...FOLLOWED, preserveResourcesOnDeletion: false };
    const scene = { given, apply: [policy('web', [web], on('member2'), off)] };
    const { exact, warnings } = await itemOn('v1.16', { ...scene, edit }, 'settings');
    assert.equal(exact, false);
    assert.match(warnings.join(), /it is pinned/);
    assert.doesNotMatch((await itemOn('v1.16', scene, 'settings')).warnings.join(), /pinned/);
    const older = await itemOn('v1.15', { ...scene, edit }, 'settings');
    assert.doesNotMatch(older.warnings.join(), /pinned/);
  });

  test('on v1.15, parents that differ and are woken together race', async () => {
    const scene = { given, apply: [configMap('settings', { a: '2' })] };
    assert.match((await itemOn('v1.15', scene, 'settings')).warnings.join(), /last to write wins/);
    assert.equal((await itemOn('v1.16', scene, 'settings')).exact, true);
  });

  test('before v1.15.3, only an edit of the first of a kind is noticed', async () => {
    const both = reading('web', 'settings', 'texts');
    const scene = {
      given: [
        settings,
        configMap('texts', { a: '1' }),
        both,
        policy('web', [both], on('member1'), FOLLOWED),
      ],
      apply: [configMap('texts', { a: '2' })],
    };
    const resultOn = async (version) => {
      const item = await itemOn(version, scene, 'texts');
      return [actionsOf(item).member1, item.exact];
    };
    assert.deepEqual(await resultOn('v1.15.2'), ['none', true]);
    assert.deepEqual(await resultOn('v1.15.3'), ['update', true]);
    assert.deepEqual(await resultOn('v1.15'), ['update', false]);
  });
});

test('before v1.15 nothing is exact, whether or not it is scheduled', async () => {
  const given = [WEB, WEB_POLICY];
  for (const change of [
    override('mirror', [WEB], patch('replace', IMAGE, 'a')),
    policy('web', [WEB], on('member3')),
  ]) {
    const { exact, warnings } = await itemOn('v1.13', { given, apply: [change] });
    assert.equal(exact, false);
    assert.equal(warnings.filter((each) => each.includes('yours is v1.13')).length, 1);
  }
});
