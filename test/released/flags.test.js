// Every flag of a release keeps its spellings, its default and its choices.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { dashed } from '../../src/cli/flags.ts';
import { GLOBAL_FLAGS } from '../../src/cli/global-flags.ts';
import { COMMANDS } from '../../src/commands/index.ts';
import { readRecorded } from '../support/released.js';
import { run } from '../support/run.js';

function declared(command, longName) {
  const flags = command ? COMMANDS.find(({ name }) => name === command).flags : GLOBAL_FLAGS;
  return Object.entries(flags).find(([key]) => `--${dashed(key)}` === longName)?.[1];
}

const RELEASES = [1, 2, 3, 4, 5, 6].map((number) => `flags-${number}.jsonl`);

for (const recorded of RELEASES.flatMap(readRecorded)) {
  const { command, spellings, choices = [] } = recorded;
  test(`${command ?? 'any command'} takes ${spellings.join(', ')}`, async () => {
    const flag = declared(command, spellings[0]);
    assert.ok(flag, 'it is declared');
    assert.deepEqual([flag.bare, flag.fallback], [recorded.alone, recorded.default]);
    for (const choice of choices) assert.ok(flag.choices.includes(choice), choice);

    // The first unknown flag is the one reported, and it keeps the command from running.
    for (const spelling of spellings.filter((each) => each !== '--help' && each !== '-h')) {
      const value = recorded.default ?? 'key=value';
      const { stderr } = await run(`${command ?? 'version'} ${spelling}=${value} --unheard-of`);
      assert.match(stderr, /^error: unknown flag: --unheard-of$/m);
    }
  });
}
