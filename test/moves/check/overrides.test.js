// Overrides make members differ, and the check judges each by what it has or would get.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { deployment } from '../../support/objects.js';
import { override, patch } from '../../support/plans.js';
import { inNamespace } from '../../support/running.js';
import {
  among,
  claimIn,
  evicted,
  mounting,
  NAME_TAKEN,
  pinned,
  previewOf,
  running,
  STATEFUL,
  statefulSet,
  workOf,
} from '../../support/situations.js';

const TO_B = { placement: among(['b']) };
const DELETES = { whenDeleted: 'Delete' };
const db = (options) => running('db', { ...STATEFUL, ...options });
const ownerOf = (kind, name) => ({ apiVersion: 'apps/v1', kind, name });
const renamed = (manifest, metadata) => ({
  ...manifest,
  metadata: { ...manifest.metadata, ...metadata },
});

function overrideIn(cluster, template, path, value) {
  const policy = override(cluster, [template], patch('add', path, value), {
    clusterNames: [cluster],
  });
  return inNamespace('default', policy);
}

function mountsIn(cluster, claim) {
  const { volumes } = mounting('web', claim).spec.template.spec;
  return overrideIn(cluster, deployment('web'), '/spec/template/spec/volumes', volumes);
}

const reasonOf = async (line, objects) => (await previewOf(line, objects)).reason;

describe('a claim that an override mounts in one member only', () => {
  for (const [first, second] of ['ab', 'ba']) {
    for (const [where, other] of ['ab', 'ba']) {
      const web = running('web', { on: { [first]: 3, [second]: 3 }, placement: among([other]) });
      const objects = [
        web,
        workOf(web, where, mounting('web', 'data')),
        workOf(web, other, deployment('web')),
      ];

      test(`counts on ${where}, when the binding lists ${first} first`, async () => {
        const owned = [...objects, claimIn(where, 'data', ownerOf('Deployment', 'web'))];
        const { reason, said } = await previewOf('rebalance deploy/web', owned);
        assert.equal(reason, 'DeletesData');
        assert.doesNotMatch(said, /stays on/);
        const evict = await previewOf(`failover evict deploy/web --cluster ${where}`, owned);
        assert.match(evict.said, /Held until --delete-data/);
        const { skipped } = await previewOf('rebalance --all --stateless-only', objects);
        assert.match(skipped, /--stateless-only/);
      });
    }
  }

  test('is not asked of a third', async () => {
    const web = running('web', { on: { a: 3, b: 3 }, placement: among(['b', 'c']) });
    const works = [workOf(web, 'a', deployment('web')), workOf(web, 'b', mounting('web', 'data'))];
    const objects = [web, ...works, claimIn('c', 'another')];
    assert.equal(await reasonOf('rebalance deploy/web', objects), undefined);
  });
});

describe('where the overrides are not known, a new cluster', () => {
  const web = running('web', { on: { a: 3, b: 3 }, placement: among(['c']) });

  test('is not taken to need no claim, if each member has its own', async () => {
    const works = ['a', 'b'].map((name) => workOf(web, name, mounting('web', `data-${name}`)));
    assert.equal(await reasonOf('rebalance deploy/web', [web, ...works]), 'MissingClaim');
  });

  test('needs a claim that only an evicted copy does without', async () => {
    const moved = evicted(running('web', { on: { b: 6 } }), 'a', { purge: 'Never' });
    const works = [
      workOf(moved, 'a', deployment('web')),
      workOf(moved, 'b', mounting('web', 'data')),
    ];
    const objects = [moved, ...works, claimIn('c', 'another')];
    assert.equal(await reasonOf('failover evict deploy/web --cluster b', objects), 'MissingClaim');
  });

  test("is searched in the workload's own namespace", async () => {
    const elsewhere = renamed(mounting('web', 'data'), { namespace: 'eu' });
    const objects = [web, workOf(web, 'a', elsewhere), claimIn('c', 'data')];
    assert.equal(await reasonOf('rebalance deploy/web', objects), undefined);
  });
});

describe('the cluster that a workload goes to', () => {
  const web = running('web', TO_B);
  const objects = [
    web,
    deployment('web'),
    workOf(web, 'a', mounting('web', 'data-a')),
    mountsIn('a', 'data-a'),
    mountsIn('b', 'data-b'),
  ];

  test('needs the claim of its own override', async () => {
    const { reason, said } = await previewOf('rebalance deploy/web', [
      ...objects,
      claimIn('b', 'data-a'),
    ]);
    assert.equal(reason, 'MissingClaim');
    assert.match(said, /b lacks .*data-b/);
  });

  test('and no other', async () => {
    const withClaim = [...objects, claimIn('b', 'data-b')];
    assert.equal(await reasonOf('rebalance deploy/web', withClaim), undefined);
  });
});

