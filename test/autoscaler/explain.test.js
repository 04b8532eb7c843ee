import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertFails } from '../support/rules.js';
import {
  autoscaler,
  externalMetric,
  metricValue,
  objectMetric,
  pods,
  workload,
} from '../support/autoscalers.js';
import { itemsOf, onFleet } from '../support/fleet.js';
import { binding, BY_ROOM, cluster, condition, ONE_CORE_EACH } from '../support/objects.js';

const FAST = { scaleUp: { policies: [{ type: 'Pods', value: 100, periodSeconds: 15 }] } };
const ONE_POLICY = { labels: { 'clusterpropagationpolicy.karmada.io/permanent-id': 'shared' } };
const ALL = ['member1', 'member2', 'member3'];
const perPod = { name: 'cpu', target: { type: 'AverageValue', averageValue: '50m' } };

async function explained(objects, algorithm) {
  const [item] = await itemsOf(`fhpa explain web --algorithm ${algorithm}`, objects);
  return item;
}

// Each: Karmada's number, the corrected one, what the warning says, and the fleet.
const DEFECTS = [
  [
    3,
    8,
    /calibrated twice/,
    [
      autoscaler({ metrics: [objectMetric({ type: 'AverageValue', averageValue: '10' })] }),
      ...workload({ member1: 4, member2: 4, member3: 4 }, { duplicated: true }),
      ...ALL.flatMap((member) => [...pods(member, 4, '0'), metricValue(member, '80')]),
    ],
  ],
  [
    2,
    6,
    /pods of one name/,
    [
      autoscaler(),
      ...workload({ member1: 3, member2: 3 }),
      ...pods('member1', 3, '90m', { prefix: 'web' }),
      ...pods('member2', 3, '10m', { prefix: 'web' }),
    ],
  ],
  [
    12,
    8,
    /not scheduled yet/,
    [autoscaler(), ...workload({ member1: 5 }, { replicas: 8 }), ...pods('member1', 5, '75m')],
  ],
  [
    5,
    10,
    /lost cluster shrinks/,
    [
      autoscaler({ metrics: [objectMetric({ type: 'Value', value: '100' })] }),
      ...workload({ member1: 5, member2: 5 }, { down: 'member2' }),
      ...pods('member1', 5, '0'),
      metricValue('member1', '50'),
    ],
  ],
  [
    2,
    4,
    /not bound to/,
    [
      autoscaler({ metrics: [{ type: 'Resource', resource: perPod }] }),
      ...workload({ member1: 4 }),
      ...pods('member1', 4, '50m'),
      ...pods('member2', 4, '0'),
    ],
  ],
  [
    4,
    8,
    /another namespace/,
    [
      autoscaler(),
      ...workload({ member1: 4 }, { metadata: ONE_POLICY }),
      binding('web', { namespace: 'before', on: { member2: 4 }, metadata: ONE_POLICY }),
      ...pods('member1', 4, '100m'),
    ],
  ],
  [
    8,
    4,
    /native sidecars/,
    [autoscaler(), ...workload({ member1: 4 }), ...pods('member1', 4, '50m', { sidecar: true })],
  ],
  [
    1,
    100,
    /overflows/,
    [
      autoscaler({ metrics: [objectMetric({ type: 'Value', value: '1' })], behavior: FAST }),
      ...workload({ member1: 10 }),
      ...pods('member1', 10, '0'),
      metricValue('member1', '300M'),
    ],
  ],
  [
    4,
    8,
    /crashes the controller/,
    [
      autoscaler({ metrics: [objectMetric({ type: 'Value', averageValue: '10' })] }),
      ...workload({ member1: 4 }),
      ...pods('member1', 4, '0'),
      metricValue('member1', '80'),
    ],
  ],
  [
    5,
    4,
    /tolerance is discarded/,
    [
      autoscaler({ behavior: { scaleUp: { tolerance: '0.3' } } }),
      ...workload({ member1: 4 }),
      ...pods('member1', 4, '60m'),
    ],
  ],
  [
    5,
    10,
    /cannot be read/,
    [
      autoscaler(),
      ...workload({ member1: 5, member2: 5 }, { down: 'member2' }),
      ...pods('member1', 5, '25m'),
    ],
  ],
];

