// JSON Patch as Karmada applies it. No library both counts a negative index from the end, and fails
// where Karmada does.
import { Failure } from '../../base/errors.ts';
import { isObject, type Json } from '../../base/json.ts';

export interface PatchOperation {
  operator: string;
  path: string;
  value?: unknown;
}

/** How the document spells a key of the path. */
type Spelling = (key: string) => string;

const AS_IS: Spelling = (key) => key;

export const isPointer = (path: string) => path === '' || path.startsWith('/');

export function stepsOf(pointer: string): string[] {
  const steps = pointer.split('/').slice(1);
  return steps.map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** The position among `count` places, if the step names one. */
function positionOf(step: string, count: number): number | undefined {
  const index = /^[-+]?\d+$/.test(step) ? Number(step) : NaN;
  const position = index < 0 ? index + count : index;
  return position >= 0 && position < count ? position : undefined;
}

function childOf(parent: Json | undefined, step: string, spell = AS_IS): Json | undefined {
  if (Array.isArray(parent)) return parent[positionOf(step, parent.length) ?? -1];
  return isObject(parent) && Object.hasOwn(parent, spell(step)) ? parent[spell(step)] : undefined;
}

export function valueAt(document: Json, pointer: string): Json | undefined {
  return stepsOf(pointer).reduce<Json | undefined>((each, step) => childOf(each, step), document);
}

/** Undefined if the container has no such place. `undefined` removes what is there. */
function withChild(
  parent: Json,
  step: string,
  value: Json | undefined,
  inserts: boolean,
  spell: Spelling,
) {
  if (Array.isArray(parent)) {
    const places = parent.length + Number(inserts);
    const position = inserts && step === '-' ? parent.length : positionOf(step, places);
    const added = value === undefined ? [] : [value];
    return position === undefined
      ? undefined
      : parent.toSpliced(position, inserts ? 0 : 1, ...added);
  }
  if (!isObject(parent) || !(inserts || Object.hasOwn(parent, spell(step)))) return undefined;
  if (value !== undefined) return { ...parent, [spell(step)]: value };
  const { [spell(step)]: _removed, ...others } = parent;
  return others;
}

function applyOperation(document: Json, operation: PatchOperation, spell: Spelling): Json {
  const { operator, path } = operation;
  const value = operator === 'remove' ? undefined : ((operation.value ?? null) as Json);
  const steps = stepsOf(path);
  if (path === '' && typeof value === 'object' && value !== null) return value;
  if (steps.length === 0) {
    throw new Failure(`cannot ${operator} "${path}", which does not begin with /`);
  }

  const patch = (parent: Json, depth: number): Json => {
    const step = steps[depth] ?? '';
    const isLast = depth === steps.length - 1;
    const child = isLast ? undefined : childOf(parent, step, spell);
    const patched = isLast
      ? withChild(parent, step, value, operator === 'add', spell)
      : child && withChild(parent, step, patch(child, depth + 1), false, spell);
    if (patched) return patched;
    const missing = path.split('/', depth + 2).join('/');
    const cause = missing === path ? 'there is no such field' : `there is no ${missing}`;
    throw new Failure(`cannot ${operator} ${path}: ${cause}`);
  };
  return patch(document, 0);
}

/** The result shares all that is unchanged with the document. */
export function applyPatch(
  document: Json,
  operations: readonly PatchOperation[],
  spell = AS_IS,
): Json {
  return operations.reduce((each, operation) => applyOperation(each, operation, spell), document);
}
