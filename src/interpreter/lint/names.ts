// Lint about the names that a script uses.
import type * as Lua from 'luaparse';
import { didYouMean } from '../../text.ts';
import { DISABLED_NAMES, MISSING_NAMES } from '../lua/hints.ts';
import { isLocal, type Finding, type Visit } from './walk.ts';

/** What Karmada defines: globals, and the members of its libraries as `string.find`. */
export type KnownNames = ReadonlySet<string>;

const isInFunction = ({ ancestors }: Visit) =>
  ancestors.some(({ type }) => type === 'FunctionDeclaration');

function isAssigned({ node, ancestors }: Visit): boolean {
  const parent = ancestors.at(-1);
  if (parent?.type === 'FunctionDeclaration') return parent.identifier === node;
  return parent?.type === 'AssignmentStatement' && parent.variables.some((each) => each === node);
}

/** As in `table.unpack or unpack`, which asks whether the name exists. */
function isProbed({ node, ancestors }: Visit): boolean {
  const parent = ancestors.at(-1);
  if (parent?.type === 'LogicalExpression') return parent.left === node;
  if (parent?.type === 'BinaryExpression')
    return [parent.left, parent.right].some(({ type }) => type === 'NilLiteral');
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
    value &&
    'range' in value &&
    /^require\W+kube\W+$/.test(text.slice(...(value.range as [number, number])));
  const statements = visits
    .map(({ node }) => node)
    .filter((node) => node.type === 'LocalStatement');
  return new Set(
    statements.flatMap(({ variables, init }) =>
      variables.filter((_, index) => isKube(init[index])).map(({ name }) => name),
    ),
  );
}

export function lintNames(visits: Visit[], text: string, known: KnownNames): Finding[] {
  const modules = kubeModules(visits, text);
  const uses = visits.flatMap((visit) => {
    const name = globalName(visit, modules);
    return name === undefined ? [] : [{ ...visit, name }];
  });
  const namesOf = (chosen: typeof uses) => new Set(chosen.map(({ name }) => name));
  const assigned = namesOf(uses.filter(isAssigned));
  const probed = namesOf(uses.filter(isProbed));
  // The top level runs before every call, so what it sets cannot leak.
  const reset = namesOf(
    uses.filter(
      (use) =>
        isAssigned(use) &&
        use.ancestors.slice(0, -1).every(({ type }) => type !== 'FunctionDeclaration'),
    ),
  );
  const libraries = new Set([...known].flatMap((name) => /^(\w+)\./.exec(name)?.[1] ?? []));
  const locals = visits.flatMap(({ node }) =>
    node.type === 'Identifier' && isLocal(node) ? [node.name] : [],
  );

  const findings = uses.flatMap((use): Finding[] => {
    const { node, name } = use;
    const [library = '', member] = name.split('.');
    if (isAssigned(use)) {
      const isVariable =
        use.ancestors.at(-1)?.type === 'AssignmentStatement' &&
        member === undefined &&
        name !== '_';
      if (!isVariable || !isInFunction(use) || reset.has(name)) return [];
      return [
        {
          check: 'global',
          node,
          message: `${name} is global, so its value can leak from one object to the next`,
          hint: `declare it with \`local ${name}\``,
        },
      ];
    }
    if (assigned.has(name)) return [];
    if (Object.hasOwn(DISABLED_NAMES, name))
      return [
        {
          check: 'disabled',
          node,
          message: `${name} is disabled in Karmada`,
          hint: DISABLED_NAMES[name],
        },
      ];
    if (
      known.has(name) ||
      (member !== undefined && (!libraries.has(library) || assigned.has(library)))
    )
      return [];
    if (Object.hasOwn(MISSING_NAMES, name)) {
      return probed.has(name)
        ? []
        : [
            {
              check: 'undefined',
              node,
              message: `Karmada's Lua 5.1 does not have ${name}`,
              hint: MISSING_NAMES[name],
            },
          ];
    }
    const hint =
      name === 'kube'
        ? 'start the script with: local kube = require("kube")'
        : didYouMean(name, [...locals, ...assigned, ...known]);
    return [{ check: 'undefined', node, message: `${name} is not defined`, hint }];
  });
  return [...findings, ...disabledMethods(visits)];
}

function disabledMethods(visits: Visit[]): Finding[] {
  const members = visits.filter(({ node }) => node.type === 'MemberExpression');
  const nameOf = ({ node }: Visit) => `string.${(node as Lua.MemberExpression).identifier.name}`;
  const own = new Set(members.filter(isAssigned).map(nameOf));
  return members
    .filter((visit) => (visit.node as Lua.MemberExpression).indexer === ':')
    .filter((visit) => Object.hasOwn(DISABLED_NAMES, nameOf(visit)) && !own.has(nameOf(visit)))
    .map((visit) => ({
      check: 'disabled',
      node: visit.node,
      message: `${nameOf(visit)} is disabled in Karmada`,
      hint: DISABLED_NAMES[nameOf(visit)],
    }));
}