for (const [theirs, ours, cause, objects] of DEFECTS) {
  test(`${cause.source}: Karmada gives ${theirs}, and the corrected algorithm ${ours}`, async () => {
    const [karmada, corrected] = [
      await explained(objects, 'karmada'),
      await explained(objects, 'corrected'),
    ];
    assert.deepEqual([karmada.desiredReplicas, corrected.desiredReplicas], [theirs, ours]);
    assert.match(karmada.warnings.join('\n'), cause);
    assert.match(karmada.warnings.join('\n'), new RegExp(`the corrected one ${ours}`));
  });
}

test('no replicas is a failure to Karmada, and switches the corrected algorithm off', async () => {
  const objects = [autoscaler(), ...workload({})];
  const outcome = async (algorithm) => {
    const { desiredReplicas, conditions } = await explained(objects, algorithm);
    return [desiredReplicas, conditions[0].reason];
  };
  assert.deepEqual(await outcome('karmada'), [0, 'FailedGetTargetClusters']);
  assert.deepEqual(await outcome('corrected'), [0, 'ScalingDisabled']);
});

test('a Duplicated workload shows its fleet total, and the hot cluster that the average hides', async () => {
  const { stdout } = await onFleet('fhpa explain', [
    autoscaler({ maxReplicas: 6 }),
    ...workload({ member1: 2, member2: 2, member3: 2 }, { duplicated: true }),
    ...ALL.flatMap((member) => pods(member, 2, member === 'member1' ? '100m' : '25m')),
  ]);
  assert.match(stdout, /member1 is hot/);
  assert.match(stdout, /2 in each of 3 is 6 in all, and at most 18/);
});

test('a malformed External metric is reported with its FederatedHPA', async () => {
  const zero = externalMetric({ combine: 'sum' }, { type: 'Value', value: '0' });
  for (const [metadata, cause] of [
    [zero, /must be above zero/],
    [externalMetric({}), /combine: sum/],
    [externalMetric({ combine: 'all' }), /combine must be sum or max/],
  ]) {
    const result = await onFleet('fhpa explain', [
      autoscaler({ metadata }),
      ...workload({ member1: 1 }),
    ]);
    assertFails(result, /FederatedHPA default\/web is malformed: .*external-metrics/, cause);
  }
});

test('the algorithm that the controller recorded is followed', async () => {
  const metadata = { annotations: { 'kubectl-karmada.io/fhpa-algorithm': 'corrected' } };
  const [item] = await itemsOf('fhpa explain', [
    autoscaler({ metadata }),
    ...workload({ member1: 4 }),
    ...pods('member1', 4, '50m', { sidecar: true }),
  ]);
  assert.deepEqual([item.algorithm, item.desiredReplicas], ['corrected', 4]);
});

const CRON = {
  apiVersion: 'autoscaling.karmada.io/v1alpha1',
  kind: 'CronFederatedHPA',
  metadata: { name: 'nightly', namespace: 'default' },
};
const annotated = (name, value) =>
  autoscaler({ metadata: { annotations: { [`kubectl-karmada.io/${name}`]: value } } });
const cronOn = (kind) => ({ ...CRON, spec: { scaleTargetRef: { kind, name: 'web' } } });
const malformed = (object) => ({ ...object, spec: { ...object.spec, replicas: 'six' } });

// Each: the objects that are added to a valid fleet, and its one warning.
const WARNINGS = {
  'a history that is not JSON': [
    [annotated('fhpa-history', '{')],
    /fhpa-history is malformed, so earlier proposals .* not a JSON object/,
  ],
  'a history with a bad field': [
    [annotated('fhpa-history', '{"proposals":[{"at":1}],"added":[],"removed":[]}')],
    /fhpa-history is malformed.*: proposals\[0\].replicas is missing/,
  ],
  'an unknown algorithm': [
    [annotated('fhpa-algorithm', 'best')],
    /fhpa-algorithm is ignored: "best" is not karmada or corrected/,
  ],
  'a CronFederatedHPA of the workload': [
    [cronOn('Deployment')],
    /nightly changes the same replicas/,
  ],
  'a CronFederatedHPA of the FederatedHPA': [
    [cronOn('FederatedHPA')],
    /nightly changes its bounds/,
  ],
  'a malformed CronFederatedHPA': [
    [CRON, { ...CRON, metadata: { name: 'elsewhere', namespace: 'other' } }],
    /cannot tell if a CronFederatedHPA .* default\/nightly is malformed: spec is missing/,
  ],
  'a malformed namesake': [
    [malformed(binding('web', { namespace: 'before', metadata: ONE_POLICY }))],
    /another namespace's binding .* before\/web-deployment is malformed/,
  ],
  'a malformed cluster': [
    [{ ...cluster('odd'), spec: { taints: 'none' } }],
    /Cluster odd is malformed/,
  ],
};

