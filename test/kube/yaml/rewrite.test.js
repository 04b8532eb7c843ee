import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { readDocuments } from '../../../src/kube/yaml/read.ts';
import { rewriteYaml } from '../../../src/kube/yaml/rewrite.ts';
import { SourceFile } from '../../../src/kube/yaml/source.ts';
import { writeYaml } from '../../../src/kube/yaml/write.ts';
import { assertProperty } from '../../support/properties.js';

test('a rewritten YAML file reads back as the new value, under its comment', () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(1, 'a', 'yes', 'two\nlines\n', 'b # c', true),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom('p', 'q', 'r'), tie('value'), { noNullPrototype: true }),
    ),
  }));
  assertProperty(value, value, (before, after) => {
    const source = new SourceFile('file', `# top\n${writeYaml({ a: before, z: 1 })}`);
    const text = rewriteYaml(source, ([document]) => (document.a = after));
    assert.deepEqual(readDocuments(new SourceFile('file', text), { warn() {} }), [
      { a: after, z: 1 },
    ]);
    assert.match(text, /^# top\n/);
  });
});
