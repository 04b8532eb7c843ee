// Holds docs/plan.md and examples/plan/ to what the program does.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { DANGER_REASONS } from '../src/plan/findings/finding.ts';
import { ROOT, run } from './support/run.js';

const read = (file) => readFileSync(path.join(ROOT, file), 'utf8');

const PAGE = read('docs/plan.md');
const FLEET = '--snapshot examples/plan/fleet.yaml';

function reasonsUnder(heading) {
  const [section] = PAGE.split(`### ${heading}\n`)[1].split('\n#');
  return Array.from(section.matchAll(/^\| `([A-Z]\w+)`/gm), ([, reason]) => reason);
}

test('the page lists every danger, the worst first', () => {
  assert.deepEqual(reasonsUnder('Dangers'), [...DANGER_REASONS]);
});

test('the page lists every surprise', () => {
  // They exist only as a type.
  const [, union] = /type SurpriseReason =([^;]*);/.exec(read('src/plan/findings/finding.ts'));
  assert.deepEqual(new Set(reasonsUnder('Surprises')), new Set(union.match(/\w+/g)));
});

test("the example's Works hold what its templates render to", async () => {
  // An override that changes nothing has every Work rendered again.
  const stdin = JSON.stringify({
    apiVersion: 'policy.karmada.io/v1alpha1',
    kind: 'OverridePolicy',
    metadata: { name: 'idle', namespace: 'shop' },
    spec: {
      overrideRules: [
        { overriders: { labelsOverrider: [{ operator: 'remove', value: { absent: '' } }] } },
      ],
    },
  });
  const { stdout, stderr } = await run(`plan -f - --all -o json ${FLEET}`, { cwd: ROOT, stdin });
  const actions = JSON.parse(stdout).items.flatMap(({ members }) => members.map((m) => m.action));
  assert.deepEqual(actions, ['none', 'none', 'none', 'none']);
  assert.equal(stderr, '');
});
