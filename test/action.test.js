import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { VERSION } from '../src/base/version.ts';
import { ACTION, ARCHIVE, RELEASE, releaseOf, runAction, serve } from './support/action.js';
import { directoryWith, ROOT } from './support/run.js';

const FLEET = `--snapshot '${path.join(ROOT, 'examples/plan/fleet.yaml')}'`;
const POLICY = readFileSync(path.join(ROOT, 'examples/plan/mistake.yaml'), 'utf8');
const NAMESPACE = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'other' } };
const PLUGIN = await releaseOf();
const ECHO = await releaseOf(`printf '%s\\n' "$@"`);

async function act(t, inputs, { release = PLUGIN, ...options } = {}) {
  return runAction(inputs, { server: await serve(t, release), ...options });
}

/** A repository with a commit of the files, and then one of what the git command does. */
function repositoryWith(files, change) {
  const cwd = directoryWith(files);
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  const git = (...args) =>
    execFileSync('git', [...author, ...args], { cwd, env: { PATH: process.env.PATH } });
  git('init', '--quiet', '--initial-branch=main');
  git('add', '.');
  git('commit', '--quiet', '--message=before');
  git(...change);
  git('commit', '--quiet', '--message=after');
  return cwd;
}

test("without a command, it puts its own version's release on PATH", async (t) => {
  const { code, log, path: added, outputs } = await act(t, {});
  assert.equal(code, 0, log);
  assert.ok(log.includes(VERSION), log);
  assert.ok(existsSync(path.join(added.trim(), 'kubectl-karmada')));
  assert.deepEqual(outputs, {});
});

test('it installs from a mirror', async (t) => {
  const mirror = await serve(t, ECHO);
  const { code, log } = await act(t, { 'download-url': `${mirror}${RELEASE}/` }, { release: {} });
  assert.equal(code, 0, log);
});

const REFUSED_INSTALLS = {
  'a release that does not exist': [
    { version: '9.9.9' },
    {},
    /cannot download .* from .*\/v9\.9\.9$/m,
  ],
  'an archive that is not the published one': [
    {},
    { release: { ...PLUGIN, [`${RELEASE}/${ARCHIVE}`]: ECHO[`${RELEASE}/${ARCHIVE}`] } },
    /does not match the release's checksums/,
  ],
  'a runner that has no release': [
    {},
    { env: { RUNNER_ARCH: 'ARM' } },
    /no release is built for Linux on ARM/,
  ],
  'a binary that cannot start': [{}, { release: await releaseOf('exit 127') }, /needs glibc 2\.28/],
};

for (const [what, [inputs, options, message]] of Object.entries(REFUSED_INSTALLS)) {
  test(`${what} is refused, and nothing is put on PATH`, async (t) => {
    const { code, log, path: added } = await act(t, inputs, options);
    assert.match(log, message);
    assert.deepEqual({ code, added }, { code: 1, added: '' });
  });
}

test('a plan with a danger fails the step, and is still reported', async (t) => {
  const args = `${FLEET}\n--fail-on danger`;
  const ran = await act(t, { command: 'plan', path: 'examples/plan/mistake.yaml', args });
  assert.equal(ran.code, 2, ran.log);
  assert.equal(ran.outputs['exit-code'], '2');
  assert.match(ran.report, /^#+ Dangers[^]*membre1/m);
  assert.ok(ran.summary.endsWith(ran.report));
  assert.ok(ran.log.includes(ran.report));
});

for (const [what, files] of Object.entries({
  'a file': { 'manifests/the db.yaml': POLICY, 'manifests/other.json': NAMESPACE },
  'the last manifest': { 'manifests/the db.yaml': POLICY, 'manifests/README.md': '' },
  'the whole folder': { 'manifests/the db.yaml': POLICY, 'manifests/a.txt': '', 'README.md': '' },
})) {
  test(`the deletion of ${what} since the base is planned`, async (t) => {
    const removal = ['rm', '--ignore-unmatch', 'manifests/the db.yaml', 'manifests/a.txt'];
    const cwd = repositoryWith(files, removal);
    const inputs = {
      command: 'plan',
      path: 'manifests',
      base: 'HEAD^',
      args: `${FLEET} --exit-code`,
    };
    const { code, log, report } = await act(t, inputs, { cwd });
    assert.equal(code, 2, log);
    assert.match(report, /shop\/db/);
  });
}

test('a renamed file is not planned as deleted', async (t) => {
  const cwd = repositoryWith({ 'm/a.yaml': POLICY }, ['mv', 'm/a.yaml', 'm/b.yaml']);
  const { report } = await act(
    t,
    { command: 'plan', path: 'm', base: 'HEAD^' },
    { cwd, release: ECHO },
  );
  assert.equal(report, 'plan\n--recursive\n--filename=m\n--output=markdown\n');
});

test('rules test reports as text, which the summary shows as code', async (t) => {
  const ran = await act(t, { command: 'rules test', path: 'examples/rules\n' });
  assert.equal(ran.code, 0, ran.log);
  assert.match(ran.report, /passed/);
  assert.equal(ran.summary, `\n${ran.report.replaceAll(/^.*\n/gm, '    $&')}`);
});

test('arguments are split, and never expanded or run', async (t) => {
  const args = `--run 'a b' "$(touch ran)" * ;`;
  const cwd = directoryWith({ file: '' });
  const inputs = { command: 'rules test', path: 'my rules', args, output: 'junit' };
  const { report } = await act(t, inputs, { cwd, release: ECHO });
  assert.equal(report, 'rules\ntest\nmy rules\n--run\na b\n$(touch ran)\n*\n;\n--output=junit\n');
  assert.equal(existsSync(path.join(cwd, 'ran')), false);
});

test('the runner is told not to obey what the report says', async (t) => {
  const { log } = await act(t, { command: 'plan', args: '::error::forged' }, { release: ECHO });
  assert.match(log, /^::stop-commands::(\w{32})\n[^]*^::error::forged\n[^]*^::\1::\n$/m);
});

test('the kubeconfig is on disk only while the command runs', async (t) => {
  const release = await releaseOf(
    '[ "$1" = version ] || { echo "$KUBECONFIG"; cat "$KUBECONFIG"; }',
  );
  const { report } = await act(t, { command: 'plan', kubeconfig: 'kind: Config' }, { release });
  const [file, content] = report.split('\n');
  assert.equal(content, 'kind: Config');
  assert.equal(existsSync(file), false);
});

for (const [inputs, message] of [
  [{ command: 'rebalance' }, /command must be "plan" or "rules test"/],
  [{ command: 'plan', args: "--like 'a" }, /args has an unmatched quote/],
  [{ command: 'plan', base: 'no-such-commit' }, /lacks the base commit no-such-commit/],
  [{ command: 'rules test', base: 'HEAD' }, /base is only for plan/],
]) {
  test(`${JSON.stringify(inputs)} is refused, and nothing is run`, async (t) => {
    const { code, log, outputs } = await act(t, inputs, { release: ECHO });
    assert.match(log, message);
    assert.deepEqual({ code, outputs }, { code: 1, outputs: {} });
  });
}

test('the manual names every input and output, and this version', () => {
  const page = readFileSync(path.join(ROOT, 'docs/github-action.md'), 'utf8');
  for (const name of Object.keys({ ...ACTION.inputs, ...ACTION.outputs })) {
    assert.ok(page.includes(`\`${name}\``), name);
  }
  assert.deepEqual(
    new Set(page.match(/kubectl-karmada@.*/g)),
    new Set([`kubectl-karmada@v${VERSION}`]),
  );
});
