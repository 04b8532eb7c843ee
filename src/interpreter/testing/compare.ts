// Compares a rule's results with a case's `output`, as leniently as Karmada's own tests do.
import { differences, type Difference } from '../../base/diff.ts';
import { fieldAt, isObject, type Json, type JsonObject } from '../../base/json.ts';
import { isQuantity, parseQuantity } from '../../kube/quantity.ts';
import { compareText } from '../../base/text.ts';
import { decode } from '../decode.ts';
import type { RuleResults } from '../execute.ts';
import { RESULT_SCHEMA } from '../result-schema.ts';
import { identityOf } from '../results.ts';

const EXCLUDE = '{{EXCLUDE}}';
const WHOLE_OBJECTS = ['retained', 'revised', 'aggregatedStatus'];
const TYPES: Record<string, string> = {
  requires: 'ReplicaRequirements',
  components: '[]Component',
  dependencies: '[]Dependency',
};

/** Whether an expected field is accepted, whatever the actual one is. */
type Leniency = (expected: Json, actual: Json | undefined, parentKey: string) => boolean;

const isExcluded: Leniency = (expected) => expected === EXCLUDE;

const isSameQuantity: Leniency = (expected, actual, parentKey) => {
  const nanosOf = (value: Json | undefined) =>
    typeof value === 'string' && isQuantity(value) ? parseQuantity(value).nanos : NaN;
  return parentKey === 'resourceRequest' && nanosOf(expected) === nanosOf(actual);
};

/** The actual value, with the expected one in place of each field that is accepted. */
function respelled(actual: Json, expected: Json | undefined, stands: Leniency, key = ''): Json {
  if (Array.isArray(actual) && Array.isArray(expected)) {
    return actual.map((item, index) => respelled(item, expected[index], stands));
  }
  if (!isObject(actual) || !isObject(expected)) return actual;
  const fields = Object.entries(actual).map(
    ([name, value]) => [name, respelled(value, fieldAt(expected, name), stands, name)] as const,
  );
  const standing = Object.entries(expected).filter(([name, value]) =>
    stands(value, fieldAt(actual, name), key),
  );
  return Object.fromEntries([...fields, ...standing]);
}

function typed(value: Json, type: string): Json {
  if (value === null) return type.startsWith('[]') ? [] : null;
  const decoded = decode(value, type, RESULT_SCHEMA, [], 'exact');
  return Array.isArray(decoded)
    ? decoded.sort((a, b) => compareText(identityOf(a), identityOf(b)))
    : decoded;
}

/** Both sides in a form in which plain equality is the right test. */
function comparable(name: string, expected: Json, actual: Json): [Json, Json] {
  const type = TYPES[name];
  if (type === undefined) {
    return [
      expected,
      WHOLE_OBJECTS.includes(name) ? respelled(actual, expected, isExcluded) : actual,
    ];
  }
  const wanted = typed(expected, type);
  return [wanted, respelled(typed(actual, type), wanted, isSameQuantity)];
}

export interface Comparison {
  differences: Difference[];
  /** The `output` that would pass. */
  updatedOutput: JsonObject;
}

export function compare(output: JsonObject, results: RuleResults): Comparison {
  const found: Difference[] = [];
  const updatedOutput: JsonObject = {};
  for (const [name, expected] of Object.entries(output)) {
    const actual = fieldAt(results, name);
    const [wanted, got] =
      actual === undefined ? [expected, undefined] : comparable(name, expected, actual);
    const own = differences(wanted, got, [name]);
    found.push(...own);
    if (got !== undefined) updatedOutput[name] = own.length > 0 ? got : expected;
  }
  return {
    differences: found,
    updatedOutput: Object.keys(updatedOutput).length > 0 ? updatedOutput : results,
  };
}
