import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { readDocuments } from '../../../src/kube/yaml/read.ts';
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
