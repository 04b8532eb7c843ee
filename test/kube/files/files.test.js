import assert from 'node:assert/strict';
import { createServer } from 'node:http';
import https from 'node:https';
import { test } from 'node:test';
import { load } from 'js-yaml';
import { authority, serverCertificate } from '../../support/certificates.js';
import { listen } from '../../support/proxy.js';
import { assertFails, customization, OBJECT, reflect, statusOf } from '../../support/rules.js';
import { run } from '../../support/run.js';

const named = (name) => customization({}, { name });
const check = (flags, options) => run(`interpret --check ${flags}`, options);

async function sources(flags, options) {
  const { code, stdout, stderr } = await check(flags, options);
  assert.equal(code, 0, stderr);
  return Array.from(stdout.matchAll(/^SOURCE: (.*)/gm), ([, name]) => name).join(' ');
}

test('-f takes files, lists, directories, globs and standard input', async () => {
  const files = {
    'd/b.yml': named('b'),
    'd/a.yaml': named('a'),
    'd/sub/c.yaml': named('c'),
    'd/notes.txt': '{{',
  };
  assert.equal(await sources('-f d', { files }), 'a b');
  assert.equal(await sources('-Rf d', { files }), 'a b c');
  assert.equal(await sources('-f d/b.yml,d/a.yaml -f d/b.yml', { files }), 'b a');
  assert.equal(await sources('-f d/*/*.yaml -f -', { files, stdin: named('piped') }), 'c piped');
  assertFails(await check('-f gone.yaml'), /the path "gone.yaml" does not exist/);
  assertFails(await check('-f *.yaml'), /no file matches/);
  assertFails(await check('-f - --crd -'), /only once/);
});

test('-f follows a URL', async (t) => {
  const server = createServer(({ url }, response) => {
    if (url === '/old') response.writeHead(302, { location: '/new' }).end();
    else response.writeHead(url === '/new' ? 200 : 404).end(named('remote'));
  });
  const origin = `http://127.0.0.1:${await listen(t, server)}`;
  assert.equal(await sources(`-f ${origin}/old`), 'remote');
  assertFails(await check(`-f ${origin}/gone`), /cannot read .*gone: the server answered 404/);
});

test("-f trusts the system's certificate authorities, and no others", async (t) => {
  const issuer = authority('company');
  const { cert, key } = serverCertificate(['127.0.0.1'], { issuer });
  const server = https.createServer({ cert, key }, (_, response) => response.end(named('remote')));
  const flag = `-f https://127.0.0.1:${await listen(t, server)}/rules.yaml`;
  const files = { 'certs/company.pem': issuer.cert };
  for (const env of [{ SSL_CERT_FILE: 'certs/company.pem' }, { SSL_CERT_DIR: 'certs' }]) {
    assert.equal(await sources(flag, { files, env }), 'remote');
  }
  assertFails(await check(flag, { files }), /cannot read .*certificate/);
});

test('reads a file however it was saved', async () => {
  const json = JSON.stringify(load(named('é')), null, '\t');
  const forms = [
    `\ufeff${named('é').replaceAll('\n', '\r\n')}`,
    Buffer.from(`\ufeff${named('é')}`, 'utf16le'),
    `---\n# nothing\n---\n${named('é')}---\n`,
    `{"kind": "List", "items": [${json}]}`,
    `{"kind": "ConfigMap", "data": {"a": "}\\""}}\n${json}`,
    named('é').replace('customizations:', 'customizations:\n    retention:'),
  ];
  for (const form of forms) {
    assert.equal(await sources('-f c.yaml', { files: { 'c.yaml': form } }), 'é');
  }
});

test('skips other kinds with a note, but needs one customization', async () => {
  const others = 'kind: Service\n---\nreplicas: 3\n---\njust text\n';
  const { code, stderr } = await check('-f -', { stdin: `${others}---\n${named('a')}` });
  assert.deepEqual([code, stderr], [0, 'STDIN: skipped 3 documents (Service, no kind)\n']);
  assertFails(await check('-f -', { stdin: others }), /found no ResourceInterpreterCustomization/);
});

test('names the line of what does not parse, or has the wrong type', async () => {
  const files = { 'd/a.yaml': named('a'), 'd/b.json': '{"a": 1,\n"b": [}' };
  assertFails(await check('-f d', { files }), /d\/b.json:2: not valid YAML or JSON/);
  const stdin = named('a').replace('customizations:', 'customizations:\n    retention: lua');
  assertFails(await check('-f -', { stdin }), /STDIN:6: retention must be a map/);
  assertFails(await reflect('', { object: 'spec: .inf' }), /o.yaml:4: Infinity cannot be stored/);
  assertFails(await reflect('', { object: `---\n${OBJECT}` }), /o.yaml: holds 2 objects/);
});

test('warns of a field that Karmada would ignore', async () => {
  const stdin = customization({ retention: 'x = 1' }).replace('luaScript', 'luascript');
  const { stderr } = await check('-f -', { stdin });
  assert.match(stderr, /STDIN:7: Karmada ignores the field "luascript"; did you mean luaScript/);
});

test('scalars and merges mean what they mean to Kubernetes', async () => {
  const object = `base: &base {a: 1, b: 1}
spec: {a: 2, <<: *base, b: 3, flag: on, mode: 0755, big: 1_024, day: 2025-02-03, at: 4:30, tagged: !Ref x}`;
  const expected = {
    a: 1,
    b: 3,
    flag: true,
    mode: 493,
    big: 1024,
    day: '2025-02-03',
    at: '4:30',
    tagged: 'x',
  };
  assert.deepEqual(await statusOf('return obj.spec', { object }), expected);
});

test('the last of duplicate keys wins, with a warning', async () => {
  const { stdout, stderr } = await reflect('return obj.spec', {
    object: 'spec:\n  a: 1\n  a: 2\n',
  });
  assert.match(stdout, /^a: 2$/m);
  assert.equal(stderr, 'Warning: o.yaml:6: duplicate key "a"; the last one wins\n');
});

test('refuses a file that is too large, too deep, or an alias bomb', async () => {
  const large = Buffer.alloc(32 * 1024 * 1024 + 1, '#');
  assertFails(await check('-f -', { stdin: large }), /larger than the limit of 32 MiB/);
  const nested = (depth) => `${named('a')}status: ${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}`;
  assert.equal(await sources('-f -', { stdin: nested(500) }), 'a');
  for (const stdin of [nested(501), nested(50_000), 'a: &a [*a]']) {
    assertFails(await check('-f -', { stdin }), /more than 500 levels deep/);
  }
  const levels = Array.from({ length: 40 }, (_, i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`);
  assertFails(await check('-f -', { stdin: `a0: &a0 x\n${levels.join('\n')}` }), /aliases expand/);
});

test('a comma within the braces of a glob does not split -f', async () => {
  const rules = (name) =>
    customization({ retention: 'function Retain() end' }, { name, kind: name });
  const files = { 'a.yaml': rules('first'), 'a.yml': rules('second'), 'b.yaml': rules('third') };
  const { stdout } = await run('interpret --check -f a*.{yaml,yml},b.yaml', { files });
  assert.deepEqual(stdout.match(/(?<=SOURCE: )\w+/g), ['first', 'second', 'third']);
});
