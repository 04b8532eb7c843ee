import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { EVERY_CHARACTER } from '../../support/characters.js';
import { onSlowTerminal } from '../../support/progress.js';
import { assertFails, customization } from '../../support/rules.js';
import { ROOT, run, start } from '../../support/run.js';

const KIOSK = '{apiVersion: shop.example.com/v1, kind: Kiosk, spec: {open: true}}';
const HEALTH = `function InterpretHealth(obj)
  if obj.spec.open then
    return true
  elseif obj.spec.closed then
    return false
  end
  error("neither open nor closed")
end`;

const caseOf = (name, rest, operation = 'InterpretHealth', object = KIOSK) =>
  `name: ${name}\noperation: ${operation}\nobservedObj: ${object}\n${rest}\n`;

function suite(cases, rules = { healthInterpretation: HEALTH }) {
  return {
    'kiosk/rules.yaml': customization(rules),
    'kiosk/testdata/cases.yaml': cases.join('---\n'),
    'chart/template.yaml': '{{ if }}: [',
  };
}

const rulesTest = (flags, ...args) => run(`rules test ${flags}`, { files: suite(...args) });
const OPEN = caseOf('open', 'output: {healthy: true}');
const WRONG = caseOf('wrong', 'output: {healthy: false}');

test('a failure gives its file, line and field, and the other cases still run', async () => {
  const { code, stdout } = await rulesTest('', [OPEN, WRONG, 'name: empty\n']);
  assert.match(
    stdout,
    /FAIL kiosk.testdata.cases.yaml:6: wrong\n.*\n {2}- healthy: false\n {2}\+ healthy: true/,
  );
  assert.match(stdout, /the case has no operation[^]*1 passed, 2 failed/);
  assert.equal(code, 1);
});

test('an expected error must come from the script, and match', async () => {
  const blank = '{apiVersion: shop.example.com/v1, kind: Kiosk, spec: {a: 1}}';
  const { stdout } = await rulesTest('-o json', [
    caseOf('matches', 'error: neither open', undefined, blank),
    caseOf('another', 'error: sold out', undefined, blank),
    caseOf('succeeds', 'error: true'),
    caseOf('no script', 'error: true', 'InterpretStatus'),
  ]);
  assert.deepEqual(
    JSON.parse(stdout).items.map(({ passed }) => passed),
    [true, false, false, false],
  );
});

test('nothing to compare is a warning, and no case is an error', async () => {
  const { code, stderr } = await rulesTest('', [caseOf('idle', 'outptu: {healthy: false}')]);
  assert.match(stderr, /did you mean.*output[^]*"idle" has no output to compare/i);
  assert.equal(code, 0);
  assertFails(await rulesTest('', []), /found no test case/);
  assertFails(await rulesTest('--run shut', [OPEN]), /no case has a name that matches/);
});

test('no case sees the globals or libraries that another changed', async () => {
  const leaky =
    'function InterpretHealth()\nlocal clean = not seen and not string.seen\nseen, string.seen = true, true\nreturn clean\nend';
  const { stdout } = await rulesTest('', [OPEN, OPEN, OPEN], { healthInterpretation: leaky });
  assert.match(stdout, /3 passed, 0 failed/);
});

const MOODY = `local calls = 0
function InterpretHealth(obj)
  calls = calls + 1
  print(obj.spec.mood)
  if obj.spec.mood == "stuck" then
    while true do end
  end
  local hoard = "x"
  while obj.spec.mood == "greedy" do hoard = hoard .. hoard end
  return calls == 1
end`;

async function inMoods(...moods) {
  const cases = moods.map((mood) =>
    caseOf(
      mood,
      'output: {healthy: true}',
      undefined,
      KIOSK.replace('open: true', `mood: ${mood}`),
    ),
  );
  const files = suite(cases, { healthInterpretation: MOODY });
  const result = await run('rules test -o json --coverage-file lcov.info', { files });
  return { ...result, items: JSON.parse(result.stdout).items };
}

test('a case that never ends fails alone, and no other prints or counts twice', async () => {
  const { items, stderr, cwd } = await inMoods('first', 'stuck', 'last');
  assert.deepEqual(
    items.map(({ passed }) => passed),
    [true, false, true],
  );
  assert.match(JSON.stringify(items[1]), /rules.yaml:13: the script ran for more than one second/);
  assert.equal(stderr, 'first\nstuck\nlast\n');
  assert.match(readFileSync(path.join(cwd, 'lcov.info'), 'utf8'), /^DA:10,3$/m);
});

test('a case that hoards memory fails alone, each time', async () => {
  const { items } = await inMoods('greedy', 'calm', 'greedy', 'calm');
  assert.deepEqual(
    items.map(({ passed }) => passed),
    [false, true, false, true],
  );
  assert.match(JSON.stringify(items[2]), /over 256 MiB of memory|more than one second/);
});

test('many cases report and print in their order', async () => {
  const moods = Array.from({ length: 120 }, (_, index) => `mood${index}`);
  const { code, items, stderr } = await inMoods(...moods);
  assert.deepEqual([code, items.map(({ name }) => name)], [0, moods]);
  assert.equal(stderr, `${moods.join('\n')}\n`);
});

