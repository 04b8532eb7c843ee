// The comparisons of a JSONPath filter, which convert no type to another.
import { Failure } from '../../base/errors.ts';
import { compareText } from '../../base/text.ts';
import type { Value } from './syntax.ts';

const TESTS = new Map<string, (order: number) => boolean>([
  ['==', (order) => order === 0],
  ['!=', (order) => order !== 0],
  ['<', (order) => order < 0],
  ['<=', (order) => order <= 0],
  ['>', (order) => order > 0],
  ['>=', (order) => order >= 0],
]);

export function compare(a: Value, operator: string, b: Value): boolean {
  const test = TESTS.get(operator);
  if (!test) throw new Failure(`${operator} is not an operator`);
  const types = [typeof a, typeof b];
  if (types.includes('number') && types.includes('bigint')) {
    throw new Failure('a filter must write its number with a point, as in 1.0');
  }
  const isUnordered = typeof a === 'boolean' && !['==', '!='].includes(operator);
  if (typeof a !== typeof b || typeof a === 'object' || isUnordered) {
    throw new Failure(`a filter has values that ${operator} cannot compare`);
  }
  const areTexts = typeof a === 'string' && typeof b === 'string';
  return test(areTexts ? compareText(a, b) : Number(a) - Number(b));
}
