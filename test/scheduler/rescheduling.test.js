// When the scheduler acts on a binding, and which affinity group it then uses.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { BY_ROOM, DUPLICATED, EVENLY, LONG_AGO, sharesOf } from '../support/objects.js';
import { fresh, steady, withRoom } from '../support/scheduling.js';

const LATER = '2024-01-01T00:00:01Z';
const group = (affinityName, ...clusterNames) => ({ affinityName, clusterNames });
const observing = (name) => ({ schedulerObservingAffinityName: name });
const applied = (placement) => ({
  annotations: { 'policy.karmada.io/applied-placement': JSON.stringify(placement) },
});

describe('a binding with all its replicas on one of two equal clusters', () => {
  const STAYS = { a: 6 };
  const IS_DIVIDED = { a: 3, b: 3 };
  const TRIGGERED = { rescheduleTriggeredAt: LATER };
  const inGroups = (...clusterAffinities) => ({ ...EVENLY, clusterAffinities });
  const TWO_GROUPS = inGroups(group('main', 'a', 'b'), group('spare', 'b'));

  for (const [rule, options, expected] of [
    ['is scheduled by a trigger after its last scheduling', { spec: TRIGGERED }, IS_DIVIDED],
    ['ignores a trigger at that very time', { spec: { rescheduleTriggeredAt: LONG_AGO } }, STAYS],
    [
      'ignores a trigger if it has no lastScheduledTime',
      { spec: TRIGGERED, status: { lastScheduledTime: undefined } },
      STAYS,
    ],
    ['is scheduled when its replicas grow', { replicas: 8 }, { a: 4, b: 4 }],
    ['is scheduled when its replicas shrink', { replicas: 4 }, { a: 2, b: 2 }],
    ['is always scheduled if it is Duplicated', { placement: DUPLICATED }, { a: 6, b: 6 }],
    [
      'is scheduled when its placement differs from the applied one',
      { metadata: applied({ ...EVENLY, clusterAffinity: { clusterNames: ['a'] } }) },
      IS_DIVIDED,
    ],
    [
      'takes an empty string for an absent field',
      {
        placement: { ...EVENLY, clusterTolerations: [{ key: 'k' }] },
        metadata: applied({ ...EVENLY, clusterTolerations: [{ key: 'k', value: '' }] }),
      },
      STAYS,
    ],
    [
      'is scheduled when the group in use changes',
      {
        placement: TWO_GROUPS,
        status: observing('main'),
        metadata: applied(inGroups(group('main', 'a'), group('spare', 'b'))),
      },
      IS_DIVIDED,
    ],
    [
      'ignores a change to another group',
      {
        placement: TWO_GROUPS,
        status: observing('main'),
        metadata: applied(inGroups(group('main', 'a', 'b'), group('spare', 'a'))),
      },
      STAYS,
    ],
    [
      'is scheduled when the group in use is gone',
      {
        placement: TWO_GROUPS,
        status: observing('old'),
        metadata: applied(inGroups(group('old', 'a'))),
      },
      IS_DIVIDED,
    ],
    [
      'is left alone while it is being deleted',
      { spec: TRIGGERED, metadata: { deletionTimestamp: LONG_AGO } },
      STAYS,
    ],
    [
      "is left alone without a policy's label",
      { spec: TRIGGERED, metadata: { labels: {} } },
      STAYS,
    ],
    [
      "is scheduled with a cluster policy's label",
      {
        spec: TRIGGERED,
        metadata: { labels: { 'clusterpropagationpolicy.karmada.io/permanent-id': 'id' } },
      },
      IS_DIVIDED,
    ],
  ]) {
    test(rule, async () => {
      const { after } = await steady(withRoom({ a: 9, b: 9 }), { on: { a: 6 }, ...options });
      assert.deepEqual(sharesOf(after), expected);
    });
  }
});

describe('clusterAffinities', () => {
  const [SMALL, MEDIUM, LARGE, NONE] = ['small', 'medium', 'large', 'none'].map((name) =>
    group(name, name),
  );

  for (const { rule, run, groups, expected, fails = false, ...options } of [
    {
      rule: 'the first group that works is used, although a later one has more room',
      run: steady,
      groups: [MEDIUM, LARGE],
      expected: { medium: 5 },
    },
    {
      rule: 'a group that no cluster fits is passed over',
      run: steady,
      groups: [NONE, MEDIUM, LARGE],
      expected: { medium: 5 },
    },
    {
      rule: 'a group with too little room is passed over',
      run: steady,
      groups: [SMALL, LARGE],
      expected: { large: 5 },
    },
    {
      rule: 'a steady run goes on to a later group, and never back',
      run: steady,
      groups: [LARGE, SMALL, MEDIUM],
      on: { small: 1 },
      status: observing('small'),
      expected: { medium: 5 },
    },
    {
      rule: "if all fail, the first one's error stands: too little room keeps the targets",
      run: fresh,
      groups: [SMALL, NONE],
      on: { small: 1 },
      fails: true,
      expected: { small: 1 },
    },
    {
      rule: "if all fail, the first one's error stands: no fit empties them",
      run: fresh,
      groups: [NONE, SMALL],
      on: { small: 1 },
      fails: true,
      expected: {},
    },
  ]) {
    test(rule, async () => {
      const clusters = withRoom({ small: 2, medium: 9, large: 99 });
      const placement = { ...BY_ROOM, clusterAffinities: groups };
      const { after, unschedulable } = await run(clusters, { replicas: 5, placement, ...options });
      assert.deepEqual([sharesOf(after), unschedulable !== undefined], [expected, fails]);
    });
  }
});