test('coverage is by lines of the YAML file, and can gate', async () => {
  const result = await rulesTest('--coverage-file lcov.info --min-coverage 60', [OPEN]);
  assert.match(result.stdout, /InterpretHealth +50% +not run: 11-12, 14/);
  assertFails(result, /coverage is 50%, below the minimum of 60%/);
  assert.match(
    readFileSync(path.join(result.cwd, 'lcov.info'), 'utf8'),
    /DA:10,1\nDA:11,0\n[^]*LF:6\nLH:3/,
  );
});

test("JUnit keeps a case's name as text", async () => {
  const { stdout } = await rulesTest('-o junit', [
    caseOf(`'a <b> & "c"'`, 'output: {healthy: false}'),
    OPEN,
  ]);
  assert.match(stdout, /<testsuites tests="2" failures="1">/);
  assert.match(stdout, /name="a &lt;b&gt; &amp; &quot;c&quot;"[^>]*>\s*<failure/);
});

test('JUnit holds only characters that XML allows', async () => {
  const name = `${EVERY_CHARACTER.join('')}\ud800`.replace(/[^a-z]/g, (unit) => {
    return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
  const { stdout } = await rulesTest('-o junit', [
    caseOf(`"${name}"`, String.raw`output: {healthy: "\uffff\0"}`),
  ]);
  assert.doesNotMatch(stdout, /[^\t\n\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u);
  assert.match(stdout, /\\u0008&#9;&#10;\\u000b[^]*\ufffd\\ufffe\\uffff/);
});

test('--update changes only the values that differ', async () => {
  const script =
    'function ReviseReplica(obj)\nobj.spec = {size = 2, at = "now", sign = "yes", tags = {"a", "b"}}\nreturn obj\nend';
  const output = (spec) =>
    `output:\n  revised: # all of it\n    apiVersion: shop.example.com/v1\n    kind: Kiosk\n    spec:\n${spec}`;
  const written = (spec) =>
    `# top\n${caseOf('grows', output(spec), 'ReviseReplica')}# end\n`.replaceAll('\n', '\r\n');
  const before =
    '      gone: 1\n      # why\n      size: 1 # small\n      at: "{{EXCLUDE}}"\n      tags:\n      - a # first';
  const after =
    '      # why\n      size: 2 # small\n      at: "{{EXCLUDE}}"\n      tags:\n      - a # first\n      - b\n      sign: "yes"';
  const { code, cwd } = await rulesTest('--update', [written(before)], { replicaRevision: script });
  assert.equal(readFileSync(path.join(cwd, 'kiosk/testdata/cases.yaml'), 'utf8'), written(after));
  assert.equal(code, 0);
});

test("--update leaves each comment with its list's item", async () => {
  const script = 'function ReflectStatus() return {tags = {"b", "c"}, more = {"x", "y"}} end';
  const written = (tags, more) =>
    caseOf('lists', `output:\n  status:\n    tags:\n${tags}    more:\n${more}`, 'InterpretStatus');
  const [kept, last] = ['    # about b\n    - b\n    - c # about c\n', '    - "y" # about y'];
  const { cwd } = await rulesTest('--update', [written(`    - a\n${kept}`, last)], {
    statusReflection: script,
  });
  assert.equal(
    readFileSync(path.join(cwd, 'kiosk/testdata/cases.yaml'), 'utf8'),
    written(kept, `    - x\n${last}`),
  );
});

test('--watch runs again when a file changes', async () => {
  const watching = start('rules test --watch', { files: suite([WRONG]) });
  await watching.sees(/0 passed, 1 failed/);
  writeFileSync(path.join(watching.context.cwd, 'kiosk/testdata/cases.yaml'), OPEN);
  await watching.sees(/1 passed, 0 failed/);
  watching.interrupt();
  assert.equal((await watching.done).code, 0);
});

test('init writes rules that pass, and never overwrites', async () => {
  const { cwd } = await run('rules init shop.example.com/v1/Kiosk');
  assert.match((await run('rules test --min-coverage 100', { cwd })).stdout, /9 passed, 0 failed/);
  const checked = await run('interpret -f kiosk -R --check --strict', { cwd });
  assert.deepEqual([checked.code, checked.stderr], [0, '']);
  assertFails(
    await run('rules init shop.example.com/v1/Kiosk', { cwd }),
    /exists, so nothing was written/,
  );
});

test('a terminal is shown how far the cases are, and a pipe is not', async () => {
  const line = 'rules test examples/rules -o json';
  const shown = await run(line, { cwd: ROOT, ...onSlowTerminal() });
  const piped = await run(line, { cwd: ROOT, ...onSlowTerminal(), terminal: undefined });
  assert.match(shown.stderr, /Reading cases: 100%[^]*Running cases: 100%/);
  assert.deepEqual([piped.code, piped.stdout, piped.stderr], [0, shown.stdout, '']);
});
