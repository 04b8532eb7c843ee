// Lint about the names that a script uses.
import type * as Lua from 'luaparse';
import { didYouMean } from '../../base/text.ts';
import { DISABLED_NAMES, MISSING_NAMES, REQUIRE_KUBE } from '../lua/hints.ts';
import { isLocal, rangeOf } from '../lua/parse.ts';
import type { LintFinding, Visit } from './walk.ts';

/** What Karmada defines: globals, and the members of its libraries as `string.find`. */
export type KnownNames = ReadonlySet<string>;

type Use = Visit & { name: string };
type Problem = Omit<LintFinding, 'node'>;

function isAssigned({ node, ancestors }: Visit): boolean {
  const parent = ancestors.at(-1);
  if (parent?.type === 'FunctionDeclaration') return parent.identifier === node;
  return parent?.type === 'AssignmentStatement' && parent.variables.some((each) => each === node);
}

/** As in `table.unpack or unpack`, which asks whether the name exists. */
function isProbed({ node, ancestors }: Visit): boolean {
  const parent = ancestors.at(-1);
  if (parent?.type === 'LogicalExpression') return parent.left === node;
  if (parent?.type === 'BinaryExpression') {
    return [parent.left, parent.right].some(({ type }) => type === 'NilLiteral');
  }
  return (
    parent?.type === 'IfClause' ||
    parent?.type === 'ElseifClause' ||
    (parent?.type === 'UnaryExpression' && parent.operator === 'not')
  );
}

/** A global's name, or that of a member of one. Locals in `modules` stand for the kube module. */
function globalName({ node, ancestors }: Visit, modules: ReadonlySet<string>): string | undefined {
  if (node.type === 'MemberExpression' && node.base.type === 'Identifier') {
    const { name } = node.base;
    if (modules.has(name)) return `kube.${node.identifier.name}`;
    return isLocal(node.base) ? undefined : `${name}.${node.identifier.name}`;
  }
  if (node.type !== 'Identifier' || isLocal(node)) return undefined;
  const parent = ancestors.at(-1);
  const isField =
    (parent?.type === 'MemberExpression' && parent.identifier === node) ||
    (parent?.type === 'TableKeyString' && parent.key === node);
  const isLabel = parent?.type === 'GotoStatement' || parent?.type === 'LabelStatement';
  const isVarargs =
    node.name === 'arg' &&
    ancestors.some(
      (each) =>
        each.type === 'FunctionDeclaration' && each.parameters.at(-1)?.type === 'VarargLiteral',
    );
  return isField || isLabel || isVarargs ? undefined : node.name;
}

function kubeModules(visits: Visit[], text: string): Set<string> {
  const isKube = (value: Lua.Node | undefined) =>
    value && /^require\W+kube\W+$/.test(text.slice(...rangeOf(value)));
  const statements = visits
    .map(({ node }) => node)
    .filter((node) => node.type === 'LocalStatement');
  return new Set(
    statements.flatMap(({ variables, init }) =>
      variables.filter((_, index) => isKube(init[index])).map(({ name }) => name),
    ),
  );
}

export function lintNames(visits: Visit[], text: string, known: KnownNames): LintFinding[] {
  const modules = kubeModules(visits, text);
  const uses = visits.flatMap((visit) => {
    const name = globalName(visit, modules);
    return name === undefined ? [] : [{ ...visit, name }];
  });
  const namesOf = (chosen: Use[]) => new Set(chosen.map(({ name }) => name));
  const assigned = namesOf(uses.filter(isAssigned));
  const probed = namesOf(uses.filter(isProbed));
  const libraries = new Set([...known].flatMap((name) => /^(\w+)\./.exec(name)?.[1] ?? []));
  const locals = visits.flatMap(({ node }) =>
    node.type === 'Identifier' && isLocal(node) ? [node.name] : [],
  );

  function absence({ name }: Use): Problem | undefined {
    if (assigned.has(name)) return undefined;
    if (Object.hasOwn(DISABLED_NAMES, name)) return disabled(name);
    const [library = '', member] = name.split('.');
    const isOwnField = member !== undefined && (!libraries.has(library) || assigned.has(library));
    if (known.has(name) || isOwnField) return undefined;
    if (Object.hasOwn(MISSING_NAMES, name)) {
      const message = `Karmada's Lua 5.1 does not have ${name}`;
      return probed.has(name)
        ? undefined
        : { check: 'undefined', message, hint: MISSING_NAMES[name] };
    }
    const hint =
      name === 'kube' ? REQUIRE_KUBE : didYouMean(name, [...locals, ...assigned, ...known]);
    return { check: 'undefined', message: `${name} is not defined`, hint };
  }

  const findings = uses.flatMap((use) => {
    const problem = absence(use);
    return problem ? [{ ...problem, node: use.node }] : [];
  });
  return [...findings, ...disabledMethods(visits)];
}

function disabled(name: string): Problem {
  return {
    check: 'disabled',
    message: `${name} is disabled in Karmada`,
    hint: DISABLED_NAMES[name],
  };
}

function disabledMethods(visits: Visit[]): LintFinding[] {
  const members = visits.filter(({ node }) => node.type === 'MemberExpression');
  const nameOf = ({ node }: Visit) => `string.${(node as Lua.MemberExpression).identifier.name}`;
  const own = new Set(members.filter(isAssigned).map(nameOf));
  return members
    .filter((visit) => (visit.node as Lua.MemberExpression).indexer === ':')
    .filter((visit) => Object.hasOwn(DISABLED_NAMES, nameOf(visit)) && !own.has(nameOf(visit)))
    .map((visit) => ({ ...disabled(nameOf(visit)), node: visit.node }));
}
