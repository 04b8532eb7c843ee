import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sharedControlPlane } from '../support/control-plane.js';
import { binding, cluster, healthy } from '../support/objects.js';
import { answer, startProxy } from '../support/proxy.js';
import { driving } from '../support/screen.js';

const plane = sharedControlPlane({ members: ['member1', 'member2'] });

const isList = ({ url }) => /resourcebindings\?limit/.test(url);

async function watching(t, intercept, flags = '') {
  const namespace = await plane.newNamespace();
  const web = await plane.create(binding('web', { namespace, status: healthy({ member1: 6 }) }));
  const proxy = await startProxy(t, plane, intercept);
  const status = plane.start(`failover status --watch ${flags}`, {
    namespace,
    cluster: proxy.cluster,
  });
  await status.sees(/member1 +Healthy/);
  return { web, proxy, status };
}

test('--watch follows a watch, and lists only to start it', async (t) => {
  const { web, proxy, status } = await watching(t);
  await plane.setStatus(web, healthy({ member1: 6 }, 'Unhealthy'));
  await status.sees(/member1 +Unhealthy/);
  const lists = proxy.requests.filter(isList).length;
  await plane.setStatus(web, healthy({ member1: 6 }, 'Unknown'));
  await status.sees(/member1 +Unknown/);
  assert.equal(proxy.requests.filter(isList).length, lists);
  status.interrupt();
  assert.equal((await status.done).code, 0);
});

test('--watch works for someone who may list and not watch', async (t) => {
  const { web, status } = await watching(
    t,
    ({ url }, response) => url.includes('watch=') && answer(response, 403),
  );
  await plane.setStatus(web, healthy({ member1: 6 }, 'Unhealthy'));
  await status.sees(/member1 +Unhealthy/);
  status.interrupt();
  assert.equal((await status.done).code, 0);
});

test('a watched cluster that is malformed puts predictions in doubt, until it is mended', async (t) => {
  const namespace = await plane.newNamespace();
  await plane.create(binding('web', { namespace }));
  const ui = driving(t, plane.start('ui', { namespace, terminal: { columns: 200 } }));
  await ui.shows(/❯ +web .* moves/);
  await ui.press('w', /Strategy/);
  const odd = await plane.create(cluster('odd', { spec: { zones: 'one' } }));
  await ui.shows(/not exact: a cluster is left out, because Cluster odd is malformed/);
  await plane.patch(odd, { spec: { zones: ['one'] } });
  assert.doesNotMatch(await ui.shows(/✓ odd is eligible/), /malformed/);
});

test('dependencies that may not be listed are said to be left out', async (t) => {
  const namespace = await plane.newNamespace();
  await plane.create(binding('web', { namespace }));
  const proxy = await startProxy(
    t,
    plane,
    (request, response) => isList(request) && answer(response, 403),
  );
  const { code, stderr } = await plane.run('why deploy web', { namespace, cluster: proxy.cluster });
  assert.match(stderr, /dependencies are left out; that needs permission to list resourcebindings/);
  assert.equal(code, 0);
});

test('--watch says so when the server falls silent', async (t) => {
  let isSilent = false;
  const { status } = await watching(t, () => isSilent, '--request-timeout 2s');
  isSilent = true;
  await status.sees(/Warning: cannot reach the server/);
  status.interrupt();
  await status.done;
});
