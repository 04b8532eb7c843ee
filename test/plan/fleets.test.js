// Plans against less than a whole fleet, and against clusters that are not there yet.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { onFleet } from '../support/fleet.js';
import { BY_ROOM, EVENLY, sharesOf } from '../support/objects.js';
import {
  actionsOf,
  asYaml,
  clusterWide,
  itemNamed,
  member,
  MEMBERS,
  on,
  planOf,
  policy,
  reasonsOf,
  selectorOf,
  settled,
  withChange,
  workload,
} from '../support/plans.js';
import { run } from '../support/run.js';

const web = workload('web');
const IN_PROD = { clusterAffinity: { labelSelector: { matchLabels: { env: 'prod' } } } };
const inNamespace = (namespace) => workload('web', { metadata: { namespace } });

test('with Clusters alone, everything that is piped in is new, in the namespace of -n', async () => {
  const stdin = asYaml([web, policy('main', [web], IN_PROD)]);
  const { stdout, stderr } = await onFleet('plan -f - -n shop -o json', MEMBERS, { stdin });
  const { items, objects } = JSON.parse(stdout);
  assert.deepEqual([items[0].workload.namespace, items[0].exact], ['shop', true]);
  assert.match(stderr, /^Note: the snapshot has no bindings.*\n$/);
  assert.deepEqual(actionsOf(items[0]), { member1: 'create', member2: 'create' });
  assert.deepEqual(
    objects.map(({ action }) => action),
    ['create', 'create'],
  );
  const rendered = await onFleet('render -f -', MEMBERS, { stdin });
  assert.equal(rendered.stdout.match(/^kind: Deployment$/gm).length, 2);
});

test('a file without Clusters is refused', async () => {
  const { code, stderr } = await withChange('plan', { fleet: [web], apply: [web] });
  assert.equal(code, 1);
  assert.match(stderr, /Cluster/);
});

test('a cluster-wide policy reaches every namespace', async () => {
  const resourceSelectors = [{ ...selectorOf(web), name: undefined }];
  const apply = [clusterWide(policy('all', [], on('member1'), { resourceSelectors }))];
  const { items } = await planOf({ given: ['a', 'b'].map(inNamespace), apply });
  assert.deepEqual(
    items.map((each) => each.workload.namespace),
    ['a', 'b'],
  );
});

test('a template that was saved without defaults gains none, and restarts nothing', async () => {
  const fleet = await settled([web, policy('main', [web], on('member1'))]);
  const bare = JSON.parse(JSON.stringify(fleet), (key, value) =>
    ['dnsPolicy', 'imagePullPolicy'].includes(key) ? undefined : value,
  );
  const { items } = await planOf({ fleet: bare, apply: [workload('web', { replicas: 8 })] });
  assert.deepEqual(
    items[0].members[0].changes.map(({ path }) => path),
    ['spec.replicas'],
  );
});

test('a cluster that is added has the labels of its model', async () => {
  const given = [web, policy('main', [web], IN_PROD)];
  const like = (model) => planOf({ given, flags: `--add-cluster member4 --like ${model}` });
  assert.equal(actionsOf((await like('member1')).items[0]).member4, 'create');
  assert.deepEqual((await like('member3')).items, []);
});

test('without a member, the others take its replicas if they have room', async () => {
  const members = [member('member1', { cores: 8 }), member('member2', { cores: 8 })];
  const without = (replicas, more = '') => {
    const sized = [workload('web', { replicas, cpu: '1' }), policy('main', [web], BY_ROOM)];
    return planOf({ given: sized, members, flags: `--remove-cluster member1 ${more}` });
  };
  assert.deepEqual(sharesOf((await without(4)).items[0].after), { member2: 4 });
  const small = [members[0], member('member2', { cores: 2 })];
  const given = [workload('web', { replicas: 10, cpu: '1' }), policy('main', [web], BY_ROOM)];
  const { dangers } = await planOf({ given, members: small, flags: '--remove-cluster member1' });
  assert.ok(reasonsOf(dangers).includes('Unschedulable'));
  const replaced = await without(4, '--add-cluster member4 --like member1');
  assert.deepEqual(Object.keys(sharesOf(replaced.items[0].after)), ['member2', 'member4']);
});

const PLAIN = '-n shop --snapshot ../released/fleet-1.yaml.gz';

test('a plain snapshot gives the placement, and says what it lacks', async () => {
  const stdin = asYaml([workload('web', { replicas: 9 })]);
  const { stdout, stderr } = await run(`plan -f - -o json ${PLAIN}`, {
    cwd: import.meta.dirname,
    stdin,
  });
  const { exact, warnings, after } = itemNamed(JSON.parse(stdout), 'web');
  assert.deepEqual([exact, after.reduce((sum, { replicas }) => sum + replicas, 0)], [false, 9]);
  assert.match(warnings.join(), /the snapshot lacks deployments\.apps; `snapshot --templates`/);
  assert.match(stderr, /lacks works/);
});

test('a plain snapshot cannot be rendered, and says why', async () => {
  const { code, stdout, stderr } = await run(`render deploy/web ${PLAIN}`, {
    cwd: import.meta.dirname,
  });
  assert.deepEqual([code, stdout], [1, '']);
  assert.match(stderr, /cannot be rendered: .*snapshot --templates/);
});

for (const line of ['why deploy/web', 'rebalance deploy/web --dry-run', 'plan --all']) {
  test(`${line} warns of a policy that was edited in the snapshot`, async () => {
    const fleet = await settled([web, policy('main', [web], EVENLY)]);
    assert.equal((await onFleet(line, fleet)).stderr, '');
    const edited = [...fleet, policy('main', [web], on('member1'))];
    assert.match(
      (await onFleet(line, edited)).stderr,
      /PropagationPolicy default\/main differs from the bindings.*`plan -f`/,
    );
  });
}
