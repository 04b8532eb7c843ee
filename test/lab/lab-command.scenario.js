// `npm run lab`, as a contributor uses it.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { temporaryDirectory, temporaryLab } from '../../scripts/lab/temporary.ts';
import { eventually } from './support/eventually.js';
import { deployment, propagated } from './support/objects.js';
import { execute } from './support/plugin.js';

function labIn(directory, variables = {}) {
  const env = { ...process.env, LAB_DIR: directory, ...variables };
  const run = (line) =>
    execute(process.execPath, ['--import', 'tsx', 'scripts/lab/main.ts', ...line.split(' ')], env);
  return {
    async succeeds(line) {
      const { code, stdout, stderr } = await run(line);
      assert.equal(code, 0, stderr);
      return stdout;
    },
    async fails(line, expected) {
      const { code, stderr } = await run(line);
      assert.equal(code, 1);
      assert.match(stderr, /(^|\n)error: .*\n$/);
      assert.match(stderr, expected);
    },
  };
}

await test('says what is missing, and changes nothing', async () => {
  const empty = temporaryDirectory();
  const upFails = (variables, expected) => labIn(empty, variables).fails('up', expected);
  await upFails({ KARMADA_BIN: '' }, /set KARMADA_BIN/);
  await upFails({ KARMADA_CRDS: '' }, /set KARMADA_CRDS/);
  await upFails({ KARMADA_BIN: empty }, /no program karmada-aggregated-apiserver/);
  await upFails({ KARMADA_CRDS: empty }, /no YAML files/);
  await upFails({ KUBE_BIN: empty }, /no program etcd/);
  await labIn(empty).fails('up --members 10', /1 to 9 members/);
  await labIn(empty).fails('status', /there is no lab in/);
  assert.deepEqual(readdirSync(empty), []);
});

await test("refuses a folder that holds someone's files", async () => {
  const directory = temporaryDirectory();
  writeFileSync(path.join(directory, 'log'), 'mine');
  await labIn(directory).fails('up', /neither empty nor a lab's state folder/);
  assert.equal(readFileSync(path.join(directory, 'log'), 'utf8'), 'mine');
});

await test('names a component that exits, and leaves nothing running', async () => {
  const lab = labIn(temporaryDirectory());
  await lab.fails('up --members 1 --feature-gates Unknown=true', /webhook exited; see .*\.log/);
  assert.doesNotMatch(await lab.succeeds('status'), /running/);
});

await test('a lab', async (suite) => {
  const directory = temporaryDirectory();
  const lab = labIn(directory);
  const [neighbour] = await Promise.all([
    temporaryLab({ members: 1 }),
    lab.succeeds('up --members 1'),
  ]);
  const untilPrints = (line, expected) =>
    eventually(async () => assert.match(await lab.succeeds(line), expected));

  await suite.test('runs beside another, with which it shares nothing', async () => {
    await neighbour.api().create(deployment('neighbour', 1));
    assert.equal(await lab.succeeds('kubectl get deployments -o name'), '');
    await neighbour.down();
    assert.doesNotMatch(await lab.succeeds('status'), /stopped/);
  });

  await suite.test('breaks, fixes and loads a workload, and resizes a member', async () => {
    const file = path.join(directory, 'web.json');
    const items = propagated(deployment('web', 2), ['member1']);
    writeFileSync(file, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
    await lab.succeeds(`kubectl create -f ${file}`);
    await untilPrints('kubectl get deployment web', /2\/2/);
    await lab.succeeds('break member1 default/web');
    await untilPrints('kubectl get deployment web', /0\/2/);
    await lab.succeeds('fix member1 default/web');
    await lab.succeeds('load default/web 900');
    await untilPrints('kubectl --context member1 top pods', /450m[^]*450m/);
    await lab.succeeds('capacity member1 3');
    const cpu = '{.status.resourceSummary.allocatable.cpu}';
    await untilPrints(`kubectl get cluster member1 -o jsonpath=${cpu}`, /^3$/);
  });

  await suite.test('refuses what it cannot do', async () => {
    await lab.fails('up', /is up/);
    await lab.fails('stop nothing', /no component "nothing"/);
    await lab.fails('break member2 default/web', /no member "member2"/);
    await lab.fails('break member1 web', /expected NAMESPACE\/NAME/);
    await lab.fails('load default/web much', /must be a number/);
  });

  await suite.test('leaves alone a process that has been given a recorded pid', async (step) => {
    const file = path.join(directory, 'pid/scheduler.json');
    const record = JSON.parse(readFileSync(file, 'utf8'));
    await lab.succeeds('stop scheduler');
    const other = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)']);
    const exit = once(other, 'exit');
    step.after(() => other.kill());
    writeFileSync(file, JSON.stringify({ ...record, pid: other.pid }));

    assert.match(await lab.succeeds('status'), /^scheduler +stopped$/m);
    await lab.succeeds('stop scheduler');
    other.kill('SIGHUP');
    assert.deepEqual(await exit, [null, 'SIGHUP']);

    await lab.succeeds('start scheduler');
    assert.match(await lab.succeeds('status'), /^scheduler +running$/m);
  });

  await suite.test('goes down', async () => {
    const folder = path.join(directory, 'pid');
    const records = readdirSync(folder).map((name) => readFileSync(path.join(folder, name)));
    assert.notEqual(records.length, 0);
    await lab.succeeds('down');
    assert.doesNotMatch(await lab.succeeds('status'), /running/);
    for (const { pid } of records.map((record) => JSON.parse(record))) {
      await eventually(() => assert.throws(() => process.kill(pid, 0), { code: 'ESRCH' }));
    }
  });
});
