import assert from 'node:assert/strict';
import { chmodSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { COMMANDS } from '../../src/commands/index.ts';
import { assertFails } from '../support/rules.js';
import { directoryWith, ROOT, run } from '../support/run.js';

const KUBECONFIG = {
  contexts: [
    { name: 'karmada', context: {} },
    { name: 'host', context: {} },
  ],
};

for (const [words, answer] of [
  [['fa'], /^failover\n:4\n$/],
  [['failover', 'un'], /^undo\t.*\n:4\n$/],
  [['rebalance', '--max'], /^--max-moves\t/],
  [['interpret', '--operation', 'interpreth'], /^InterpretHealth\n:4\n$/],
  [['interpret', '-f', ''], /^:0\n$/],
  [['--kubeconfig', 'config', 'why', '--context', 'k'], /^karmada\n:4\n$/],
  [['why', '--snapshot', `${ROOT}/examples/fleet.yaml`, '-n', ''], /^shop\n/],
  [['why', `--snapshot=${ROOT}/examples/fleet.yaml`, '-n', 'shop', 'deploy', 'w'], /^web\n:4/],
  [['rules', 'test', ''], /^:0\n$/],
  [['--cache-dir', ''], /^:0\n$/],
  [['why', '--snapshot', `${ROOT}/examples/fleet.yaml`, '--cluster=m'], /^--cluster=member1\n/],
  [['completion', 'z'], /^zsh\n:4\n$/],
  [['why', '--cluster', ''], /^:4\n$/],
]) {
  test(`completes: ${words.join(' ')}`, async () => {
    const { code, stdout } = await run(['__complete', ...words], { files: { config: KUBECONFIG } });
    assert.match(stdout, answer);
    assert.equal(code, 0);
  });
}

function karmadactl(script) {
  const folder = directoryWith({ karmadactl: `#!/bin/sh\n${script}\n` });
  chmodSync(path.join(folder, 'karmadactl'), 0o755);
  return folder;
}

test("karmadactl's commands go to it, past one that leads back to us", async () => {
  const us = karmadactl(
    `cd "${ROOT}" && exec "${process.execPath}" --import tsx -e "import('./src/entry.ts').then(({start}) => start())" -- us "$@"`,
  );
  const real = karmadactl('printf "%s|" "$@" > "$RECORD"; exit 7');
  const env = { PATH: [us, real].join(path.delimiter), RECORD: path.join(real, 'record') };
  assert.equal((await run(['-n', 'shop', 'get', 'a b', '--odd'], { env })).code, 7);
  assert.equal(readFileSync(env.RECORD, 'utf8'), '-n|shop|get|a b|--odd|');
});

test('without karmadactl the error says what to install, and a typo gets a suggestion', async () => {
  assertFails(await run('join member1'), /command of karmadactl/, /install it/);
  assertFails(await run('jion'), /did you mean "?join/i);
});

for (const { line } of COMMANDS.flatMap(({ examples }) => examples)) {
  if (!/examples\//.test(line) || /^(ui|rules diff) /.test(line)) continue;
  test(`the example runs: ${line}`, async () => {
    const { code, stderr } = await run(line, { cwd: ROOT });
    assert.equal(code, 0, stderr);
  });
}
