// Our merge and defaults against what kubectl apply leaves on a real server.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { loadAll } from 'js-yaml';
import { differences } from '../../src/base/diff.ts';
import { withoutNulls } from '../../src/base/json.ts';
import { applyManifest } from '../../src/kube/apply/apply.ts';
import { changedImmutableField } from '../../src/kube/apply/immutable.ts';
import { prune } from '../../src/propagation/prune.ts';
import { EDITS, REFUSED_EDITS } from '../kube/apply/edits.js';
import { sharedControlPlane } from '../support/control-plane.js';
import { crd } from '../support/crds.js';
import { directoryWith } from '../support/run.js';

const CHART = loadAll(readFileSync(new URL('../kube/apply/chart.yaml', import.meta.url), 'utf8'));

const plane = sharedControlPlane({ crds: [crd('shop.example.com/v1', 'Kiosk', 'Namespaced')] });

function kubectl(line, items) {
  const cwd = directoryWith({ config: plane.kubeconfig() });
  const args = [...line.split(' '), '--kubeconfig=config', '--cache-dir=cache', '-f', '-'];
  const input = JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
  return spawnSync(process.env.TEST_KUBECTL, args, { cwd, input, encoding: 'utf8' });
}

function applied(manifests) {
  const { status, stdout, stderr } = kubectl('apply -o json', manifests);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout).items;
}

async function chartInNewNamespace() {
  const namespace = await plane.newNamespace();
  return structuredClone(CHART).map((each) => ({
    ...each,
    metadata: { ...each.metadata, namespace },
  }));
}

const nameOf = ({ kind, metadata }) => (metadata.name === 'shop' ? kind : metadata.name);
const byName = (objects) => Object.fromEntries(objects.map((each) => [nameOf(each), each]));

/** Each field in which a member's manifest would differ from ours, but for a new Job's UID. */
function mismatches(manifests, before, after) {
  const content = (object) => withoutNulls(prune(object));
  return manifests.flatMap((manifest, at) =>
    differences(content(applyManifest(manifest, before[at])), content(after[at]))
      .filter(({ path }) => !path.includes('controller-uid'))
      .map(
        (each) =>
          `${nameOf(manifest)} ${each.path}: ours ${JSON.stringify(each.before)}, stored ${JSON.stringify(each.after)}`,
      ),
  );
}

test('a new object gets the defaults that the server gives it', async () => {
  const manifests = await chartInNewNamespace();
  const stored = [];
  for (const manifest of manifests) {
    const { apiVersion, kind, metadata } = manifest;
    const plural = `${kind.toLowerCase().replace(/y$/, 'ie').replace(/ss$/, 'sse')}s`;
    const root = apiVersion === 'v1' ? '/api' : '/apis';
    stored.push(
      await plane.request(
        'POST',
        `${root}/${apiVersion}/namespaces/${metadata.namespace}/${plural}`,
        manifest,
      ),
    );
  }
  assert.deepEqual(mismatches(manifests, [], stored), []);
});

test('each edit is merged as kubectl merges it', async (t) => {
  const manifests = await chartInNewNamespace();
  let live = [];
  for (const [name, edit] of Object.entries(EDITS)) {
    await t.test(name, async () => {
      await edit(byName(manifests), plane);
      const before =
        live.length > 0 ? JSON.parse(kubectl('get -o json', manifests).stdout).items : [];
      live = applied(manifests);
      assert.deepEqual(mismatches(manifests, before, live), []);
      const refused = before.filter((old, at) =>
        changedImmutableField(old, old, applyManifest(manifests[at], old)),
      );
      assert.deepEqual(refused.map(nameOf), []);
    });
  }
});

test('what the server refuses to change is found', async (t) => {
  const manifests = await chartInNewNamespace();
  const live = byName(applied(manifests));
  for (const [name, field, edit] of REFUSED_EDITS) {
    await t.test(`${name} ${field}`, () => {
      const manifest = structuredClone(byName(manifests)[name]);
      edit(manifest);
      assert.match(kubectl('apply --dry-run=server', [manifest]).stderr, /is invalid/);
      const path = changedImmutableField(manifest, live[name], applyManifest(manifest, live[name]));
      assert.equal(path?.join('.'), field);
    });
  }
});
