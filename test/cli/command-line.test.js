import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseCommandLine } from '../../src/cli/parse.ts';
import { COMMANDS } from '../../src/commands/index.ts';
import { assertFails } from '../support/rules.js';
import { run } from '../support/run.js';

const parse = (line) => parseCommandLine(line.split(' '), COMMANDS);

test('flags are read as kubectl reads them', () => {
  const { args, flags, globals } = parse(
    '--karmada-context k rebalance --dry-run deploy -ynshop --wait=0 007 --timeout 1m30s -v=6 -- -x',
  );
  assert.deepEqual(args, ['deploy', '007', '-x']);
  assert.deepEqual(
    [flags.dryRun, flags.yes, flags.wait, flags.timeout],
    ['client', true, false, 90_000],
  );
  assert.deepEqual([globals.context, globals.namespace, globals.v], ['k', 'shop', 6]);
  assert.equal(parse('interpret --desired-replica -1').flags.desiredReplica, -1);
  assert.equal(parse('version --token "quoted"').globals.token, '"quoted"');
});

for (const value of ['-x', '--help', '--', '-ynshop', "'a'", 'a=b', 'a\nb', '0x10', 'true']) {
  test(`a value is taken as it is: ${JSON.stringify(value)}`, () => {
    for (const words of [['-n', value], [`-n=${value}`], [`-n${value}`], ['--namespace', value]]) {
      assert.equal(parseCommandLine([...words, 'version'], COMMANDS).globals.namespace, value);
    }
  });
}

test('repeats keep their order across spellings', () => {
  const { flags } = parse('interpret -f a --filename=b,c -Rfd');
  assert.deepEqual([flags.filename, flags.recursive], [['a', 'b', 'c', 'd'], true]);
});

for (const [line, name, args] of [
  ['failover -n shop status web', 'failover status', ['web']],
  ['-n version why rules', 'why', ['rules']],
  ['--all rebalance deploy', 'rebalance', ['deploy']],
  ['rules -- test a -b', 'rules test', ['a', '-b']],
  ['rules test test $0 1e3 - help', 'rules test', ['test', '$0', '1e3', '-', 'help']],
  ['why -A false', 'why', ['false']],
]) {
  test(`dispatches: ${line}`, () => {
    const parsed = parse(line);
    assert.deepEqual([parsed.command.name, parsed.args], [name, args]);
  });
}

test('help comes before an unknown flag or a surplus argument', async () => {
  const { code, stdout } = await run('version now --bogus --help');
  assert.match(stdout, /^Print the plugin's version/);
  assert.equal(code, 0);
});

test('a group lists only its own commands', async () => {
  const { code, stdout } = await run('rules');
  assert.deepEqual(stdout.match(/^ {2}\w+ \w+(?= {3})/gm), [
    '  rules test',
    '  rules diff',
    '  rules init',
  ]);
  assert.equal(code, 0);
});

for (const [line, message] of [
  [
    'rules tset --help',
    /unknown command "tset" for "kubectl karmada rules"\nhint: did you mean test/,
  ],
  ['rules -- -x', /unknown command "-x"/],
  ['rules --bogus', /unknown flag: --bogus\n/],
  ['version --n shop', /unknown flag: --n\n/],
  ['version --_=x', /unknown flag: --_\n/],
  ['version --no-help', /unknown flag: --no-help\n/],
  ['version --get-yargs-completions', /unknown flag: --get-yargs-completions\n/],
  ['version -ojson', /unknown flag: -ojson\n/],
  ['version -1', /unknown flag: -1\n/],
  ['version ---', /unknown flag: ---\n/],
  ['version -- --help', /unexpected argument "--help"/],
  ['help rebalance -l', /flag needs an argument: -l\n/],
  ['version -hn', /flag needs an argument: -n\n/],
  ['-n shop version now', /hint: see "kubectl karmada version --help"/],
  ['version --context a --karmada-context b', /invalid --context: it is given twice/],
  ['why --cluster= web', /invalid --cluster: it is empty/],
  ['rebalanse', /unknown command "rebalanse".*\nhint: did you mean rebalance/],
  ['rebalance deploy web --dryrun', /unknown flag: --dryrun\nhint: did you mean --dry-run/],
  ['rebalance deploy web --dry-run=maybe', /invalid --dry-run: "maybe" is not one of/],
  ['rebalance deploy web --dry-run=', /invalid --dry-run/],
  ['rebalance deploy web --yes=sure', /neither true nor false/],
  ['rebalance deploy web --timeout soon', /not a duration/],
  ['rebalance deploy web -n a -n b', /given twice/],
  ['rebalance deploy web -n', /flag needs an argument: -n/],
  ['rebalance deploy/web api', /not a mix/],
  ['rebalance deploy', /hint: see "kubectl karmada rebalance --help"/],
  ['interpret --check', /either -f FILE or the NAME/],
  ['interpret -f a.yaml b.yaml --check', /unexpected argument "b.yaml"\nhint: each file needs/],
  ['version now', /unexpected argument "now"/],
  ['rebalance deploy web', /no server is configured/],
]) {
  test(`refuses: ${line}`, async () => {
    assertFails(await run(line), message);
  });
}

test('every command has help, and is listed', async () => {
  const { stdout: overview } = await run('');
  for (const { name } of COMMANDS) {
    assert.match(overview, new RegExp(`^  ${name} `, 'm'));
    const { code, stdout } = await run(`${name} -h`);
    assert.match(stdout, /\nExamples:\n[^]*\nUsage:\n/);
    assert.equal(code, 0);
  }
});
