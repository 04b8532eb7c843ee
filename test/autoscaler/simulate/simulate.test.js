import assert from 'node:assert/strict';
import { test } from 'node:test';
import { autoscaler, externalMetric } from '../../support/autoscalers.js';
import { itemsOf, onFleet } from '../../support/fleet.js';
import { deployment } from '../../support/objects.js';
import { assertFails } from '../../support/rules.js';

const SIMULATE = 'fhpa simulate web --load load.csv';
const FLEET = [autoscaler(), deployment('web', { replicas: 4 })];

async function replicasUnder(load, fleet = FLEET) {
  const items = await itemsOf(SIMULATE, fleet, { files: { 'load.csv': load } });
  return items.map(({ seconds, replicas }) => [seconds, replicas]);
}

const CLEAN = 'seconds,cpu\n0,0.2\n15,1.5\n30,1.5\n';
const GROWTH = [
  [0, 4],
  [15, 8],
  [30, 16],
];

const AS_SAVED = {
  plainly: CLEAN,
  'with a byte order mark and CRLF': `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`,
  'as UTF-16 with tabs': Buffer.from(`\uFEFF${CLEAN.replaceAll(',', '\t')}`, 'utf16le'),
  'with semicolons and decimal commas': 'Seconds;CPU\n0;0,2\n15;1,5\n30;1,5\n;\n',
  'with quotes and another column':
    '"seconds","note","cpu"\n0,"calm, still",200m\n15,,1500m\n30,,1500m',
  'with timestamps':
    'time,cpu\n2025-03-01 23:59:45,0.2\n2025-03-02 00:00:00,1.5\n2025-03-02 00:00:15,1.5\n',
};

for (const [how, load] of Object.entries(AS_SAVED)) {
  test(`a load saved ${how} is replayed`, async () => {
    assert.deepEqual(await replicasUnder(load), GROWTH);
  });
}

test('a gap repeats the last load, so the window runs out within it', async () => {
  assert.deepEqual(await replicasUnder('seconds,cpu\n0,100m\n200,100m\n400,100m\n'), [
    [0, 4],
    [200, 4],
    [400, 2],
  ]);
});

test('an external metric has a column too', async () => {
  const fleet = [
    autoscaler({ metrics: [], metadata: externalMetric({ combine: 'sum' }) }),
    FLEET[1],
  ];
  assert.deepEqual(await replicasUnder('seconds,queue\n0,70\n', fleet), [[0, 7]]);
});

test('a bad load is refused, with its row and column', async () => {
  const refusals = [
    ['seconds,cpu\n0,1\n15,lots\n', /row 3.*cpu.*"lots" is not a quantity/],
    ['seconds,cpu\n0,"1,500"\n', /row 2.*could be thousands or a fraction/],
    ['seconds,cpu\n15,1\n0,1\n', /row 3.*seconds/],
    ['seconds,memory\n0,1\n', /no column "cpu"/],
    ['seconds,cpu\n#N/A,1\n15,1\n', /row 2.*seconds/],
    ['seconds,cpu\n', /no rows/],
  ];
  for (const [load, message] of refusals) {
    assertFails(await onFleet(SIMULATE, FLEET, { files: { 'load.csv': load } }), message);
  }
});

/** Two replicas with a 10 s window, under a load that needs 2.4. */
const SHORT_WINDOW = [
  autoscaler({ behavior: { scaleDown: { stabilizationWindowSeconds: 10 } } }),
  deployment('web', { replicas: 2 }),
];
const STEADY = {
  'load.csv': `seconds,cpu\n${[0, 15, 30, 45, 60].map((at) => `${at},120m\n`).join('')}`,
};

for (const [flags, replicas] of Object.entries({
  '': [3, 3, 3, 3, 3],
  '--pod-startup 0s': [3, 3, 3, 3, 3],
  '--pod-startup 1s': [3, 2, 3, 2, 3],
  '--pod-startup 20s': [3, 3, 2, 3, 3],
  '--pod-startup 1s --sample-delay 0s': [3, 3, 3, 3, 3],
  '--sample-delay 30s': [3, 2, 3, 2, 3],
  '--pod-startup 1s --algorithm corrected': [3, 3, 3, 3, 3],
  '--pod-startup 20s --sample-delay 1m --algorithm corrected': [3, 3, 3, 3, 3],
})) {
  test(`a constant load gives ${replicas.join(', ')} with ${flags || 'no flags'}`, async () => {
    const items = await itemsOf(`${SIMULATE} ${flags}`, SHORT_WINDOW, { files: STEADY });
    assert.deepEqual(
      items.map((item) => item.replicas),
      replicas,
    );
  });
}

test('the time over target lasts until the new pods are Ready', async () => {
  const line = `${SIMULATE} --pod-startup 20s --algorithm corrected`;
  const { stdout } = await onFleet(line, SHORT_WINDOW, { files: STEADY });
  assert.match(stdout, /Reversals: +0\nTime over target: 20s /);
});

test('a delay of more than a day is refused', async () => {
  assertFails(
    await onFleet(`${SIMULATE} --pod-startup 25h`, FLEET, { files: STEADY }),
    /at most 24h/,
  );
});
