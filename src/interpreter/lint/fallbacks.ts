// Of `a or 0` and `a or {}`: what shows that the value is `a`, and not the fallback.
import type * as Lua from 'luaparse';
import { isEmptyTable, walkedTable, type Assignments } from './assignments.ts';
import type { ForLoop } from './paths.ts';

type Constant = number | string | boolean;

function constantOf(node: Lua.Node): Constant | undefined {
  if (node.type === 'StringLiteral') return node.raw.slice(1, -1);
  return node.type === 'NumericLiteral' || node.type === 'BooleanLiteral' ? node.value : undefined;
}

const measuredBy = (node: Lua.Node) =>
  node.type === 'UnaryExpression' && node.operator === '#' ? node.argument : undefined;

function withFallback(node: Lua.Node | undefined, bindings: Assignments) {
  const value = node?.type === 'Identifier' ? bindings.onlyValueOf(node.name) : node;
  return value?.type === 'LogicalExpression' && value.operator === 'or' ? value : undefined;
}

/** The `a` of `a or {}`, which is there if the table holds anything. */
export function sourceOfTable(node: Lua.Node | undefined, bindings: Assignments) {
  const value = withFallback(node, bindings);
  return value && isEmptyTable(value.right) ? value.left : undefined;
}

export function sourceOfLoop(loop: ForLoop, bindings: Assignments) {
  const table = loop.type === 'ForGenericStatement' ? walkedTable(loop) : measuredBy(loop.end);
  return sourceOfTable(table, bindings);
}

/** An operand's value if it has fallen back. */
function operandOf(node: Lua.Node, bindings: Assignments): { value?: Constant; source?: Lua.Node } {
  const table = sourceOfTable(measuredBy(node), bindings);
  if (table) return { value: 0, source: table };
  const either = withFallback(node, bindings);
  return { value: constantOf(either?.right ?? node), source: either?.left };
}

const COMPARISONS: Record<string, (a: Constant, b: Constant) => boolean> = {
  '==': (a, b) => a === b,
  '~=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

/** The `a` of `(a or 0) > 0`, if the fallback would have given the other outcome. */
export function sourceOfOutcome(
  { left, operator, right }: Lua.BinaryExpression,
  outcome: boolean,
  bindings: Assignments,
): Lua.Node | undefined {
  const [a, b] = [operandOf(left, bindings), operandOf(right, bindings)];
  if (a.value === undefined || b.value === undefined) return undefined;
  return COMPARISONS[operator]?.(a.value, b.value) === !outcome
    ? (a.source ?? b.source)
    : undefined;
}
