// What a preview says of a dip, and of the surge that avoids it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { onFleet } from '../../support/fleet.js';
import { ONE_CORE_EACH } from '../../support/objects.js';
import {
  among,
  DIRECTLY,
  JOB,
  KIOSK,
  member,
  members,
  previewOf,
  running,
  UNHEALTHY,
} from '../../support/situations.js';

const web = (options) =>
  running('web', { placement: among(['b']), spec: ONE_CORE_EACH, ...options });

test('a plain rebalance warns of its dip, and names --surge', async () => {
  const { surge, said } = await previewOf('rebalance deploy/web', [web()]);
  assert.equal(surge, undefined);
  assert.match(said, /dip from 6 to 0 .*--surge/);
});

test('replicas that are not ready cannot dip', async () => {
  const { said } = await previewOf('rebalance deploy/web', [web({ reports: { a: UNHEALTHY } })]);
  assert.doesNotMatch(said, /dip/);
});

test('an eviction dips only if it is Directly', async () => {
  const line = 'failover evict deploy/web --cluster a';
  assert.doesNotMatch((await previewOf(line, [web()])).said, /dip/);
  assert.match((await previewOf(`${line} --purge-mode Directly`, [web()])).said, /dip from 6 to 0/);
});

test('a surge has no dip, and shows its peak and the room that it needs', async () => {
  const partial = web({ on: { a: 3, b: 3 }, placement: among(['a', 'b', 'c']) });
  const objects = [partial, member('c', { cores: 5 })];
  const { surge, said } = await previewOf('rebalance deploy/web --surge', objects);
  assert.deepEqual(surge, { peakReplicas: 8, gains: [{ cluster: 'c', replicas: 2, room: 5 }] });
  assert.doesNotMatch(said, /dip/);
});

test('a surge that does not fit says so', async () => {
  const fleet = [...members({ b: { cores: 2 } }), web()];
  const { stdout } = await onFleet('rebalance deploy/web --surge', fleet);
  assert.match(
    stdout,
    /peaks at 12 replicas, and needs room for 6 on b \(2 fit\)[^]*b is overfilled/,
  );
});

for (const [what, options, named] of [
  ['a Job', JOB, 'job/web'],
  ['what is purged Directly', { spec: DIRECTLY }, 'deploy/web'],
  [
    'what leaves a failed cluster Directly',
    { spec: { failover: { cluster: { purgeMode: 'Directly' } } } },
    'deploy/web',
  ],
]) {
  test(`${what} cannot be surged, and its dip warning does not offer that`, async () => {
    const objects = [web(options)];
    for (const selection of ['--all', `${named} --force`]) {
      assert.equal(
        (await previewOf(`rebalance ${selection} --surge`, objects)).reason,
        'CannotSurge',
      );
    }
    const { stdout } = await onFleet('rebalance --all --surge', [...members(), ...objects]);
    assert.match(stdout, /cannot be surged.*\n {2}\w+ default\/web\n/);
    assert.doesNotMatch((await previewOf(`rebalance ${named}`, objects)).said, /--surge/);
  });
}

test('without a health rule, a graceful move says that Applied is all it knows', async () => {
  for (const line of ['rebalance kiosk/web --surge', 'failover evict kiosk/web --cluster a']) {
    assert.match((await previewOf(line, [web(KIOSK)])).said, /Applied is all that is known/);
  }
});

for (const flag of ['--via rebalancer', '--wait=false']) {
  test(`--surge does not go with ${flag}`, async () => {
    const { code, stderr } = await onFleet(`rebalance deploy/web --surge ${flag}`, [web()]);
    assert.equal(code, 1);
    assert.match(stderr, /^error: --surge goes with neither/);
  });
}