for (const [name, [objects, warning]] of Object.entries(WARNINGS)) {
  test(`${name} gives a warning, and the decision stands`, async () => {
    const [item] = await itemsOf('fhpa explain -A', [
      autoscaler(),
      ...workload({ member1: 4 }, { metadata: ONE_POLICY }),
      ...pods('member1', 4, '100m'),
      ...objects,
    ]);
    assert.deepEqual([item.desiredReplicas, item.warnings.length], [8, 1]);
    assert.match(item.warnings[0], warning);
  });
}

test('a malformed binding is not taken for a missing one', async () => {
  const objects = [autoscaler(), ...workload({ member1: 4 }), malformed(binding('web'))];
  const [{ reason, message }] = (await explained(objects, 'karmada')).conditions;
  assert.equal(reason, 'FailedGetBinding');
  assert.match(message, /web-deployment is malformed: spec.replicas/);
});

test('a malformed FederatedHPA fails the command only when it is the one that is named', async () => {
  const other = autoscaler({ metadata: { name: 'other' }, maxReplicas: 'what /web is' });
  const objects = [autoscaler(), other, ...workload({ member1: 1 })];
  assert.equal((await explained(objects, 'karmada')).name, 'web');
  assertFails(await onFleet('fhpa explain other', objects), /default\/other is malformed/);
});

test('a failure in the status is shown beside the arithmetic, with what Karmada lacks', async () => {
  const failure = {
    type: 'ScalingActive',
    status: 'False',
    reason: 'FailedGetResourceMetric',
    message: 'no API',
  };
  const conditions = [failure, condition('ScalingLimited', 'False', 'DesiredWithinRange')];
  const objects = [
    { ...autoscaler(), status: { conditions } },
    ...workload({ member1: 4 }),
    ...pods('member1', 4, '100m'),
  ];
  const item = await explained(objects, 'karmada');
  assert.deepEqual([item.desiredReplicas, item.recordedFailures], [8, [failure]]);
  const { stdout } = await onFleet('fhpa explain web', objects);
  assert.match(stdout, /4 → 8 replicas.*its autoscaler reports that nothing scales/);
  assert.match(stdout, /by its own status, nothing scales \(FailedGetResourceMetric\): no API/);
  assert.match(stdout, /karmada-metrics-adapter/);
});

const byRoom = (spec, status) =>
  binding('web', {
    on: { member1: 4 },
    placement: BY_ROOM,
    spec: { ...ONE_CORE_EACH, ...spec },
    status,
  });
const withRoomFor = (cores) => ALL.map((name) => cluster(name, { cores }));
const [POD] = pods('member1', 1, '0', { prefix: 'waiting' });
const NO_NODE = { phase: 'Pending', conditions: [condition('PodScheduled', 'False')] };

// Each: the objects that replace or join those of a workload that wants 8, and its warnings.
const SCHEDULING = {
  'there is just enough room': [
    [byRoom(), ...withRoomFor(0), cluster('member2', { cores: 4 })],
    [],
  ],
  'there is too little room': [
    [byRoom(), ...withRoomFor(1)],
    [/resource summaries, 8 replicas cannot be scheduled/],
  ],
  'the scheduler has failed': [
    [
      byRoom(
        { replicas: 8 },
        { conditions: [condition('Scheduled', 'False', 'Unschedulable', 'full')] },
      ),
    ],
    [/^8 replicas cannot be scheduled \(Unschedulable: full\), so it stays at member1=4$/],
  ],
  'a pod has no Node': [[{ ...POD, status: NO_NODE }], [/1 pod in member1 cannot be scheduled/]],
};

for (const [name, [objects, expected]] of Object.entries(SCHEDULING)) {
  test(`it says whether the wanted replicas can run, when ${name}`, async () => {
    const fleet = [autoscaler(), ...workload({ member1: 4 }), ...pods('member1', 4, '100m')];
    const { desiredReplicas, warnings } = await explained([...fleet, ...objects], 'corrected');
    assert.deepEqual([desiredReplicas, warnings.length], [8, expected.length], warnings.join('\n'));
    expected.forEach((pattern, index) => assert.match(warnings[index], pattern));
  });
}
