// Runs the steps of action.yml as GitHub's runner would, against a release that is served on loopback.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { load } from 'js-yaml';
import { create } from 'tar';
import { VERSION } from '../../src/base/version.ts';
import { directoryWith, ROOT } from './run.js';

export const ACTION = load(readFileSync(path.join(ROOT, 'action.yml'), 'utf8'));
export const RELEASE = `/acme/plugin/releases/download/v${VERSION}`;
export const ARCHIVE = 'kubectl-karmada-linux-amd64.tar.gz';

const PLUGIN = process.env.TEST_BINARY
  ? [process.env.TEST_BINARY]
  : [process.execPath, '--import', import.meta.resolve('tsx'), path.join(ROOT, 'scripts/start.ts')];

/** The files of a release whose program is the shell script. By default that starts the plugin. */
export async function releaseOf(script = `exec '${PLUGIN.join("' '")}' "$@"`) {
  const folder = directoryWith({ 'kubectl-karmada': `#!/bin/sh\n${script}\n` });
  chmodSync(path.join(folder, 'kubectl-karmada'), 0o755);
  const archive = await create({ cwd: folder, gzip: true }, ['kubectl-karmada']).concat();
  const checksum = createHash('sha256').update(archive).digest('hex');
  return {
    [`${RELEASE}/${ARCHIVE}`]: archive,
    [`${RELEASE}/checksums.txt`]: `${checksum}  ${ARCHIVE}\n`,
  };
}

export async function serve(t, files) {
  const server = createServer(({ url }, response) => {
    response.writeHead(files[url] ? 200 : 404).end(files[url]);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

function evaluate(expression, inputs) {
  if (expression === '${{ github.action_repository }}') return 'acme/plugin';
  const [, name] = /^\$\{\{ inputs\.(\S+) \}\}$/.exec(expression);
  return inputs[name] ?? ACTION.inputs[name].default;
}

export async function runAction(inputs, { server, cwd = ROOT, env }) {
  const temporary = directoryWith({ path: '', output: '', summary: '' });
  const read = (name) => readFileSync(path.join(temporary, name), 'utf8');
  const runner = {
    HOME: directoryWith(),
    TSX_TSCONFIG_PATH: path.join(ROOT, 'tsconfig.json'),
    RUNNER_OS: 'Linux',
    RUNNER_ARCH: 'X64',
    RUNNER_TEMP: temporary,
    GITHUB_ACTION_PATH: ROOT,
    GITHUB_SERVER_URL: server,
    GITHUB_PATH: path.join(temporary, 'path'),
    GITHUB_OUTPUT: path.join(temporary, 'output'),
    GITHUB_STEP_SUMMARY: path.join(temporary, 'summary'),
    ...env,
  };
  let log = '';
  let code = 0;
  // The only condition is that there is a command.
  for (const step of ACTION.runs.steps.filter((each) => !each.if || inputs.command)) {
    const variables = Object.entries(step.env).map(([name, value]) => [
      name,
      evaluate(value, inputs),
    ]);
    const PATH = read('path').replaceAll('\n', path.delimiter) + process.env.PATH;
    const child = spawn('bash', ['-c', `exec 2>&1; ${step.run}`], {
      cwd,
      env: { ...runner, ...Object.fromEntries(variables), PATH },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const [printed, closed] = await Promise.all([text(child.stdout), once(child, 'close')]);
    log += printed;
    [code] = closed;
    if (code !== 0) break;
  }
  const lines = read('output').matchAll(/^(.+?)=(.*)$/gm);
  const outputs = Object.fromEntries(Array.from(lines, ([, name, value]) => [name, value]));
  const report = outputs.report && readFileSync(outputs.report, 'utf8');
  return { code, log, outputs, report, summary: read('summary'), path: read('path') };
}
