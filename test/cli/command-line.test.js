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

for (const [line, message] of [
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
