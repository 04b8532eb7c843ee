// Lint about a status that is used before anything has shown that it is there.
import type * as Lua from 'luaparse';
import { rangeOf } from '../lua/parse.ts';
import type { Operation } from '../rules.ts';
import { Assignments, calleeName, isIndexing, ONLY_READ } from './assignments.ts';
import { sourceOfLoop, sourceOfOutcome, sourceOfTable } from './fallbacks.ts';
import { assume, follow, withFacts, type Facts, type ForLoop, type Observer } from './paths.ts';
import { walk, type LintFinding } from './walk.ts';

const NEED_A_TABLE = ['pairs', 'ipairs', 'next'];
const OF_ITEM = /^1\[\w+\]\.status$/;
const OF_EVERY_ITEM = '1[*].status';

/** Why the status at a path can be nil. Undefined if it cannot, or if the path is no status. */
type Absence = (path: string) => string | undefined;

function absenceIn(operation: Operation, startsWithStatus: boolean): Absence {
  const whenNew = startsWithStatus ? undefined : 'a new object has no status';
  return (path) => {
    if (operation === 'Retain' && path === '0.status') return 'the desired object has no status';
    if (path === (operation === 'Retain' ? '1.status' : '0.status')) return whenNew;
    const isOfItem = operation === 'AggregateStatus' && OF_ITEM.test(path);
    return isOfItem ? 'a member that has not reported has no status' : undefined;
  };
}

/** The facts are the paths that are not nil. */
class StatusUses implements Observer {
  readonly unguarded: { status: Lua.Node; reason: string }[] = [];
  private readonly bindings: Assignments;
  private readonly absence: Absence;
  /** What was known where each variable was set. A test of the variable may stand for that. */
  private readonly flags = new Map<string, Facts>();
  private readonly expanding = new Set<string | Lua.Node>();

  constructor(entry: Lua.FunctionDeclaration, absence: Absence) {
    this.bindings = new Assignments(entry, entry);
    this.absence = absence;
  }

  evaluated(node: Lua.Node, facts: Facts): Facts {
    if (node.type === 'CallExpression') return this.called(node, facts);
    return isIndexing(node) ? this.used(node.base, facts) : facts;
  }

  assigned(target: Lua.Node, facts: Facts): Facts {
    if (target.type !== 'Identifier') return this.withPresent(target, facts);
    this.flags.set(target.name, withFacts(facts, ...(this.flags.get(target.name) ?? [])));
    return facts;
  }

  tested(test: Lua.Node, outcome: boolean, facts: Facts): Facts {
    const known = outcome ? this.withHolder(test, this.withPresent(test, facts)) : facts;
    if (test.type !== 'Identifier' || this.expanding.has(test.name)) return known;
    const flagged = withFacts(known, ...(this.flags.get(test.name) ?? []));
    const value = this.bindings.onlyValueOf(test.name);
    if (!value) return flagged;
    this.expanding.add(test.name);
    const implied = assume(value, outcome, outcome ? flagged : known, this);
    this.expanding.delete(test.name);
    return implied;
  }

  compared(comparison: Lua.BinaryExpression, outcome: boolean, facts: Facts): Facts {
    return this.withTrue(sourceOfOutcome(comparison, outcome, this.bindings), facts);
  }

  entered(loop: ForLoop, facts: Facts): Facts {
    return this.withTrue(sourceOfLoop(loop, this.bindings), facts);
  }

  exhausted(afterRound: Facts, facts: Facts): Facts {
    const holdsOfEach = [...afterRound].some((path) => !facts.has(path) && OF_ITEM.test(path));
    return holdsOfEach ? withFacts(facts, OF_EVERY_ITEM) : facts;
  }

  private called({ base, arguments: given }: Lua.CallExpression, facts: Facts): Facts {
    const callee = calleeName(base);
    if (ONLY_READ.includes(callee)) return facts;
    if (given[0] && NEED_A_TABLE.includes(callee)) return this.used(given[0], facts);
    if (given[0] && callee === 'type') return this.withPresent(given[0], facts);
    // Another function is not followed, and may test or fill in what it is given or can see.
    const seen = [base, ...given].flatMap((each) => this.partsOfFunction(each));
    const paths = [...given, ...seen].flatMap((each) => this.bindings.pathOf(each) ?? []);
    return withFacts(facts, ...paths.flatMap((path) => [path, `${path}.status`]));
  }

  private partsOfFunction(node: Lua.Node): Lua.Node[] {
    const value = node.type === 'Identifier' ? this.bindings.onlyValueOf(node.name) : node;
    return value?.type === 'FunctionDeclaration' ? walk(value).map((visit) => visit.node) : [];
  }

  private used(table: Lua.Node, facts: Facts): Facts {
    const path = this.bindings.pathOf(table);
    if (!path || facts.has(path)) return facts;
    const reason = this.absence(path);
    if (!reason || (OF_ITEM.test(path) && facts.has(OF_EVERY_ITEM))) return facts;
    this.unguarded.push({ status: table, reason });
    return withFacts(facts, path);
  }

  /** A field that is found in `a or {}` shows that `a` is there. */
  private withHolder(field: Lua.Node, facts: Facts): Facts {
    if (!isIndexing(field)) return facts;
    const source = sourceOfTable(field.base, this.bindings);
    return source ? this.withTrue(source, facts) : this.withHolder(field.base, facts);
  }

  /** A name may be defined by itself, as in `local items = items or {}`. */
  private withTrue(node: Lua.Node | undefined, facts: Facts): Facts {
    if (!node || this.expanding.has(node)) return facts;
    this.expanding.add(node);
    const implied = assume(node, true, facts, this);
    this.expanding.delete(node);
    return implied;
  }

  private withPresent(node: Lua.Node, facts: Facts): Facts {
    return withFacts(facts, ...this.possiblePaths(node));
  }

  /** A test of a name that stands for several things counts for each of them. */
  private possiblePaths(node: Lua.Node): string[] {
    const path = this.bindings.pathOf(node);
    if (path) return [path];
    if (node.type === 'MemberExpression') {
      return this.possiblePaths(node.base).map((base) => `${base}.${node.identifier.name}`);
    }
    return (node.type === 'Identifier' ? this.bindings.of(node.name) : []).flatMap((binding) =>
      binding.type === 'value' ? (this.bindings.pathOf(binding.node) ?? []) : [],
    );
  }
}

export function lintStatusUses(
  entry: Lua.FunctionDeclaration,
  text: string,
  operation: Operation,
  startsWithStatus: boolean,
): LintFinding[] {
  const uses = new StatusUses(entry, absenceIn(operation, startsWithStatus));
  follow(entry.body, new Set(), uses);
  return uses.unguarded.map(({ status, reason }) => {
    const written = text.slice(...rangeOf(status));
    return {
      check: 'status',
      node: status,
      message: `the rule fails where ${written} is nil, and ${reason}`,
      hint: `test \`${written} ~= nil\` first`,
    };
  });
}
