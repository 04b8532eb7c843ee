// From the list of workloads to what is wrong with one.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { policy, secret } from '../support/plans.js';
import { BOTH, mixedFleet, running } from '../support/running.js';
import { ESCAPE, uiOn } from '../support/screen.js';

const scene = await mixedFleet();
scene.takeDown('member3');
const FLEET = scene.objects;

test('at 80 columns a row has the kind, the reason and its cluster, and the unpropagated are listed', async (t) => {
  const frame = await uiOn(t, FLEET).shows(/lost/);
  assert.match(frame, /❯ +lost +Deployment +0\/4 +NoPolicy /);
  assert.match(frame, /web +Deployment +\S+ +2\/4 +ApplyFailed member2 /);
});

test('Enter opens the tree at the sick cluster, whose pods, log and manifest are a key away', async (t) => {
  const ui = uiOn(t, FLEET);
  await ui.shows(/lost/);
  const tree = /❯ +├─ ✗ member2 .*ApplyFailed\n.*✓ member1/;
  await ui.press('j\r', tree);
  for (const [key, page] of Object.entries({
    p: /Pods of Deployment default\/web in member2\n.*a snapshot holds no pods/,
    l: /Log of Deployment default\/web in member2\n.*a snapshot holds no pods or logs/,
    w: /Claim\n.*default\/web holds it/,
  })) {
    await ui.press(key, page);
    await ui.press(ESCAPE, tree);
  }
  await ui.press('jm', /Manifest of Deployment default\/web in member1/);
  await ui.press('G', /image: mirror\/nginx/);
});

test('w explains what no policy selects', async (t) => {
  const ui = uiOn(t, FLEET);
  await ui.shows(/❯ +lost/);
  await ui.press('w', /Claim\n.*default\/lots selects the name lots/);
});

test("a manifest hides a Secret's values", async (t) => {
  const token = secret('token', { key: 'hunter2' });
  const ui = uiOn(t, (await running([token, policy('token', [token], BOTH)])).objects);
  await ui.shows(/❯ +token/);
  await ui.press('\r', /✓ member1/);
  const manifest = await ui.press('m', /Manifest of Secret[^]*key:/);
  assert.doesNotMatch(manifest, new RegExp(`hunter2|${btoa('hunter2')}`));
});

test('Enter on a cluster lists its workloads, and Esc leads back', async (t) => {
  const ui = uiOn(t, FLEET);
  await ui.shows(/lost/);
  await ui.press('2G', /❯ +member2/);
  assert.doesNotMatch(await ui.press('\r', /on member2[^]*❯ +web/), /api|lost/);
  await ui.press(ESCAPE, /2\[Clusters\][^]*❯ +member2/);
  await ui.press('f', /If member2 fails/);
});

test('digits choose the views, and a cluster that is down is a banner in each', async (t) => {
  const ui = uiOn(t, FLEET);
  await ui.shows(/lost/);
  for (const [key, view] of [
    ['4', /4\[Rules\]/],
    ['3', /3\[Autoscalers\]/],
    ['2', /2\[Clusters\]/],
    ['1', /1\[Workloads\]/],
    ['\r', /Policy: none/],
    ['?', /These keys/],
  ]) {
    assert.match((await ui.press(key, view)).split('\n')[1], /member3 is down/);
  }
});

test('a cluster has one mark in every row and in the legend, and is named where there is width', async (t) => {
  const ui = uiOn(t, FLEET, { columns: 160, rows: 50 });
  await ui.shows(/lost/);
  const frame = await ui.press('n\r', /shop\/cart/);
  const [, one, two] = /(\S) member1 {3}(\S) member2\n/.exec(frame);
  assert.notEqual(one, two);
  assert.match(frame, new RegExp(`web +Deployment +${one}+${two}+ +member1 2, member2 2 `));
  assert.match(frame, new RegExp(`api +Deployment +${one}+ +member1 4 `));
  assert.match(frame, new RegExp(`cart +Deployment +${two}+ +member2 4 `));
  await ui.press('2', new RegExp(`member1 +${one} [^]*member2 +${two} `));
});
