// Lint about the order in which a script runs.
import type * as Lua from 'luaparse';
import { isLocal } from '../lua/parse.ts';
import type { Rule } from '../rules.ts';
import { returnsOf, walk, type LintFinding, type Visit } from './walk.ts';

const isLoop = ({ type }: Lua.Node) => /^(While|Repeat|For)/.test(type);

function breaksOut(loop: Lua.Node): boolean {
  return walk(loop).some(
    ({ node, ancestors }) => node.type === 'BreakStatement' && ancestors.findLast(isLoop) === loop,
  );
}

function isLiteral(node: Lua.Node, value: boolean): boolean {
  return node.type === 'BooleanLiteral' && node.value === value;
}

/** Whether control never reaches what follows the statement. */
function leaves(statement: Lua.Statement): boolean {
  switch (statement.type) {
    case 'ReturnStatement':
    case 'GotoStatement':
      return true;
    case 'CallStatement': {
      const { base } = statement.expression;
      return base.type === 'Identifier' && base.name === 'error';
    }
    case 'DoStatement':
      return alwaysLeaves(statement.body);
    case 'IfStatement':
      return (
        statement.clauses.at(-1)?.type === 'ElseClause' &&
        statement.clauses.every(({ body }) => alwaysLeaves(body))
      );
    case 'WhileStatement':
      return isLiteral(statement.condition, true) && !breaksOut(statement);
    case 'RepeatStatement':
      return (
        (isLiteral(statement.condition, false) || alwaysLeaves(statement.body)) &&
        !breaksOut(statement)
      );
    default:
      return false;
  }
}

function alwaysLeaves(body: Lua.Statement[]): boolean {
  const lastLabel = body.findLastIndex(({ type }) => type === 'LabelStatement');
  return body.slice(lastLabel + 1).some(leaves);
}

export function lintReturns(entry: Lua.FunctionDeclaration, rule: Rule): LintFinding[] {
  // The one rule whose result may be nil.
  if (rule.operation === 'InterpretComponent') return [];
  const findings = returnsOf(entry).flatMap((node): LintFinding[] => {
    const isNil = (node.arguments[0]?.type ?? 'NilLiteral') === 'NilLiteral';
    const message = `${rule.entry} returns nil, which Karmada takes as an error`;
    return isNil ? [{ check: 'return', node, message }] : [];
  });
  if (alwaysLeaves(entry.body)) return findings;
  const message = `${rule.entry} can end without returning`;
  return [...findings, { check: 'return', node: entry, message, hint: 'end it with a `return`' }];
}

/** The parameters and locals of the innermost function. Karmada assigns to others correctly. */
function ownLocals({ ancestors }: Visit): Set<string> {
  const isScope = ({ type }: Lua.Node) => type === 'FunctionDeclaration' || type === 'Chunk';
  const scope = ancestors.findLast(isScope);
  const declared = (scope ? walk(scope) : []).flatMap(({ node, ancestors: above }): Lua.Node[] => {
    if (node === scope && node.type === 'FunctionDeclaration') return node.parameters;
    return node.type === 'LocalStatement' && above.findLast(isScope) === scope
      ? node.variables
      : [];
  });
  return new Set(declared.flatMap((node) => (node.type === 'Identifier' ? node.name : [])));
}

export function lintSwaps(visits: Visit[]): LintFinding[] {
  return visits.flatMap((visit): LintFinding[] => {
    const { node } = visit;
    if (
      node.type !== 'AssignmentStatement' ||
      node.init.length < 2 ||
      node.init.length !== node.variables.length
    ) {
      return [];
    }
    const locals = ownLocals(visit);
    const names = node.variables.map((each) =>
      each.type === 'Identifier' && isLocal(each) ? each.name : '',
    );
    if (!names.every((name) => locals.has(name))) return [];
    const reads = (value: Lua.Node, name: string) =>
      walk(value).some(
        ({ node: inner }) => inner.type === 'Identifier' && isLocal(inner) && inner.name === name,
      );
    const clobbered = names.find((name, index) =>
      node.init.slice(index + 1).some((value) => reads(value, name)),
    );
    if (clobbered === undefined) return [];
    const message = `Karmada assigns these one by one, so ${clobbered} has changed before it is read`;
    return [{ check: 'swap', node, message, hint: 'keep the old value in a new local first' }];
  });
}
