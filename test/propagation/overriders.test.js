// The corners of each overrider.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { applyOverriders } from '../../src/propagation/overrides/overriders.ts';
import { configMap, object, patch, workload } from '../support/plans.js';

const DIGEST = `sha256:${'a'.repeat(64)}`;
const containerOf = ({ spec }) => spec.template.spec.containers[0];

/** A pattern stands for a failure with that message. */
function assertGives(compute, expected) {
  if (expected instanceof RegExp) assert.throws(compute, expected);
  else assert.deepEqual(compute(), expected);
}

for (const [image, operator, component, value, expected] of [
  ['nginx', 'replace', 'Registry', 'eu.io', 'eu.io/nginx'],
  ['library/nginx', 'replace', 'Registry', 'eu.io', 'eu.io/library/nginx'],
  ['localhost/nginx', 'remove', 'Registry', undefined, 'nginx'],
  ['hub:5000/a/b:1', 'replace', 'Repository', 'c', 'hub:5000/c:1'],
  ['hub.io/a', 'add', 'Registry', ':5000', 'hub.io:5000/a'],
  ['nginx:1', 'add', 'Tag', '-alpine', 'nginx:1-alpine'],
  ['nginx:1', 'replace', 'Tag', DIGEST, `nginx@${DIGEST}`],
  ['nginx:1', 'replace', 'Tag', 'not valid', 'nginx:1'],
  [`nginx@${DIGEST}`, 'replace', 'Tag', '2', 'nginx:2'],
  [`nginx@${DIGEST}`, 'remove', 'Tag', undefined, 'nginx'],
  [`nginx:1@${DIGEST}`, 'replace', 'Registry', 'eu.io', 'eu.io/nginx:1'],
  ['Nginx', 'replace', 'Tag', '2', /"Nginx" is not a valid image/],
]) {
  test(`image: ${operator} the ${component} of ${image} (${value})`, () => {
    const overriders = { imageOverrider: [{ operator, component, value }] };
    assertGives(
      () => containerOf(applyOverriders(workload('web', { image }), overriders)).image,
      expected,
    );
  });
}

test('image: init containers and CronJobs are reached only with a predicate', () => {
  const retag = { operator: 'replace', component: 'Tag', value: '2' };
  const web = workload('web', { pod: { initContainers: [{ image: 'a:1' }] } });
  const initImage = (predicate) =>
    applyOverriders(web, { imageOverrider: [{ ...retag, predicate }] }).spec.template.spec
      .initContainers[0].image;
  assert.equal(initImage(undefined), 'a:1');
  assert.equal(initImage({ path: '/spec/template/spec/initContainers/0/image' }), 'a:2');
  assert.throws(() => initImage({ path: '/spec/replicas' }), /no string at/);
  const cronJob = object('batch/v1', 'CronJob', 'report', { spec: { jobTemplate: web } });
  assert.deepEqual(applyOverriders(cronJob, { imageOverrider: [retag] }), cronJob);
});

for (const [containerName, operator, value, expected] of [
  ['app', 'add', ['-v'], ['-v', '-q', '-v', '-v']],
  ['app', 'remove', ['-v', '-x'], ['-q']],
  ['other', 'add', ['-x'], ['-v', '-q', '-v']],
]) {
  for (const field of ['command', 'args']) {
    test(`${field}: ${operator} ${value} in ${containerName}`, () => {
      const web = workload('web', { container: { [field]: ['-v', '-q', '-v'] } });
      const overriders = { [`${field}Overrider`]: [{ containerName, operator, value }] };
      assert.deepEqual(containerOf(applyOverriders(web, overriders))[field], expected);
    });
  }
}

for (const [operator, expected] of [
  ['add', { a: 'new', b: 'old', 'x.io/c': 'new' }],
  ['replace', { a: 'new', b: 'old' }],
  ['remove', { b: 'old' }],
]) {
  for (const field of ['labels', 'annotations']) {
    test(`${field}: ${operator} a key that is there, and one that is not`, () => {
      const web = workload('web', { metadata: { [field]: { a: 'old', b: 'old' } } });
      const overriders = {
        [`${field}Overrider`]: [{ operator, value: { a: 'new', 'x.io/c': 'new' } }],
      };
      assert.deepEqual(applyOverriders(web, overriders).metadata[field], expected);
    });
  }
}

for (const [format, text, [operator, subPath, value], expected] of [
  [
    'json',
    '{"b": 1.0, "80": 12345678901234567890}',
    ['add', '/a', { z: '<', y: 2 }],
    '{"b":1.0,"80":12345678901234567890,"a":{"y":2,"z":"\\u003c"}}',
  ],
  ['json', '{"a": ["x: \\"y\\"", 2]}', ['remove', '/a/-1'], '{"a":["x: \\"y\\""]}'],
  ['json', '{"a": 1}', ['replace', '/b', 2], /no such field/],
  ['json', 'a: 1', ['add', '/b', 2], /does not hold JSON/],
  ['yaml', '# note\nb: "x"\na:\n  - 1\n', ['add', '/a/-', 2], 'a:\n- 1\n- 2\nb: x\n'],
  ['yaml', 'a: [', ['add', '/b', 2], /does not hold YAML/],
]) {
  test(`field: ${operator} ${subPath} in the ${format} ${JSON.stringify(text)}`, () => {
    const fieldOverrider = [{ fieldPath: '/data/file', [format]: [{ operator, subPath, value }] }];
    assertGives(
      () => applyOverriders(configMap('a', { file: text }), { fieldOverrider }).data.file,
      expected,
    );
  });
}

for (const [operator, path, expected] of [
  ['add', '/list/-', { list: [1, 2, 9] }],
  ['add', '/list/-1', { list: [1, 2, 9] }],
  ['add', '/list/0', { list: [9, 1, 2] }],
  ['replace', '/list/-1', { list: [1, 9] }],
  ['remove', '/list/-2', { list: [2] }],
  ['add', '/a~1b~0', { list: [1, 2], 'a/b~': 9 }],
  ['add', '/list/3', /no such field/],
  ['replace', '/list/-', /no such field/],
  ['replace', '/none', /no such field/],
  ['remove', '/constructor', /no such field/],
  ['add', '/none/a', /there is no \/spec\/none/],
  ['add', '/list/0/a', /no such field/],
]) {
  test(`plaintext: ${operator} ${path}`, () => {
    const kiosk = object('shop.example.com/v1', 'Kiosk', 'a', { spec: { list: [1, 2] } });
    assertGives(() => applyOverriders(kiosk, patch(operator, `/spec${path}`, 9)).spec, expected);
    assert.deepEqual(kiosk.spec, { list: [1, 2] });
  });
}

test('plaintext comes last in a rule, wherever it is written', () => {
  const labelsOverrider = [{ operator: 'add', value: { a: 'first' } }];
  const overriders = { ...patch('replace', '/metadata/labels/a', 'last'), labelsOverrider };
  assert.deepEqual(applyOverriders(workload('web'), overriders).metadata.labels, { a: 'last' });
});
