// Runs the test files and folders that are named, or all of them.
// With --binary, the recorded answers are checked on the built binary. --no-e2e leaves out the
// tests that need servers.
import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { globSync } from 'tinyglobby';
import { BINARY } from './executable.ts';
import { findTestServers } from './test-servers.ts';

const BINARY_TESTS = [
  'test/conformance',
  'test/cases',
  'test/action.test.js',
  'test/released/interface.test.js',
  'test/e2e/kubectl-parity.test.js',
];

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { binary: { type: 'boolean' }, name: { type: 'string' }, 'no-e2e': { type: 'boolean' } },
});

function testsIn(place: string): string[] {
  if (!existsSync(place)) {
    console.error(`error: there is no file or folder ${place}`);
    process.exit(1);
  }
  if (!statSync(place).isDirectory()) return [place];
  return globSync('**/*.test.js', { cwd: place, absolute: true }).sort();
}

const defaults = flags.binary ? BINARY_TESTS : ['test'];
const needsServers = (file: string) => /(^|[\\/])test[\\/]e2e[\\/]/.test(file);
const named = (positionals.length > 0 ? positionals : defaults).flatMap(testsIn);
const files = flags['no-e2e'] ? named.filter((file) => !needsServers(file)) : named;

const servers = files.some(needsServers) ? findTestServers(process.env) : [];
const runnable = servers ? files : files.filter((file) => !needsServers(file));
const [etcd, apiServer, kubectl] = servers ?? [];

// Ink draws no prompt while CI is set.
const { CI, CONTINUOUS_INTEGRATION: _alias, ...inherited } = process.env;
const env = {
  ...inherited,
  TEST_ETCD: etcd,
  TEST_KUBE_APISERVER: apiServer,
  TEST_KUBECTL: kubectl,
  TEST_BINARY: flags.binary ? BINARY : undefined,
};
const args = [
  '--import',
  'tsx',
  '--test',
  '--test-reporter=spec',
  '--test-concurrency=2',
  ...(flags.name ? [`--test-name-pattern=${flags.name}`] : []),
  ...runnable,
];
if (runnable.length > 0) {
  process.exitCode = spawnSync(process.execPath, args, { env, stdio: 'inherit' }).status ?? 1;
}

if (apiServer && !process.env.KARMADA_CRDS) {
  console.error(
    "\nThe API tests used stand-in CRDs. KARMADA_CRDS names a folder of Karmada's own.",
  );
}
if (!servers) {
  console.error(`
Skipped, for want of etcd, kube-apiserver and kubectl:
${files
  .filter(needsServers)
  .map((file) => `  ${file}`)
  .join('\n')}
Put them on PATH or in KUBEBUILDER_ASSETS, or install micromamba, mamba or conda and run again.`);
  if (CI === 'true') process.exitCode = 1;
}
