import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inlineText } from '../../src/views/markdown.ts';
import { configMap, object, on, policy, withChange, workload } from '../support/plans.js';

const LIMIT = 65_536;
const web = workload('web');

const commentOn = async (scene) => (await withChange('plan -o markdown --diff', scene)).stdout;

/** What GitHub reads as markup: all but code blocks, code spans and our own folds. */
function proseOf(comment) {
  return comment
    .replace(/^(`{3,})\w+\n[^]*?^\1`*$/gm, '')
    .replace(/^<details><summary><code>[\w &#;./:()-]*<\/code><\/summary>$|^<\/details>$/gm, '')
    .replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, '');
}

test('a comment has the totals, then the dangers, then folded details', async () => {
  const given = [web, policy('main', [web], on('member1'))];
  const comment = await commentOn({ given, apply: [policy('main', [web], on('mars'))] });
  assert.match(comment, /^\*\*Plan: .*\*\*\n\n#### Dangers\n\n- \*\*NowhereToRun\*\*: /);
  assert.match(comment, /#### Surprises[^]*#### Details\n\n<details>[^]*```diff\n@@ member1 @@\n-/);
});

for (const text of [
  '@EVIL',
  '<img src=EVIL>',
  '[a](EVIL)',
  'www.EVIL.com',
  ':EVIL:',
  '**EVIL**',
  '`a` ``<EVIL>',
  '\\`<EVIL>`',
  'a\n#EVIL',
  '\n```\n@EVIL',
  '\r````\r@EVIL',
  '<!--EVIL',
  '<details>EVIL',
]) {
  test(`${JSON.stringify(text)} stays text in a name, a finding and a diff`, async () => {
    const role = object('rbac.authorization.k8s.io/v1', 'Role', text.replace(/\s/g, ''));
    const settings = configMap('settings', { note: text });
    const apply = [
      role,
      settings,
      policy('main', [settings], on('member1', text.replace(/\s/g, '\n'))),
    ];
    const comment = await commentOn({ apply });
    assert.match(comment, /UnknownCluster.*EVIL/);
    assert.doesNotMatch(proseOf(comment), /EVIL|\r/);
  });
}

test('what GitHub would link to an issue or a commit becomes code', () => {
  assert.equal(inlineText('see #1 GH-2 a/b#3 deadbeef1'), 'see `#1` `GH-2` `a/b#3` `deadbeef1`');
});

test('a long plan keeps its totals, and says what it leaves out', async () => {
  const many = Array.from({ length: 400 }, (_, at) => workload(`${'long-name-'.repeat(9)}${at}`));
  const comment = await commentOn({ apply: [...many, policy('main', many, on('mars'))] });
  assert.ok(comment.length <= LIMIT && comment.length > LIMIT * 0.9, `${comment.length}`);
  assert.match(comment, /^\*\*Plan: 401 objects.* 400 dangers/);
  assert.match(comment, /Left out for length: \d+ dangers[^]*Left out for length: \d+ workloads/);
  assert.equal(comment.split('<details>').length, comment.split('</details>').length);
});

test('one huge diff is left out, and the others stay', async () => {
  const maps = [configMap('a', { text: '語\n'.repeat(20_000) }), configMap('b', { small: 'x' })];
  const comment = await commentOn({ apply: [...maps, policy('main', maps, {})] });
  assert.ok(comment.length <= LIMIT);
  assert.match(comment, /default\/a<[^]*\+ {2}small: x[^]*Left out for length: 1 diff/);
});
