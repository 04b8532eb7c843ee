// The values that a JSONPath leads to. It throws a Failure where client-go gives an error.
import { Failure } from '../../base/errors.ts';
import { isObject } from '../../base/json.ts';
import { compareText } from '../../base/text.ts';
import { compare } from './compare.ts';
import type { PathStep, Value } from './syntax.ts';

class MissingField extends Failure {}

type StepOf<Kind> = Extract<PathStep, { kind: Kind }>;

export function select(path: readonly PathStep[], root: Value): Value[] {
  return path.reduce<Value[]>(follow, [root]);
}

function follow(values: Value[], step: PathStep): Value[] {
  switch (step.kind) {
    case 'text':
      return [step.text];
    case 'constant':
      return values.map(() => step.value);
    case 'field':
      return fieldsOf(values, step.name);
    case 'children':
      return values.flatMap(childrenOf);
    case 'descendants':
      return values.flatMap(containersIn);
    case 'index':
    case 'slice':
      return itemsOf(values, step);
    case 'union':
      return step.paths.flatMap((path) => path.reduce(follow, values));
    case 'exists':
      return values.flatMap(asList).filter((item) => exists(step.path, item));
    case 'compare':
      return values.flatMap(asList).filter((item) => holds(step, item));
  }
}

/** It is enough that one of the values has it. */
function fieldsOf(values: Value[], name: string): Value[] {
  const owners = values.filter(isObject).filter((value) => Object.hasOwn(value, name));
  if (owners.length === 0 && values.length > 0) throw new MissingField(`there is no "${name}"`);
  return owners.map((owner) => owner[name] ?? null);
}

/** client-go takes a map's values in a random order, and a string as its bytes. */
function childrenOf(value: Value): Value[] {
  if (typeof value === 'string') return Array.from(Buffer.from(value), BigInt);
  if (!isObject(value)) return Array.isArray(value) ? value : [];
  return Object.keys(value)
    .sort(compareText)
    .map((key) => value[key] ?? null);
}

function containersIn(value: Value): Value[] {
  const children = childrenOf(value);
  return children.length > 0 ? [value, ...children.flatMap(containersIn)] : [];
}

function asList(value: Value): Value[] {
  if (Array.isArray(value)) return value;
  throw new Failure('it takes an item of something that is not a list');
}

function itemsOf(values: Value[], step: StepOf<'index' | 'slice'>): Value[] {
  const found: Value[] = [];
  for (const list of values.filter((value) => value !== null)) {
    const items = itemsIn(asList(list), step);
    // In client-go, an empty slice also hides the lists after it.
    if (items.length === 0) break;
    found.push(...items);
  }
  return found;
}

function itemsIn(list: Value[], step: StepOf<'index' | 'slice'>): Value[] {
  const position = (index: number) => (index < 0 ? index + list.length : index);
  const start = position((step.kind === 'index' ? step.at : step.start) ?? 0);
  const end = step.kind === 'index' ? start + 1 : position(step.end ?? list.length);
  if (start === end) return [];
  if (start < 0 || start > end || end > list.length) {
    throw new Failure(`an index is outside its list, whose length is ${list.length}`);
  }
  const stride = (step.kind === 'slice' ? step.stride : undefined) ?? 1;
  if (stride <= 0) throw new Failure("a slice's step must be 1 or more");
  return list.slice(start, end).filter((_, index) => index % stride === 0);
}

/** client-go counts a path that fails as found, unless it fails for a missing field. */
function exists(path: PathStep[], item: Value): boolean {
  try {
    return select(path, item).length > 0;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return !(error instanceof MissingField);
  }
}

function holds({ left, operator, right }: StepOf<'compare'>, item: Value): boolean {
  const a = operand(left, item);
  const b = a === undefined ? undefined : operand(right, item);
  return a !== undefined && b !== undefined && compare(a, operator, b);
}

function operand(path: PathStep[], item: Value): Value | undefined {
  const values = select(path, item);
  if (values.length > 1) throw new Failure('a filter compares several values at once');
  return values[0];
}
