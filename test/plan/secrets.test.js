import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import {
  asYaml,
  customization,
  object,
  on,
  override,
  patch,
  policy,
  secret,
  withChange,
} from '../support/plans.js';

/** Every value begins with this, plain or in base64. */
const VALUE = /hush|aHVza/;

const keys = secret('keys', { same: 'hush-1', rotated: 'hush-2' });
const given = [keys, policy('main', [keys], on('member1'))];
const rotated = secret('keys', { same: 'hush-1', rotated: 'hush-3', added: 'hush-4' });
const overriding = (overriders) => ({ given, apply: [override('eu', [keys], overriders)] });
const copied = { 'example.com/original': JSON.stringify(keys) };

const SCENES = {
  'a new Secret': { apply: given },
  'a new value': { given, apply: [rotated] },
  'a deletion': { given, remove: [keys] },
  'a move': { given, apply: [policy('main', [keys], on('member2'))] },
  'a Lazy move': {
    given,
    apply: [policy('main', [keys], on('member2'), { activationPreference: 'Lazy' })],
  },
  'a copy in an annotation': {
    given,
    apply: [{ ...keys, metadata: { name: 'keys', annotations: copied } }],
  },
  'a YAML copy in an annotation': {
    given,
    apply: [{ ...keys, metadata: { name: 'keys', annotations: { original: asYaml([keys]) } } }],
  },
  'a script that quotes a value': {
    given,
    apply: [
      rotated,
      customization('leak', keys, {
        replicaResource: 'function GetReplicas(o) error(o.data.same) end',
      }),
    ],
  },
  'an override of a value': overriding(patch('replace', '/data/same', 'aHVzaC01')),
  'an override of stringData': overriding(patch('add', '/stringData', { more: 'hush-6' })),
  'an override of the kind': overriding(patch('replace', '/kind', 'Secrets')),
  'an override that fails': overriding(patch('replace', '/data/none', 'aHVzaC01')),
  'an image override of a value': overriding({
    imageOverrider: [{ predicate: { path: '/data/same' }, component: 'Tag', operator: 'remove' }],
  }),
  'a field override of a value': overriding({
    fieldOverrider: [{ fieldPath: '/data/same', json: [{ subPath: '/a', operator: 'remove' }] }],
  }),
};

const LINES = [
  'plan --diff',
  'plan -o json',
  'plan -o yaml',
  'plan --diff -o markdown',
  'render --all',
  'render --all --diff',
  'render --all -o json',
];

for (const [name, scene] of Object.entries(SCENES)) {
  test(`no format shows a value for ${name}`, async () => {
    for (const line of LINES) {
      const { stdout, stderr } = await withChange(line, scene);
      if (line.startsWith('plan')) assert.match(stdout, /keys/, stderr);
      assert.doesNotMatch(stdout + stderr, VALUE, line);
    }
  });
}

const HEAD = 'apiVersion: v1\nkind: Secret\nmetadata: {name: keys}\n';

const BROKEN = {
  'an unclosed quote': `${HEAD}stringData:\n  a: "hush`,
  'a colon in a value': `${HEAD}stringData:\n  a: hush: hush`,
  'a value that reads as an alias': `${HEAD}stringData:\n  a: *hush`,
  'a value that reads as a map': `${HEAD}stringData:\n  a: {hush: 1}`,
  'a value that reads as a template': `${HEAD}stringData:\n  a: {{hush}}`,
  'a repeated key': `${HEAD}stringData:\n  a: hush\n  a: hush`,
  'text in place of the map': `${HEAD}stringData: hush`,
  'plain text in data': `${HEAD}data:\n  a: hush it`,
  'broken JSON': '{"kind": "Secret", "data": {"a": "hush" "b": 1}}',
  'a refused override': asYaml([override('eu', [keys], patch('put', '/data/a', 'hush'))]),
  'a new type': asYaml([{ ...rotated, type: 'example.com/other' }]),
};

for (const [name, apply] of Object.entries(BROKEN)) {
  test(`the message for ${name} shows no value`, async () => {
    const { stdout, stderr } = await withChange('plan --diff', { given, apply });
    assert.notEqual(stderr, '');
    assert.doesNotMatch(stdout + stderr, VALUE);
  });
}

test('a diff says which keys change', async () => {
  const { stdout } = await withChange('plan --diff', SCENES['a new value']);
  assert.match(stdout, /updated: data\.added, data\.rotated\n/);
  assert.match(stdout, /\+ {2}rotated: \(hidden, changed\)\n +same: \(hidden\)/);
});

test('the same value in base64 is no change', async () => {
  const data = { same: btoa('hush-1'), rotated: btoa('hush-2') };
  const { stdout } = await withChange('plan', {
    given,
    apply: [object('v1', 'Secret', 'keys', { data })],
  });
  assert.equal(stdout, 'No changes.\n');
});

test('--show-secrets shows them in every format', async () => {
  for (const line of LINES.filter((each) => each !== 'render --all --diff')) {
    const { stdout } = await withChange(`${line} --show-secrets`, SCENES['a new value']);
    assert.match(stdout, new RegExp(btoa('hush-3')), line);
  }
});

test("a Secret's file is private, and has no values", async () => {
  const { cwd } = await withChange('render secret/keys --output-dir out', { given });
  const file = path.join(cwd, 'out/member1/default_secret_keys.yaml');
  assert.equal(statSync(file).mode & 0o777, 0o600);
  assert.doesNotMatch(readFileSync(file, 'utf8'), VALUE);
});
