// recorded.json holds what Karmada's BuildPreservedLabelState gave for each template, on its
// development branch after v1.18. A null stands for an error.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Failure } from '../../../src/base/errors.ts';
import { renderJsonPath } from '../../../src/kube/jsonpath/render.ts';

const { status, answers } = JSON.parse(readFileSync(new URL('recorded.json', import.meta.url)));

for (const [template, answer] of Object.entries(answers)) {
  test(`${template} ${answer === null ? 'fails' : 'is filled in'} as in Karmada`, () => {
    const result = renderJsonPath(template, status);
    assert.equal(result instanceof Failure ? null : result, answer);
  });
}

for (const [template, cause] of [
  ['{.job.missing}', 'there is no "missing"'],
  ['{.words[4]}', 'an index is outside its list, whose length is 4'],
  ['{.saves[?(@.n==2)].id}', 'a filter must write its number with a point, as in 1.0'],
  ['{job.id}', 'it is malformed at job.id}'],
  ['{.job.id', 'it lacks a closing }'],
  ['{range .words[*]}x', 'a range lacks its {end}'],
]) {
  test(`${template} names its fault`, () => {
    assert.equal(renderJsonPath(template, status).message, cause);
  });
}

test("a map's values come in the order of their keys", () => {
  assert.equal(renderJsonPath('{.*}', { b: 'second', a: 'first' }), 'first second');
});
