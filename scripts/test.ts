// Runs the test files that are named, or all of them.
import { spawnSync } from 'node:child_process';
import { globSync } from 'tinyglobby';
import { findTestServers } from './test-servers.ts';

const named = process.argv.slice(2);
const files = named.length > 0 ? named : globSync('test/**/*.test.js').sort();
const needsServers = (file: string) => /(^|[\\/])e2e[\\/]/.test(file);

const servers = files.some(needsServers) ? findTestServers(process.env) : [];
const runnable = servers ? files : files.filter((file) => !needsServers(file));
const [etcd, apiServer] = servers ?? [];

// Ink draws no prompt while CI is set.
const { CI, CONTINUOUS_INTEGRATION: _alias, ...inherited } = process.env;
const env = { ...inherited, TEST_ETCD: etcd, TEST_KUBE_APISERVER: apiServer };
const args = [
  '--import',
  'tsx',
  '--test',
  '--test-reporter=spec',
  '--test-concurrency=2',
  ...runnable,
];
if (runnable.length > 0) {
  process.exitCode = spawnSync(process.execPath, args, { env, stdio: 'inherit' }).status ?? 1;
}

if (!servers) {
  console.error(`
Skipped, for want of etcd and kube-apiserver:
${files
  .filter(needsServers)
  .map((file) => `  ${file}`)
  .join('\n')}
Put both on PATH or in KUBEBUILDER_ASSETS, or install micromamba, mamba or conda and run again.`);
  if (CI === 'true') process.exitCode = 1;
}
