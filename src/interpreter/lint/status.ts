// Lint about a status that is used before anything has shown that it is there.
import type * as Lua from 'luaparse';
import { rangeOf } from '../lua/parse.ts';
import type { Operation } from '../rules.ts';
import { Bindings, isIndexing } from './bindings.ts';
import { assume, follow, withFacts, type Facts, type Observer } from './paths.ts';
import type { Finding } from './walk.ts';

const NEED_A_TABLE = ['pairs', 'ipairs', 'next'];

/** Why the status at a path can be nil. Undefined if it cannot, or if the path is no status. */
type Absence = (path: string) => string | undefined;

function absenceIn(operation: Operation, startsWithStatus: boolean): Absence {
  const whenNew = startsWithStatus ? undefined : 'a new object has no status';
  return (path) => {
    if (operation === 'Retain' && path === '0.status') return 'the desired object has no status';
    if (path === (operation === 'Retain' ? '1.status' : '0.status')) return whenNew;
    const isOfItem = operation === 'AggregateStatus' && /^1\[\w+\]\.status$/.test(path);
    return isOfItem ? 'a member that has not reported has no status' : undefined;
  };
}

/** The facts are the paths that are not nil. */
class StatusUses implements Observer {
  readonly unguarded: { status: Lua.Node; reason: string }[] = [];
  private readonly bindings: Bindings;
  private readonly absence: Absence;
  /** What was known where each variable was set. A test of the variable may stand for that. */
  private readonly flags = new Map<string, Facts>();
  private readonly expanding = new Set<string>();

  constructor(entry: Lua.FunctionDeclaration, absence: Absence) {
    this.bindings = new Bindings(entry, entry);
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
    const value = this.bindings.onlyValueOf(test.name);
    if (!value) return withFacts(known, ...(this.flags.get(test.name) ?? []));
    this.expanding.add(test.name);
    const implied = assume(value, outcome, known, this);
    this.expanding.delete(test.name);
    return implied;
  }

  private called({ base, arguments: given }: Lua.CallExpression, facts: Facts): Facts {
    const callee = base.type === 'Identifier' ? base.name : '';
    if (callee === 'print') return facts;
    if (given[0] && NEED_A_TABLE.includes(callee)) return this.used(given[0], facts);
    // Another function is not followed, and may test or fill in what it is given.
    const paths = given.flatMap((each) => this.bindings.pathOf(each) ?? []);
    return withFacts(facts, ...paths.flatMap((path) => [path, `${path}.status`]));
  }

  private used(table: Lua.Node, facts: Facts): Facts {
    const path = this.bindings.pathOf(table);
    const reason = path && !facts.has(path) && this.absence(path);
    if (!reason) return facts;
    this.unguarded.push({ status: table, reason });
    return withFacts(facts, path);
  }

  /** A field that is found in `a or {}` shows that `a` is there. */
  private withHolder(field: Lua.Node, facts: Facts): Facts {
    if (!isIndexing(field)) return facts;
    const { base } = field;
    const holder = base.type === 'Identifier' ? this.bindings.onlyValueOf(base.name) : base;
    const isFallback =
      holder?.type === 'LogicalExpression' &&
      holder.operator === 'or' &&
      holder.right.type === 'TableConstructorExpression' &&
      holder.right.fields.length === 0;
    return isFallback ? this.withPresent(holder.left, facts) : this.withHolder(base, facts);
  }

  private withPresent(node: Lua.Node, facts: Facts): Facts {
    const path = this.bindings.pathOf(node);
    return path ? withFacts(facts, path) : facts;
  }
}

export function lintStatusUses(
  entry: Lua.FunctionDeclaration,
  text: string,
  operation: Operation,
  startsWithStatus: boolean,
): Finding[] {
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
