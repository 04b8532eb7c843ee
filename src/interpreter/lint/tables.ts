// Lint about a table in the wrong place: as a loop's iterator, or as the whole object.
import type * as Lua from 'luaparse';
import { rangeOf } from '../lua/parse.ts';
import type { Rule } from '../rules.ts';
import {
  Assignments,
  calleeName,
  fieldName,
  isIndexing,
  ONLY_READ,
  walkedTable,
  type Assignment,
} from './assignments.ts';
import { returnsOf, walk, type LintFinding, type Visit } from './walk.ts';

const RETURN_THE_OBJECT = ['Retain', 'ReviseReplica', 'AggregateStatus'];

function storesFunction({ node, ancestors }: Visit): boolean {
  if (node.type !== 'FunctionDeclaration') return false;
  if (node.identifier) return isIndexing(node.identifier);
  const parent = ancestors.at(-1);
  if (parent?.type === 'AssignmentStatement') return parent.variables.some(isIndexing);
  return parent?.type.startsWith('Table') === true;
}

export function lintLoops(
  chunk: Lua.Chunk,
  entry: Lua.Node | undefined,
  text: string,
): LintFinding[] {
  const visits = walk(chunk);
  const bindings = new Assignments(chunk, entry);
  const fieldsAreData = !visits.some(storesFunction);
  const isData = (binding: Assignment) => {
    if (binding.type === 'item') return bindings.pathOf(binding.node) !== undefined;
    if (binding.type !== 'value') return binding.type === 'argument';
    const { node } = binding;
    if (node.type === 'TableConstructorExpression') return true;
    return isIndexing(node) && (fieldsAreData || bindings.pathOf(node) !== undefined);
  };
  return visits.flatMap(({ node }): LintFinding[] => {
    const [iterator, state] = node.type === 'ForGenericStatement' ? node.iterators : [];
    if (!iterator || state || !bindings.isAlways(iterator, isData)) return [];
    const written = text.slice(...rangeOf(iterator));
    const message = `the loop fails, since ${written} is not an iterator`;
    return [{ check: 'loop', node, message, hint: `write ipairs(${written}), or pairs for a map` }];
  });
}

const isKindText = ({ node }: Visit) =>
  node.type === 'StringLiteral' && node.raw.slice(1, -1) === 'kind';

/** Whether a loop walks a table that may have the key `kind`. */
function meetsKind(visits: Visit[], isPart: (table: Lua.Node) => boolean): boolean {
  return visits.some(({ node }) => {
    if (node.type !== 'ForGenericStatement' || node.variables[0]?.name === '_') return false;
    const [call] = node.iterators;
    if (call?.type === 'CallExpression' && calleeName(call.base) === 'ipairs') return false;
    const table = walkedTable(node);
    return !table || !isPart(table);
  });
}

/** Whether the function may put a kind into a table after making it, as a copying loop does. */
function maySetKind(visits: Visit[], returned: Lua.Node, computesKind: boolean): boolean {
  if (returned.type !== 'Identifier') return false;
  const isReturned = (node: Lua.Node) => node.type === 'Identifier' && node.name === returned.name;
  const isKind = (name: string | undefined) =>
    name === undefined ? computesKind : name === 'kind';
  const setsKind = (target: Lua.Node) =>
    isIndexing(target) && isReturned(target.base) && isKind(fieldName(target));
  return visits.some(({ node }) =>
    node.type === 'CallExpression'
      ? node.arguments.some(isReturned) && !ONLY_READ.includes(calleeName(node.base))
      : node.type === 'AssignmentStatement' && node.variables.some(setsKind),
  );
}

export function lintReturnedObject(
  chunk: Lua.Chunk,
  entry: Lua.FunctionDeclaration,
  rule: Rule,
): LintFinding[] {
  if (!RETURN_THE_OBJECT.includes(rule.operation)) return [];
  const visits = walk(entry);
  const bindings = new Assignments(entry, entry);
  const isPart = (binding: Assignment) => {
    if (binding.type !== 'value') return false;
    const { node } = binding;
    if (node.type !== 'TableConstructorExpression') {
      return /\.(status|spec|metadata)$/.test(bindings.pathOf(node) ?? '');
    }
    return node.fields.every(
      (field) => field.type === 'TableKeyString' && field.key.name !== 'kind',
    );
  };
  const computesKind =
    walk(chunk).some(isKindText) || meetsKind(visits, (table) => bindings.isAlways(table, isPart));
  return returnsOf(entry).flatMap((node): LintFinding[] => {
    const [returned] = node.arguments;
    if (!returned || !bindings.isAlways(returned, isPart)) return [];
    if (maySetKind(visits, returned, computesKind)) return [];
    const message = `${rule.entry} returns a table without a kind, where Karmada needs the whole object`;
    return [{ check: 'result', node, message, hint: 'change its first argument, and return that' }];
  });
}
