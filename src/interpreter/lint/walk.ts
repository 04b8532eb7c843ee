// Walks a script's syntax tree, for the lint checks.
import type * as Lua from 'luaparse';
import { childrenOf } from '../lua/parse.ts';

export type LintCheck =
  | 'global'
  | 'undefined'
  | 'disabled'
  | 'swap'
  | 'return'
  | 'field'
  | 'ignored'
  | 'loop'
  | 'result'
  | 'status';

export interface LintFinding {
  check: LintCheck;
  node: Lua.Node;
  message: string;
  hint?: string;
}

export interface Visit {
  node: Lua.Node;
  /** Outermost first. */
  ancestors: Lua.Node[];
}

export function walk(node: Lua.Node, ancestors: Lua.Node[] = []): Visit[] {
  const lineage = [...ancestors, node];
  return [{ node, ancestors }, ...childrenOf(node).flatMap((child) => walk(child, lineage))];
}

/** A function's `return`s, without those of the functions inside it. */
export function returnsOf(owner: Lua.FunctionDeclaration): Lua.ReturnStatement[] {
  return walk(owner).flatMap(({ node, ancestors }) => {
    if (node.type !== 'ReturnStatement') return [];
    return ancestors.findLast(({ type }) => type === 'FunctionDeclaration') === owner ? [node] : [];
  });
}

/** The function that Karmada calls, written as `function Name` or `Name = function`. */
export function entryFunction(
  chunk: Lua.Chunk,
  entry: string,
): Lua.FunctionDeclaration | undefined {
  const isEntry = (node: Lua.Node | null | undefined) =>
    node?.type === 'Identifier' && node.name === entry;
  const candidates = chunk.body.flatMap((statement): Lua.Node[] => {
    if (statement.type === 'AssignmentStatement') {
      return statement.init.filter((_, index) => isEntry(statement.variables[index]));
    }
    return statement.type === 'FunctionDeclaration' && isEntry(statement.identifier)
      ? [statement]
      : [];
  });
  return candidates.findLast((node) => node.type === 'FunctionDeclaration');
}