describe('an override that fails', () => {
  const web = running('web', TO_B);
  const path = '/spec/template/spec/volumes/0/name';
  for (const [name, overriders] of Object.entries({
    plaintext: patch('replace', path, 'data'),
    image: { imageOverrider: [{ predicate: { path }, component: 'Tag', operator: 'remove' }] },
    field: { fieldOverrider: [{ fieldPath: path, json: [{ subPath: '/a', operator: 'remove' }] }] },
  })) {
    test(`keeps a workload from its cluster alone: ${name}`, async () => {
      const failingIn = (cluster) => {
        const policy = override(name, [deployment('web')], overriders, { clusterNames: [cluster] });
        return [web, deployment('web'), inNamespace('default', policy)];
      };
      const { reason, said } = await previewOf('rebalance deploy/web', failingIn('b'));
      assert.equal(reason, 'ApplyFailed');
      assert.match(said, new RegExp(`an override fails: OverridePolicy default/${name}, rule 1`));
      assert.equal(await reasonOf('rebalance deploy/web --force', failingIn('b')), undefined);
      assert.equal(await reasonOf('rebalance deploy/web', failingIn('a')), undefined);
    });
  }
});

describe('a StatefulSet whose Work retains its claims', () => {
  const withWork = (binding) => [binding, workOf(binding, 'a', statefulSet('db'))];

  test('would lose those that it owns in the member', async () => {
    const withClaim = (owner) => [...withWork(db(TO_B)), claimIn('a', 'data-db-0', owner)];
    assert.equal(await reasonOf('rebalance sts/db', withClaim()), undefined);
    assert.equal(
      await reasonOf('rebalance sts/db', withClaim(ownerOf('StatefulSet', 'db'))),
      'DeletesData',
    );
  });

  const SUSPENDED = { suspension: { dispatchingOnClusters: { clusterNames: ['a'] } } };
  for (const [situation, options] of Object.entries({
    'has refused its latest manifest': { reports: { a: NAME_TAKEN } },
    'is suspended': { spec: SUSPENDED },
  })) {
    test(`may lose them in an unread member that ${situation}`, async () => {
      const objects = withWork(db({ ...TO_B, ...options }));
      const { reason, said } = await previewOf('rebalance sts/db', objects);
      assert.equal(reason, 'DeletesData');
      assert.match(said, new RegExp(`assumed, since .*${situation}`));
      const read = [...objects, claimIn('a', 'data-db-0')];
      assert.equal(await reasonOf('rebalance sts/db', read), undefined);
    });
  }

  test('is not evicted Directly where that would hold a copy that may still run', async () => {
    const objects = withWork(db({ reports: { a: NAME_TAKEN } }));
    const line = 'failover evict sts/db --cluster a --purge-mode Directly';
    assert.equal(await reasonOf(line, objects), 'CannotPurge');
  });

  test('would lose some under an override that the move brings into force', async () => {
    const objects = [...withWork(db({ placement: among(['a', 'b']) })), statefulSet('db')];
    const path = '/spec/persistentVolumeClaimRetentionPolicy';
    const deleting = (cluster) =>
      overrideIn(cluster, statefulSet('db'), path, { whenScaled: 'Delete' });
    assert.equal(await reasonOf('rebalance sts/db', [...objects, deleting('b')]), undefined);
    assert.equal(await reasonOf('rebalance sts/db', [...objects, deleting('a')]), 'DeletesData');
  });

  for (const name of ['a-db', 'z-db']) {
    test(`would lose those of the Work that a rename to ${name} left behind`, async () => {
      const binding = db(TO_B);
      const works = [
        renamed(workOf(binding, 'a', renamed(statefulSet('db'), { name })), { name }),
        workOf(binding, 'a', statefulSet('db', DELETES)),
      ].toSorted((a, b) => a.metadata.name.localeCompare(b.metadata.name));
      assert.equal(await reasonOf('rebalance sts/db', [binding, ...works]), 'DeletesData');
    });
  }
});

for (const metadata of [{ name: 'web-eu' }, { namespace: 'eu' }]) {
  test(`a copy with another ${Object.keys(metadata)[0]} owns its claim under that`, async () => {
    const web = running('web', TO_B);
    const manifest = renamed(mounting('web', 'data'), metadata);
    const claim = claimIn('a', 'data', ownerOf('Deployment', manifest.metadata.name));
    const objects = [
      web,
      workOf(web, 'a', manifest),
      renamed(claim, { namespace: metadata.namespace ?? 'default' }),
    ];
    assert.equal(await reasonOf('rebalance deploy/web --force', objects), 'DeletesData');
  });
}

test('a copy is preserved only if its Work says so too', async () => {
  const binding = db({ ...TO_B, spec: { preserveResourcesOnDeletion: true } });
  const withWork = (preserveResourcesOnDeletion) => {
    const work = workOf(binding, 'a', statefulSet('db', DELETES));
    return [binding, { ...work, spec: { ...work.spec, preserveResourcesOnDeletion } }];
  };
  assert.equal(await reasonOf('rebalance sts/db', withWork(true)), undefined);
  assert.equal(await reasonOf('rebalance sts/db', withWork(false)), 'DeletesData');
});

test('a held copy is judged by its own Work', async () => {
  const moving = evicted(db({ on: { c: 6 } }), 'a', { before: { a: 3, b: 3 } });
  const binding = pinned(moving, 'b', moving.metadata.name, 3);
  const { reason, said } = await previewOf('failover release sts/db --force', [
    binding,
    workOf(binding, 'a', statefulSet('db')),
    workOf(binding, 'b', statefulSet('db', DELETES)),
    workOf(binding, 'c', statefulSet('db')),
  ]);
  assert.equal(reason, 'DeletesData');
  assert.match(said, /deleted from b/);
});
