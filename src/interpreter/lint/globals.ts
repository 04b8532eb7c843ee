// Lint about globals. Karmada reuses its Lua states, so a global outlives the call that set it.
import type * as Lua from 'luaparse';
import { isLocal } from '../lua/parse.ts';
import { Assignments } from './assignments.ts';
import type { KnownNames } from './names.ts';
import { follow, isFalsy, withFacts, type Facts, type Observer } from './paths.ts';
import { walk, type LintFinding } from './walk.ts';

const isGlobal = (node: Lua.Node): node is Lua.Identifier =>
  node.type === 'Identifier' && !isLocal(node);

const noteWrite = (target: Lua.Node, facts: Facts) =>
  isGlobal(target) ? withFacts(facts, target.name) : facts;

const assignedBy = (node: Lua.Node): Lua.Node[] =>
  node.type === 'AssignmentStatement' ? node.variables : [];

/** As `unpack = unpack or table.unpack`, which changes nothing where the name is set. */
function keepsItsValue(bindings: Assignments, { name }: Lua.Identifier): boolean {
  return bindings.of(name).every((binding) => {
    const value = binding.type === 'value' ? binding.node : undefined;
    const first = value?.type === 'LogicalExpression' && value.operator === 'or' && value.left;
    return first && first.type === 'Identifier' && first.name === name;
  });
}

/** For each variable, the globals that are set beside it wherever it can become true, as `found` is. */
function companions(chunk: Lua.Chunk): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const { node, ancestors } of walk(chunk)) {
    if (node.type !== 'AssignmentStatement' && node.type !== 'LocalStatement') continue;
    const block = ancestors.at(-1);
    const siblings = block && 'body' in block ? block.body.flatMap(assignedBy) : [];
    const beside = siblings.filter(isGlobal).map(({ name }) => name);
    for (const [index, flag] of node.variables.entries()) {
      const value = node.init[index] ?? node.init.at(-1);
      if (flag.type !== 'Identifier' || !value || isFalsy(value)) continue;
      const always = (found.get(flag.name) ?? beside).filter((name) => beside.includes(name));
      found.set(flag.name, always);
    }
  }
  return found;
}

/** The facts are the globals that this call has set. */
class EarlyReads implements Observer {
  readonly reads: Lua.Identifier[] = [];
  private readonly bindings: Assignments;
  private readonly companions: Map<string, string[]>;
  private readonly named: Set<Lua.Node>;
  private readonly outcomes = new Map<Lua.Node, Map<string, Facts>>();
  private readonly running = new Set<Lua.Node>();

  constructor(chunk: Lua.Chunk, bindings: Assignments) {
    this.bindings = bindings;
    this.companions = companions(chunk);
    this.named = new Set(walk(chunk).flatMap(({ node }) => this.functionNamed(node) ?? []));
  }

  assigned(target: Lua.Node, facts: Facts): Facts {
    return noteWrite(target, facts);
  }

  tested(flag: Lua.Node, outcome: boolean, facts: Facts): Facts {
    if (!outcome || flag.type !== 'Identifier') return facts;
    return withFacts(facts, ...(this.companions.get(flag.name) ?? []));
  }

  evaluated(node: Lua.Node, facts: Facts): Facts {
    if (isGlobal(node) && !facts.has(node.name)) this.reads.push(node);
    if (node.type === 'CallExpression') {
      // `pcall` and `table.sort` run the functions that they are given.
      return [node.base, ...node.arguments]
        .flatMap((each) => this.functionNamed(each) ?? [])
        .reduce((known, callee) => this.call(callee, known), facts);
    }
    // Nothing tells when a function without a name of its own runs, so it gets the benefit of the doubt.
    if (node.type === 'FunctionDeclaration' && !this.named.has(node)) {
      return follow(node.body, facts, { evaluated: (_, same) => same, assigned: noteWrite });
    }
    return facts;
  }

  call(callee: Lua.FunctionDeclaration, facts: Facts): Facts {
    if (this.running.has(callee)) return facts;
    const outcomes = this.outcomes.get(callee) ?? new Map<string, Facts>();
    const key = [...facts].sort().join();
    this.running.add(callee);
    const after = outcomes.get(key) ?? follow(callee.body, facts, this);
    this.running.delete(callee);
    this.outcomes.set(callee, outcomes.set(key, after));
    return after;
  }

  private functionNamed(node: Lua.Node): Lua.FunctionDeclaration | undefined {
    const value = node.type === 'Identifier' ? this.bindings.onlyValueOf(node.name) : undefined;
    return value?.type === 'FunctionDeclaration' ? value : undefined;
  }
}

export function lintGlobals(
  chunk: Lua.Chunk,
  entry: Lua.FunctionDeclaration | undefined,
  known: KnownNames,
): LintFinding[] {
  const assigned = walk(chunk)
    .flatMap(({ node }) => assignedBy(node))
    .filter(isGlobal);
  const bindings = new Assignments(chunk);
  const early = new EarlyReads(chunk, bindings);
  const loaded = follow(chunk.body, new Set(), early);
  if (entry) early.call(entry, loaded);

  const finding = (node: Lua.Identifier, problem: string): LintFinding => ({
    check: 'global',
    node,
    message: `${node.name} ${problem}`,
    hint: `declare it with \`local ${node.name}\``,
  });
  const leaks = early.reads.filter(
    ({ name }) => !known.has(name) && assigned.some((each) => each.name === name),
  );
  return [
    ...leaks.map((node) =>
      finding(
        node,
        "is global and can be read before it is set, so it may hold another object's value",
      ),
    ),
    ...assigned
      .filter((node) => known.has(node.name) && !keepsItsValue(bindings, node))
      .map((node) =>
        finding(node, "is one of Lua's own globals, and the scripts that run later lose it"),
      ),
  ];
}
