// Proves that a binary stands alone: it runs in an empty directory, with no PATH.
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { ROOT } from './bundle.ts';
import { BINARY } from './executable.ts';

const directory = mkdtempSync(path.join(tmpdir(), 'kubectl-karmada-smoke-'));
const binary = path.join(directory, path.basename(BINARY));
const example = (name: string) => path.join(ROOT, 'examples', name);
const rules = ['interpret', '-f', example('rules/customization.yaml')];

function expectOutput(
  what: string,
  [program = '', ...args]: string[],
  expected: RegExp,
  env = {},
): void {
  const { stdout, stderr } = spawnSync(program, args, {
    cwd: directory,
    env: { NODE_OPTIONS: '--max-old-space-size=4096 --require=/meant/for/another', ...env },
    encoding: 'utf8',
  });
  assert.match(stdout + stderr, expected);
  console.log(`ok: ${what}`);
}

async function closedPort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Opens a workload's status, then its `why`, and quits, in a real pseudo-terminal. */
async function driveUi(): Promise<void> {
  const command = `'${binary}' ui -A --snapshot '${example('fleet.yaml')}'`;
  const child = spawn('/usr/bin/script', ['-qec', command, '/dev/null'], {
    env: {},
    timeout: 60_000,
  });
  const steps: [awaited: string, key: string][] = [
    ['PLACEMENT', '\r'],
    ['Binding:', 'w'],
    ['Strategy', 'q'],
  ];
  let screen = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    screen += text;
    if (steps[0] && screen.includes(steps[0][0])) child.stdin.write(steps.shift()?.[1]);
  });
  const [code] = await once(child, 'close');
  assert.deepEqual({ code, steps }, { code: 0, steps: [] }, screen);
  assert.ok(screen.includes('\x1b[?1049l'), 'the terminal is given back');
  console.log('ok: ui');
}

/** Nobody writes to the pipe, so the read never ends by itself. */
async function interruptBlockedRead(): Promise<void> {
  const pipe = path.join(directory, 'pipe');
  execFileSync('mkfifo', [pipe]);
  const options = { timeout: 60_000, killSignal: 'SIGKILL' } as const;
  const child = spawn(binary, ['interpret', '--check', '-f', pipe], options);
  const closed = once(child, 'close');
  const writer = await open(pipe, 'w');
  child.kill('SIGINT');
  const [code, signal] = await closed;
  assert.ok(code === 130 || signal === 'SIGINT', `it ended with ${code ?? signal}`);
  await writer.close();
  console.log('ok: Ctrl-C during a blocked read');
}

try {
  copyFileSync(process.argv[2] ?? BINARY, binary);
  const replicas = [
    '--operation',
    'InterpretReplica',
    '--desired-file',
    example('rules/desired.yaml'),
  ];
  expectOutput('Lua', [binary, ...rules, ...replicas], /replica:\n6\n[^]*cpu: 250m/);

  expectOutput(
    'rule tests',
    [binary, 'rules', 'test', example('rules'), '-o', 'junit'],
    /failures="0"/,
  );

  expectOutput('globs', [binary, 'interpret', '--check', '-f', example('rules/c*.yaml')], /PASS/);
  expectOutput('a starter', [binary, 'rules', 'init', 'example.com/v1/Sample'], /created/);
  expectOutput('the YAML editor', [binary, 'rules', 'test', 'sample', '--update'], /Updated 0/);

  const nowhere = ['--server', `https://127.0.0.1:${await closedPort()}`, '--token', 'none'];
  expectOutput('the API client', [binary, 'rebalance', 'deploy/web', ...nowhere], /was refused/);

  const debug = { KUBECTL_KARMADA_DEBUG: '1' };
  const stack = /^ +at /m;
  expectOutput('a stack', [binary, 'why', '--all', '--snapshot', 'none.yaml'], stack, debug);
  const failing = { apiVersion: 'shop.example.com/v1', kind: 'Storefront' };
  writeFileSync(path.join(directory, 'bare.json'), JSON.stringify(failing));
  const failingRule = [...rules, '--operation', 'InterpretReplica', '--desired-file', 'bare.json'];
  expectOutput('a stack once Lua has run', [binary, ...failingRule], stack, debug);

  if (process.platform === 'linux') {
    const command = [binary, ...rules, '--check'].map((word) => `'${word}'`).join(' ');
    expectOutput(
      'Ink',
      ['/usr/bin/script', '-qec', command, '/dev/null'],
      /╭─+╮[^]*8 rules passed/,
    );
    await driveUi();
    await interruptBlockedRead();
  }
} finally {
  rmSync(directory, { recursive: true });
}
