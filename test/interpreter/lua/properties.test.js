import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { SEEDED } from '../../support/properties.js';
import { statusOf } from '../../support/rules.js';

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
