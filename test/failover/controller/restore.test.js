// `failover run --restore-after 10m`, for a workload that was evicted from a at minute 0.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { decideOn, MINUTE, minutesOn, settled } from '../../support/decisions.js';
import { condition, dependency, PACKED, sharesOf } from '../../support/objects.js';
import {
  among,
  annotated,
  CORDONED,
  DEAD,
  DIRECTLY,
  evicted,
  JOB,
  PURGED,
  ready,
  running,
  STATEFUL,
  statefulSet,
  surging,
  UNHEALTHY,
} from '../../support/situations.js';

const options = { restore: { after: 10 * MINUTE, timeout: 5 * MINUTE } };
const at = (minutes, situation) => ({ now: minutesOn(minutes), options, ...situation });

const away = (settings) =>
  evicted(
    running('web', { on: { b: 6 }, placement: among(['a', 'b'], PACKED), ...settings }),
    'a',
    { ...PURGED, before: { a: 6 } },
  );

function reporting(binding, reports) {
  const aggregatedStatus = Object.entries(reports).map(([clusterName, report]) => ({
    clusterName,
    ...report,
  }));
  return { ...binding, status: { ...binding.status, aggregatedStatus } };
}

const held = ({ spec }) => sharesOf(spec.requiredBy?.[0]?.clusters);

test('the wait runs from when the cluster became Ready', () => {
  const lastTransitionTime = new Date(minutesOn(30)).toISOString();
  const clusters = {
    a: { status: { conditions: [{ ...condition('Ready', 'True'), lastTransitionTime }] } },
  };
  const { write, until } = decideOn(away(), at(39, { clusters }));
  assert.deepEqual([write, until], [undefined, minutesOn(40)]);
  assert.deepEqual(settled(away(), at(40, { clusters })).events, ['Restoring']);
});

test('the old replicas are held until the new ones serve', () => {
  const { binding } = settled(away(), at(10));
  assert.deepEqual([sharesOf(binding.spec.clusters), held(binding)], [{ a: 6 }, { b: 6 }]);
  assert.deepEqual(settled(reporting(binding, { a: ready(5), b: ready(6) }), at(11)).events, []);

  const done = settled(reporting(binding, { a: ready(6), b: ready(6) }), at(11));
  assert.deepEqual(
    [done.events, held(done.binding), done.binding.spec.suspension],
    [['MoveFinished'], {}, undefined],
  );
  assert.deepEqual(
    done.binding.metadata.annotations,
    running('web', { placement: binding.spec.placement }).metadata.annotations,
  );
});

test('one that goes back renews the quarantine, and doubles the wait each time', () => {
  let binding = away();
  let minute = 10;
  for (const wait of [20, 40]) {
    const begun = settled(binding, at(minute));
    assert.deepEqual(begun.events, ['Restoring']);
    minute += 6;
    const back = settled(reporting(begun.binding, { a: UNHEALTHY, b: ready(6) }), at(minute));
    ({ binding } = back);
    assert.deepEqual(back.events, ['MoveReverted', 'Quarantined']);
    assert.deepEqual([sharesOf(binding.spec.clusters), held(binding)], [{ b: 6 }, {}]);
    assert.equal(back.until, minutesOn(minute + wait));
    binding = reporting(binding, { b: ready(6) });
    minute += wait;
  }
});

describe('nothing is restored', () => {
  const claim = dependency('PersistentVolumeClaim', 'data', away());
  for (const [situation, binding, settings] of [
    ['without the flag', away(), { options: {} }],
    ['to a cluster that is down', away(), { clusters: { a: DEAD } }],
    ['over the rate limit', away(), { options: { ...options, mayEvictAt: minutesOn(61) } }],
    ['while it is paused', annotated(away(), { 'kubectl-karmada.io/pause-failover': true })],
    ['that mounts a claim', away(), { others: [claim] }],
    ['that has claim templates', away(STATEFUL), { template: statefulSet('web') }],
    ['that may have them', away(STATEFUL)],
    ['that is a Job', away(JOB)],
    ['that is purged Directly', away({ spec: DIRECTLY })],
  ]) {
    test(situation, () => assert.equal(decideOn(binding, at(60, settings)).write, undefined));
  }

  test('to a cordoned cluster, and an Event says so', () => {
    const { write, warning } = decideOn(away(), at(60, { clusters: { a: CORDONED } }));
    assert.deepEqual([write, warning.reason], [undefined, 'NotRestored']);
    assert.match(warning.message, /a is cordoned/);
  });
});

describe("a command's surge that was left open", () => {
  const deadline = new Date(minutesOn(5)).toISOString();
  const open = (report) =>
    surging(
      running('web', { on: { b: 6 }, reports: { a: ready(6), b: report } }),
      { a: 6 },
      { deadline },
    );

  test('is left to the command until its deadline', () => {
    const { write, until } = decideOn(open(ready(6)), at(4));
    assert.deepEqual([write, until], [undefined, minutesOn(5)]);
  });

  for (const [outcome, report, placement] of [
    ['finished if the new replicas serve', ready(6), { b: 6 }],
    ['put back if they do not', UNHEALTHY, { a: 6 }],
  ]) {
    test(`is then ${outcome}`, () => {
      const { binding } = settled(open(report), at(5));
      assert.deepEqual([sharesOf(binding.spec.clusters), held(binding)], [placement, {}]);
    });
  }
});

test('a custom kind is not restored while the claims that it may own cannot be read', () => {
  const kiosk = away({ apiVersion: 'shop.example.com/v1', kind: 'Kiosk' });
  assert.deepEqual(settled(kiosk, at(10)).events, []);
});
