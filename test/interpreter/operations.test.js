import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertFails, customization, interpret, OBJECT, statusOf } from '../support/rules.js';
import { ROOT, run } from '../support/run.js';

const example = (flags) =>
  run(`interpret -f customization.yaml ${flags}`, { cwd: `${ROOT}/examples/rules` });

async function result(flags) {
  const { stdout, stderr } = await example(`${flags} -o json`);
  assert.equal(stderr, '');
  return JSON.parse(stdout).items[0];
}

test("prints results in karmadactl's form", async () => {
  const { code, stdout } = await example(
    '--operation InterpretReplica --desired-file desired.yaml',
  );
  const expected =
    '---\n# [1/2] replica:\n6\n---\n# [2/2] requires:\nresourceRequest:\n  cpu: 250m\n  memory: 128Mi\n';
  assert.deepEqual([code, stdout], [0, expected]);
});

test('runs each rule, under either name in any case', async () => {
  const desired = '--desired-file desired.yaml';
  const observed = '--observed-file observed.yaml';
  const { retained } = await result(`--operation RETENTION ${desired} ${observed}`);
  assert.deepEqual([retained.spec.address, retained.spec.replicas], ['192.0.2.17', 6]);
  const { components } = await result(`--operation componentresource ${desired}`);
  assert.equal(components[0].replicaRequirements.resourceRequest.cpu, '250m');
  const { revised } = await result(`--operation reviseReplica ${observed} --desired-replica 9`);
  assert.equal(revised.spec.replicas, 9);
  const { status } = await result(`--operation statusReflection ${observed}`);
  assert.deepEqual(status, { readyReplicas: 3 });
  const aggregated = await result(
    `--operation aggregatestatus ${desired} --status-file status.yaml`,
  );
  assert.deepEqual(aggregated.aggregatedStatus.status, { readyReplicas: 5 });
  assert.deepEqual(await result(`--operation healthInterpretation ${observed}`), {
    operation: 'InterpretHealth',
    healthy: true,
  });
  const { dependencies } = await result(`--operation InterpretDependency ${desired}`);
  assert.deepEqual(dependencies, [
    { apiVersion: 'v1', kind: 'ConfigMap', namespace: 'shop', name: 'web-settings' },
  ]);
});

test('needs the right number of objects, and a rule for their kind', async () => {
  assertFails(await example('--operation retain --desired-file desired.yaml'), /needs two objects/);
  assertFails(await example('--operation InterpretHealth'), /exactly one object/);
  assertFails(
    await example('--operation InterpretHealth --desired-file desired.yaml --observed-file x'),
    /exactly one object/,
  );
  assertFails(await example('--operation InterpretHelth'), /did you mean InterpretHealth/);
  const files = { 'c.yaml': customization({ retention: 'x = 1' }, { kind: 'Stall' }) };
  assertFails(
    await interpret('retention', '', { files, flags: '--desired-file o.yaml' }),
    /no customization targets shop.example.com\/v1 Kiosk/,
  );
});

test('the first name wins, but all dependency scripts run', async () => {
  const rules = (name) => ({
    statusReflection: `function ReflectStatus() return {from = "${name}"} end`,
    dependencyInterpretation: `function GetDependencies() return {
      {apiVersion = "v1", kind = "Secret", name = "${name}"},
      {APIVERSION = "v1", kind = "ConfigMap", name = "shared", extra = 1}} end`,
  });
  const both = ['z', 'a'].map((name) => customization(rules(name), { name })).join('---\n');
  const options = { files: { 'c.yaml': both }, flags: '-o json' };
  assert.deepEqual(await statusOf('', { files: options.files }), { from: 'a' });
  const { stdout } = await interpret('dependencyInterpretation', '', options);
  const names = JSON.parse(stdout).items[0].dependencies.map(({ name }) => name);
  assert.deepEqual(names, ['shared', 'a', 'z']);
});

test('empty tables survive only where an input of Retain or ReviseReplica had one', async () => {
  const object = 'spec: {map: {}, list: [], items: [{inner: {}}], gone: null}\n';
  const specAfter = async (field, entry) => {
    const script = `function ${entry}(obj) obj.spec.added = {} return obj end`;
    const { stdout } = await interpret(field, script, { object, flags: '-o json' });
    return Object.values(JSON.parse(stdout).items[0])[1].spec;
  };
  const kept = { map: {}, list: [], items: [{ inner: {} }] };
  assert.deepEqual(await specAfter('replicaRevision', 'ReviseReplica'), kept);
  assert.deepEqual(await specAfter('statusAggregation', 'AggregateStatus'), { items: [{}] });
});

test('a status file may hold items, a list or a binding, in any letter case', async () => {
  const script = 'function AggregateStatus(obj, items) obj.status = items return obj end';
  const files = {
    'one.yaml': 'ClusterName: a\nSTATUS: {Ready: 1}\n',
    'list.json': [{ clusterName: 'b', applied: true }],
    'binding.yaml': 'kind: ResourceBinding\nstatus: {aggregatedStatus: [{clusterName: c}]}',
  };
  const flags = `${Object.keys(files)
    .map((file) => `--status-file ${file}`)
    .join(' ')} -o json`;
  const { stdout } = await interpret('statusAggregation', script, { files, flags });
  assert.deepEqual(JSON.parse(stdout).items[0].aggregatedStatus.status, [
    { clusterName: 'a', status: { Ready: 1 } },
    { clusterName: 'b', applied: true },
    { clusterName: 'c' },
  ]);
  const bad = { files: { 's.yaml': '\napplied: maybe' }, flags: '--status-file s.yaml' };
  assertFails(await interpret('statusAggregation', script, bad), /s.yaml:2: .*"maybe" at applied/);
});

test('print goes to stdout, or to stderr with -o', async () => {
  const script = 'function InterpretHealth() print("a", 4 / 2, "\\27[2J") return true end';
  const printed = 'a\t2\t\\u001b[2J\n';
  const plain = await interpret('healthInterpretation', script);
  assert.equal(plain.stdout, `${printed}---\n# [1/1] healthy:\ntrue\n`);
  const { stdout, stderr } = await interpret('healthInterpretation', script, { flags: '-o yaml' });
  assert.deepEqual(
    [stdout, stderr],
    ['items:\n- healthy: true\n  operation: InterpretHealth\n', printed],
  );
});

test('with only files, no kubeconfig is opened', async () => {
  const files = { 'c.yaml': customization({}), 'o.yaml': OBJECT, broken: '{{{' };
  const { code, stderr } = await run('interpret -f c.yaml --check --kubeconfig broken', { files });
  assert.deepEqual([code, stderr], [0, '']);
});
