import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load } from 'js-yaml';
import { autoscaler, pods, workload } from '../support/autoscalers.js';
import { binding, healthy } from '../support/objects.js';
import { assertFails, customization } from '../support/rules.js';
import { run } from '../support/run.js';
import { ESCAPE, uiOn } from '../support/screen.js';

const BROKEN = 'function InterpretHealth(obj)\n  return obj != nil\nend';
const MANY = Array.from({ length: 60 }, (_, index) =>
  binding(`app${index + 10}`, { status: healthy({ member1: 6 }) }),
);
const ITEMS = [
  ...workload({ member1: 2 }, { down: 'member3' }),
  ...MANY,
  binding('zebra', { status: healthy({ member1: 6 }, 'Unhealthy') }),
  binding('elsewhere', { namespace: 'shop' }),
  autoscaler(),
  ...pods('member1', 2, '100m'),
  load(customization({ healthInterpretation: BROKEN })),
];

const open = (t) => uiOn(t, ITEMS);

test('workloads come problems first, and can be moved through, filtered and explained', async (t) => {
  const ui = open(t);
  const first = await ui.shows(
    /❯ +web .*\n +zebra +Deployment +█+ +0\/6 +Unhealthy member1 +refused/,
  );
  assert.ok(first.split('\n').length <= 24 && first.split('\n').every((row) => row.length <= 80));
  assert.doesNotMatch(first, /app69|elsewhere|r rebalance/);
  await ui.press('G', /❯ +app69/);
  await ui.press('k ', /● app68[^]*1 marked/);
  await ui.press('/app42\r', /1\/1 {2}\/app42/);
  await ui.press('w', /Deployment.*app42[^]*Strategy/);
  await ui.press(ESCAPE, /❯ +app42/);
  await ui.press('nshop\r', /❯ +elsewhere/);
});

test('clusters, autoscalers and rules each open their detail', async (t) => {
  const ui = open(t);
  await ui.press('\t', /❯ +member3 +\S +NotReady[^]*member1 +\S +Ready.* 62/);
  await ui.press('jf', /If member1 fails: 62 workloads affected/);
  await ui.press('\t', /default\/web +2 → 4 +1-100/);
  await ui.press('\r', /cpu is 100% against 50%/);
  await ui.press('\t', /kiosk +Kiosk +InterpretHealth +ERROR/);
  await ui.press('\r', /2 +return obj != nil\n +✗ .*!= operator/);
  assert.doesNotMatch(await ui.press('?', /Switch the namespace/), /Rebalance/);
});

test('it follows a resize, and gives the terminal back on every exit', async (t) => {
  for (const [leave, code] of [
    [(ui) => ui.type('q'), 0],
    [(ui) => ui.type('\x03'), 130],
    [(ui) => ui.interrupt(), 130],
  ]) {
    const ui = open(t);
    await ui.shows(/zebra/);
    Object.assign(ui.context.stdout, { rows: 50 }).emit('resize');
    await ui.shows(/app50/);
    await leave(ui);
    assert.equal((await ui.done).code, code);
    assert.ok(ui.context.stdout.text.endsWith('\x1b[?1049l') && !ui.context.stdin.isRaw);
  }
});

test('without a terminal it says so', async () => {
  assertFails(await run('ui'), /ui needs a terminal/);
});
