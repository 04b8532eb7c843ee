import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { readDocuments } from '../../../src/kube/yaml/read.ts';
import { rewriteYaml } from '../../../src/kube/yaml/rewrite.ts';
import { escapeControls } from '../../../src/terminal/escape.ts';
import { anyText, EVERY_CHARACTER } from '../../support/characters.js';
import { SourceFile } from '../../../src/kube/yaml/source.ts';
import { writeYaml } from '../../../src/kube/yaml/write.ts';

test('lays a document out as kubectl does', () => {
  const value = {
    node10: [{ ports: [80, 1e21], args: [['-v']] }],
    node9: { on: 'no', empty: {}, script: 'a\n b\n', glob: '*.yaml', emoji: '🚀' },
    note: `${'word '.repeat(16)}end`,
  };
  const expected = `node9:
  emoji: "\\U0001F680"
  empty: {}
  glob: '*.yaml'
  "on": "no"
  script: |
    a
     b
node10:
- args:
  - - -v
  ports:
  - 80
  - 1e+21
note: ${'word '.repeat(15)}word
  end
`;
  assert.equal(writeYaml(value), expected);
});

test('whatever it writes reads back the same', () => {
  const pieces = [
    ...' \n\t\r:#-?"\'\\|>&*!%@[]{},é🚀\x1b\x85\u2028'.match(/[^]/gu),
    '---',
    '<<',
    'yes',
    '0x1',
    'a long run of words ',
  ];
  const text = fc
    .array(fc.constantFrom(...pieces), { maxLength: 14 })
    .map((parts) => parts.join(''));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.oneof(
        fc.boolean(),
        fc.constant(null),
        fc.double({ noNaN: true, noDefaultInfinity: true }),
      ),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(text, tie('value'), { maxKeys: 3 }),
    ),
  }));
  const property = fc.property(value, (generated) => {
    const document = JSON.parse(JSON.stringify({ generated }));
    const source = new SourceFile('written', writeYaml(document));
    assert.deepEqual(readDocuments(source, { warn: assert.fail, recordsLines: false }), [document]);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

const readBack = (text) =>
  readDocuments(new SourceFile('written', text), { warn: assert.fail, recordsLines: false });
const printed = (value) => escapeControls(writeYaml(value));

// Kubernetes refuses these, or takes them for a line break, where our reader may not.
const UNREADABLE = /[^\P{Cc}\t\n]|[\p{Cs}\u2028\u2029\ufeff\ufffe\uffff]/u;

test('every character is printed so that it reads back the same', () => {
  const items = EVERY_CHARACTER.map((character) => `a${character}b`);
  const text = printed(items);
  assert.doesNotMatch(text, UNREADABLE);
  assert.deepEqual(readBack(text), [items]);
});

test('so is any mixture of them, as a key too', () => {
  const property = fc.property(anyText, anyText, (key, value) => {
    const document = { list: [value], map: { [key]: value } };
    assert.deepEqual(readBack(printed(document)), [document]);
  });
  fc.assert(property, { seed: 2, numRuns: 3000 });
});

test('a file that is rewritten holds any of them', () => {
  const source = new SourceFile('file', 'block:\n  old: 1\nflow: {old: 1}\n');
  const property = fc.property(anyText, anyText, (key, value) => {
    const wanted = { block: { old: value, [`new${key}`]: [value] }, flow: { old: value } };
    const text = rewriteYaml(source, ([document]) => Object.assign(document, wanted));
    assert.doesNotMatch(text, UNREADABLE);
    assert.deepEqual(readBack(text), [wanted]);
  });
  fc.assert(property, { seed: 3, numRuns: 2000 });
});

test('half of a surrogate pair becomes what Kubernetes makes of it', () => {
  assert.equal(writeYaml(['a\ud800']), '- a\ufffd\n');
});

test("YAML that is itself a value keeps a mark bare, as Karmada's does", () => {
  assert.equal(writeYaml({ a: 'x\u202b' }), 'a: "x\\u202B"\n');
  assert.equal(writeYaml({ a: 'x\u202b' }, { keepsMarks: true }), 'a: x\u202b\n');
});
