import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { Failure } from '../../src/base/errors.ts';
import { formatDuration, parseDuration } from '../../src/kube/duration.ts';
import { describeSelector, matches, parseSelector } from '../../src/kube/labels.ts';
import { formatQuantity, parseQuantity } from '../../src/kube/quantity.ts';
import { readDocuments } from '../../src/kube/yaml/read.ts';
import { rewriteYaml } from '../../src/kube/yaml/rewrite.ts';
import { SourceFile } from '../../src/kube/yaml/source.ts';
import { writeYaml } from '../../src/kube/yaml/write.ts';
import { statusOf } from '../support/rules.js';

const SEEDED = { seed: 8, numRuns: 300 };
const holds = (...property) => fc.assert(fc.property(...property), SEEDED);
const textOf = (alphabet) => fc.string({ unit: fc.constantFrom(...alphabet), maxLength: 10 });

test('a quantity keeps its value through formatting', () => {
  const formats = fc.constantFrom('decimal', 'binary', 'exponent');
  holds(fc.bigInt(-(10n ** 9n), 10n ** 9n), fc.nat(12), formats, (digits, zeros, format) => {
    const nanos = digits * 10n ** BigInt(zeros);
    assert.equal(parseQuantity(formatQuantity({ nanos, format })).nanos, nanos);
  });
});

test('a duration is the sum of its parts, and whole seconds survive formatting', () => {
  holds(fc.nat(500), fc.nat(99), fc.nat(99), (hours, minutes, seconds) => {
    const total = ((hours * 60 + minutes) * 60 + seconds) * 1000;
    assert.equal(parseDuration(`${hours}h${minutes}m${seconds}s`), total);
    assert.equal(parseDuration(formatDuration(total)), total);
  });
});

test('a selector matches the same labels after it is written and read', () => {
  const [key, value] = [
    fc.constantFrom('app', 'a.io/tier', 'in'),
    fc.constantFrom('x', 'y-1', 'notin'),
  ];
  const requirement = fc.oneof(
    fc.record({
      key,
      operator: fc.constantFrom('In', 'NotIn'),
      values: fc.array(value, { minLength: 1 }),
    }),
    fc.record({ key, operator: fc.constantFrom('Exists', 'DoesNotExist') }),
  );
  holds(
    fc.array(requirement, { minLength: 1, maxLength: 2 }),
    fc.dictionary(key, value),
    (selector, labels) => {
      assert.equal(
        matches(labels, parseSelector(describeSelector(selector))),
        matches(labels, selector),
      );
    },
  );
});

test('a parser meets nonsense with a Failure, and nothing else', () => {
  holds(
    textOf('0123.+-eEmsKih =!,()n'),
    fc.constantFrom(parseQuantity, parseDuration, parseSelector),
    (text, parse) => {
      try {
        parse(text);
      } catch (error) {
        assert.ok(error instanceof Failure, error.stack);
      }
    },
  );
});

test('a rewritten YAML file reads back as the new value, under its comment', () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(1, 'a', 'yes', 'two\nlines\n', 'b # c', true),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom('p', 'q', 'r'), tie('value'), { noNullPrototype: true }),
    ),
  }));
  holds(value, value, (before, after) => {
    const source = new SourceFile('file', `# top\n${writeYaml({ a: before, z: 1 })}`);
    const text = rewriteYaml(source, ([document]) => (document.a = after));
    assert.deepEqual(readDocuments(new SourceFile('file', text), { warn() {} }), [
      { a: after, z: 1 },
    ]);
    assert.match(text, /^# top\n/);
  });
});

test('the translation of Lua keeps the value of whole-number expressions', async () => {
  const { number } = fc.letrec((tie) => ({
    number: fc.oneof(
      { maxDepth: 4 },
      fc.nat(9).map(String),
      fc
        .tuple(tie('number'), fc.constantFrom('+', '*', '- ', 'and', 'or'), tie('number'))
        .map((parts) => parts.join(' ')),
      tie('number').map((inner) => `#("" .. (${inner}) % 7 + 10)`),
      fc.tuple(tie('number'), tie('number')).map(([a, b]) => `({[1] = ${a}, k = ${b}; 5}).k`),
      tie('number').map((inner) => `(function(...) --[[ ) ]] return ... end)(${inner})`),
    ),
  }));
  const body = `return {\n${fc.sample(number, SEEDED).join(',\n')}}`;
  assert.deepEqual(await statusOf(body), await statusOf(body, { flags: '--lua 5.4' }));
});
