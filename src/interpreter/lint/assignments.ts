// What each name in a part of a script may stand for, judged by everything that is assigned to it.
import type * as Lua from 'luaparse';
import { walk } from './walk.ts';

/** An expression, an item of one, an argument from Karmada, or something that is not known. */
export type Assignment =
  | { type: 'value'; node: Lua.Node }
  | { type: 'item'; node: Lua.Node; key: string }
  | { type: 'argument'; position: number }
  | { type: 'unknown' };

const UNKNOWN: Assignment = { type: 'unknown' };

/** The table that a `pairs` or `ipairs` loop walks. */
export function walkedTable({ iterators: [call] }: Lua.ForGenericStatement): Lua.Node | undefined {
  const isPairs =
    call?.type === 'CallExpression' &&
    call.base.type === 'Identifier' &&
    /^i?pairs$/.test(call.base.name);
  return isPairs ? call.arguments[0] : undefined;
}

/** The name in `a.name` or `a["name"]`. */
export function fieldName(node: Lua.Node): string | undefined {
  if (node.type === 'MemberExpression') return node.identifier.name;
  const isNamed = node.type === 'IndexExpression' && node.index.type === 'StringLiteral';
  return isNamed ? (node.index as Lua.StringLiteral).raw.slice(1, -1) : undefined;
}

/** As `print` or `table.insert`. Empty for anything longer. */
export function calleeName(node: Lua.Node): string {
  if (node.type === 'Identifier') return node.name;
  const isMember = node.type === 'MemberExpression' && node.base.type === 'Identifier';
  return isMember ? `${calleeName(node.base)}.${node.identifier.name}` : '';
}

/** Lua's own functions that neither test nor set a named field of what they are given. */
export const ONLY_READ = ['print', 'tostring', 'assert', 'table.insert'];

export const isIndexing = (node: Lua.Node) =>
  node.type === 'MemberExpression' || node.type === 'IndexExpression';

export const isEmptyTable = (node: Lua.Node) =>
  node.type === 'TableConstructorExpression' && node.fields.length === 0;

/** As `items = items or {}`, or `items = {}` where they are nil. */
function isDefault(name: string, binding: Assignment): boolean {
  if (binding.type !== 'value') return false;
  const { node } = binding;
  if (node.type !== 'LogicalExpression') return isEmptyTable(node);
  return node.left.type === 'Identifier' && node.left.name === name && isEmptyTable(node.right);
}

function bindingsIn(node: Lua.Node, entry: Lua.Node | undefined): [Lua.Node, Assignment][] {
  switch (node.type) {
    case 'LocalStatement':
    case 'AssignmentStatement':
      return node.variables.flatMap((variable, index): [Lua.Node, Assignment][] => {
        const value = node.init[index];
        if (node.init.length === 0) return [];
        return [[variable, value ? { type: 'value', node: value } : UNKNOWN]];
      });
    case 'ForNumericStatement':
      return [[node.variable, UNKNOWN]];
    case 'ForGenericStatement': {
      const table = walkedTable(node);
      // So that `item` and `items[i]` are the same in `for i, item in ipairs(items)`.
      const key = node.variables.find(({ name }) => name !== '_')?.name ?? '_';
      return node.variables.map((variable, index) => [
        variable,
        table && index === 1 ? { type: 'item', node: table, key } : UNKNOWN,
      ]);
    }
    case 'FunctionDeclaration': {
      const parameters = node.parameters.map((each, position): [Lua.Node, Assignment] => [
        each,
        node === entry ? { type: 'argument', position } : UNKNOWN,
      ]);
      const { identifier } = node;
      return identifier ? [[identifier, { type: 'value', node }], ...parameters] : parameters;
    }
    default:
      return [];
  }
}

/** Scopes are ignored, so a name that is used for two things is known only where they agree. */
export class Assignments {
  private readonly byName = new Map<string, Assignment[]>();

  constructor(root: Lua.Node, entry?: Lua.Node) {
    for (const [target, binding] of walk(root).flatMap(({ node }) => bindingsIn(node, entry))) {
      if (target.type !== 'Identifier') continue;
      this.byName.set(target.name, [...this.of(target.name), binding]);
    }
  }

  of(name: string): Assignment[] {
    return this.byName.get(name) ?? [];
  }

  /** The expression behind a name that is given a value only once. */
  onlyValueOf(name: string): Lua.Node | undefined {
    const [binding, another] = this.of(name);
    return binding?.type === 'value' && !another ? binding.node : undefined;
  }

  /** Whether the test holds of all that an expression may be, through names, `and` and `or`. */
  isAlways(
    node: Lua.Node,
    test: (binding: Assignment) => boolean,
    seen = new Set<string>(),
  ): boolean {
    const holds = (each: Lua.Node) => this.isAlways(each, test, seen);
    if (node.type === 'LogicalExpression') {
      return (node.operator === 'and' || holds(node.left)) && holds(node.right);
    }
    if (node.type !== 'Identifier') return test({ type: 'value', node });
    if (seen.has(node.name)) return true;
    seen.add(node.name);
    const all = this.of(node.name);
    return (
      all.length > 0 && all.every((each) => (each.type === 'value' ? holds(each.node) : test(each)))
    );
  }

  /** Where in Karmada's arguments the value is, as `0.status` or `1[item]`. */
  pathOf(node: Lua.Node, seen: string[] = []): string | undefined {
    if (node.type === 'LogicalExpression') {
      const isFallback = node.operator === 'or' && node.right.type === 'TableConstructorExpression';
      // Only the list of status items, since any other table is then no longer the argument's own.
      return isFallback && this.pathOf(node.left, seen) === '1' ? '1' : undefined;
    }
    if (isIndexing(node)) {
      const base = this.pathOf(node.base, seen);
      const step = this.isChosenItem(node) ? undefined : stepOf(node);
      return base && step && base + step;
    }
    if (node.type !== 'Identifier' || seen.includes(node.name)) return undefined;
    const [first, ...later] = this.of(node.name);
    const isSecond = first?.type === 'argument' && first.position === 1;
    if (isSecond && later.every((each) => isDefault(node.name, each))) return '1';
    const paths = this.of(node.name).map((binding) => {
      if (binding.type === 'unknown') return undefined;
      if (binding.type === 'argument') return String(binding.position);
      const path = this.pathOf(binding.node, [...seen, node.name]);
      return path && binding.type === 'item' ? `${path}[${binding.key}]` : path;
    });
    return new Set(paths).size === 1 ? paths[0] : undefined;
  }

  /** As `items[best]`. What made the script choose that position is not followed. */
  private isChosenItem(node: Lua.Node): boolean {
    if (node.type !== 'IndexExpression' || node.index.type !== 'Identifier') return false;
    return this.of(node.index.name).some(({ type }) => type === 'value');
  }
}

function stepOf(node: Lua.MemberExpression | Lua.IndexExpression): string | undefined {
  const name = fieldName(node);
  if (name !== undefined || node.type === 'MemberExpression') return `.${name}`;
  if (node.index.type === 'Identifier') return `[${node.index.name}]`;
  return node.index.type === 'NumericLiteral' ? `[${node.index.value}]` : undefined;
}
