import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sharedControlPlane } from '../support/control-plane.js';
import { playKarmada } from '../support/karmada.js';
import { binding, sharesOf } from '../support/objects.js';
import { answer, startProxy } from '../support/proxy.js';
import { eventually } from '../support/run.js';
import { driving } from '../support/screen.js';

const plane = sharedControlPlane({
  members: ['member1', 'member2'],
});

const terminal = { columns: 120, rows: 24 };

test('a workload is evicted, released and rebalanced by keys', async (t) => {
  const namespace = await plane.newNamespace();
  const ui = driving(t, plane.start('ui', { namespace, terminal }));
  await ui.shows(/Nothing is here/);
  const web = await plane.create(binding('web', { namespace }));
  await playKarmada(t, plane, namespace, { syncsWorks: true });
  const confirm = async (question, result) => {
    await ui.sees(question);
    await ui.press('y', new RegExp(`${result}[^]*Press any key`));
  };

  await ui.shows(/❯ +web/);
  await ui.press(' e', /Evict from cluster: member1/);
  await ui.type('\r');
  await confirm(/Evict 1 workload\?/, 'evicted from member1');
  await ui.press('x', /❯ +web .* stays +member1/);
  await ui.type('u');
  await confirm(/Release 1 workload\?/, 'released');
  await ui.press('x', /❯ +web .* moves +-/);
  await ui.type('r');
  await confirm(/Rebalance 1 workload\?/, 'successfully rebalance');
  assert.deepEqual(sharesOf((await plane.get(web)).spec.clusters), { member1: 3, member2: 3 });
});

test('an evicted workload is restored by a key, to the cluster that it left', async (t) => {
  const namespace = await plane.newNamespace();
  const web = await plane.create(binding('web', { namespace, on: { member1: 3, member2: 3 } }));
  await playKarmada(t, plane, namespace, { syncsWorks: true });
  const evicted = await plane.run('failover evict deploy/web --cluster member1', { namespace });
  assert.equal(evicted.code, 0, evicted.stderr);

  const ui = driving(t, plane.start('ui', { namespace, terminal }));
  await ui.shows(/❯ +web .* stays +member1/);
  await ui.press('b', /Restore to cluster: member1/);
  await ui.type('\r');
  await ui.sees(/Restore 1 workload\?/);
  await ui.press('y', /Press any key/);
  assert.deepEqual(sharesOf((await plane.get(web)).spec.clusters), { member1: 3, member2: 3 });
});

test('a forbidden view says so, a lost connection recovers, and --read-only cannot act', async (t) => {
  const namespace = await plane.newNamespace();
  await plane.create(binding('web', { namespace }));
  const watches = [];
  let isDown = false;
  const proxy = await startProxy(t, plane, ({ url }, response) => {
    if (url.includes('federatedhpas')) {
      return answer(response, 403, { kind: 'Status', message: 'you may not' });
    }
    if (url.includes('watch=')) watches.push(response);
    return isDown && response.destroy();
  });
  const ui = driving(
    t,
    plane.start('ui --read-only', { namespace, terminal, cluster: proxy.cluster }),
  );
  await ui.shows(/❯ +web/);
  await ui.press('r\t\t', /you may not/);

  await eventually(() => watches.length >= 3);
  isDown = true;
  for (const response of watches) response.destroy();
  await ui.press('\t\t', /❯ +web[^]*Reconnecting; the data is \d+s old/);
  await plane.create(binding('later', { namespace }));
  isDown = false;
  await ui.shows(/^(?![^]*Reconnecting)[^]*later/);
  assert.deepEqual(proxy.writes(), []);
});

test('names are completed from the server, and one that hangs costs only the candidates', async (t) => {
  const namespace = await plane.newNamespace();
  await plane.create(binding('web', { namespace }));
  const complete = async (words, options) =>
    (await plane.run(['__complete', ...words], options)).stdout;
  assert.equal(
    await complete(['failover', 'evict', '--cluster=']),
    '--cluster=member1\n--cluster=member2\n:4\n',
  );
  assert.equal(await complete(['why', '-n', namespace, 'deploy', '']), 'web\n:4\n');
  assert.equal(await complete(['why', 'deploy/w'], { namespace }), 'deploy/web\n:4\n');
  assert.equal(await complete(['why', '-n', 'kube-sy']), 'kube-system\n:4\n');

  const stalled = await startProxy(t, plane, () => true);
  assert.equal(await complete(['why', '--cluster', ''], { cluster: stalled.cluster }), ':4\n');
});
