// What a pod refers to and Karmada does not send, as status and plan both tell it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { onFleet } from '../support/fleet.js';
import { policy, withChange, workload } from '../support/plans.js';
import { BOTH, running } from '../support/running.js';

function manifestsWith(envFrom) {
  const web = workload('web', { container: { envFrom } });
  return [web, policy('web', [web], BOTH)];
}

async function statusWith(manifests) {
  const scene = await running(manifests);
  scene.sicken('member1');
  return (await onFleet('status deploy/web', scene.objects)).stdout;
}

const configMap = (name, optional) => ({ configMapRef: { name, optional } });

for (const [title, envFrom, needed] of [
  ['an optional ConfigMap', [configMap('app', true)], []],
  ['the ConfigMap that every namespace has', [configMap('kube-root-ca.crt')], []],
  [
    'a ConfigMap that is optional only once',
    [configMap('app', true), configMap('app')],
    ['ConfigMap app'],
  ],
  [
    'a Secret with the name of an optional ConfigMap',
    [configMap('app', true), { secretRef: { name: 'app' } }],
    ['Secret app'],
  ],
]) {
  test(`${title} is ${needed.length > 0 ? '' : 'not '}missed`, async () => {
    const manifests = manifestsWith(envFrom);
    const { stdout, stderr } = await withChange('plan', { apply: manifests });
    for (const said of [await statusWith(manifests), stdout + stderr]) {
      const missed = said.match(/(ConfigMap|Secret) \S+(?=, which Karmada does not send)/g);
      assert.deepEqual([...new Set(missed)], needed, said);
    }
  });
}

test('many missing dependencies are each named, and not counted as clusters', async () => {
  const names = ['a', 'b', 'c', 'd', 'e', 'f'];
  const said = await statusWith(manifestsWith(names.map((name) => configMap(name))));
  for (const name of names) assert.match(said, new RegExp(`it needs ConfigMap ${name},`));
  assert.doesNotMatch(said, /more clusters/);
});
