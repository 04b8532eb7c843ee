import assert from 'node:assert/strict';
import { test } from 'node:test';
import { customization, interpret } from '../support/rules.js';
import { run } from '../support/run.js';

const object = 'spec: {template: {spec: {containers: [{resources: {requests: {cpu: 1}}}]}}}\n';
const sizing = (results) =>
  `local kube = require("kube") function GetReplicas(obj) return ${results} end`;
const asking = (memory) => `1, { resourceRequest = { memory = ${memory} } }`;

for (const [results, warning] of [
  [asking('"2048m"'), /2048m is 2.048 bytes.*2048Mi/],
  [asking('"4000m"'), /4000m is 4 bytes/],
  [asking('0.5'), /memory: 0.5 is not a whole number of bytes/],
  [
    '1, { resourceRequests = { cpu = 1 } }',
    /drops the field "resourceRequests".*resourceRequest\?/,
  ],
  [
    '1, kube.accuratePodRequirements(obj.spec.template.spec)',
    /no resourceRequest, though the object has spec.template.spec.containers\[0\].resources/,
  ],
  [asking('"1.4Gi"'), /^$/],
  [asking('"107374182400m"'), /^$/],
  ['1, { ResourceRequest = { cpu = "500m" } }', /^$/],
  ['0, nil', /^$/],
]) {
  test(`a rule that returns ${results} is told ${warning}`, async () => {
    const { code, stderr } = await interpret('replicaResource', sizing(results), { object });
    assert.match(stderr, warning);
    assert.equal(code, 0);
  });
}

test("a component's requirements are judged too", async () => {
  const script = 'function GetComponents() return {{ name = "a", requirements = { a = 1 } }} end';
  const { stderr } = await interpret('componentResource', script, { object });
  assert.match(stderr, /drops the field "requirements"[^]*no resourceRequest/);
});

test('rules test names the case', async () => {
  const desiredObj = { apiVersion: 'shop.example.com/v1', kind: 'Kiosk' };
  const files = {
    'c.yaml': customization({ replicaResource: sizing(asking('"512m"')) }),
    'testdata/a.json': { operation: 'InterpretReplica', desiredObj, output: { replica: 1 } },
  };
  const { code, stderr } = await run('rules test', { files });
  assert.match(stderr, /testdata\/a.json:1: memory: 512m is 0.512 bytes/);
  assert.equal(code, 0);
});
