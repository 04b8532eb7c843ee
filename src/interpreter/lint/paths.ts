// Follows a script in the order in which it runs, and keeps what is true on every way to each place.
import type * as Lua from 'luaparse';
import { childrenOf } from '../lua/parse.ts';

/** A fact, once learnt, stays true. So one pass through a loop is enough. */
export type Facts = ReadonlySet<string>;

export interface Observer {
  /** Called once the expression's operands are evaluated. A function's body is not entered. */
  evaluated(node: Lua.Node, facts: Facts): Facts;
  assigned(target: Lua.Node, facts: Facts): Facts;
  /** What follows from a condition's outcome. `and`, `or`, `not` and comparisons are already taken apart. */
  tested?(condition: Lua.Node, outcome: boolean, facts: Facts): Facts;
  /** The same for a comparison, as it is written. */
  compared?(comparison: Lua.BinaryExpression, outcome: boolean, facts: Facts): Facts;
  /** What follows from there being a round of the loop. */
  entered?(loop: ForLoop, facts: Facts): Facts;
  /** What follows from the loop having run out, given what is true after each round. */
  exhausted?(afterRound: Facts, facts: Facts): Facts;
}

export type ForLoop = Lua.ForGenericStatement | Lua.ForNumericStatement;

/** Undefined at a place that cannot be reached. */
type Reached = Facts | undefined;

export const withFacts = (facts: Facts, ...more: string[]): Facts => new Set([...facts, ...more]);

function common(ways: Reached[]): Reached {
  const [first, ...others] = ways.filter((way) => way !== undefined);
  return first && new Set([...first].filter((fact) => others.every((way) => way.has(fact))));
}

export const isFalsy = (node: Lua.Node) =>
  node.type === 'NilLiteral' || (node.type === 'BooleanLiteral' && !node.value);

/** What a comparison's outcome tells of whether its subject is there. */
function presenceIn({ left, right, operator }: Lua.BinaryExpression, outcome: boolean) {
  const [subject, other] = left.type.endsWith('Literal') ? [right, left] : [left, right];
  const isEqual = outcome === (operator === '==');
  const isEquality = operator === '==' || operator === '~=';
  const isPresent = !isEquality || isEqual !== isFalsy(other);
  return isPresent || isFalsy(other) ? { subject, isPresent } : undefined;
}

export function assume(test: Lua.Node, outcome: boolean, facts: Facts, observer: Observer): Facts {
  if (test.type === 'UnaryExpression' && test.operator === 'not') {
    return assume(test.argument, !outcome, facts, observer);
  }
  if (test.type === 'BinaryExpression') {
    const told = presenceIn(test, outcome);
    const known = observer.compared?.(test, outcome, facts) ?? facts;
    return told ? assume(told.subject, told.isPresent, known, observer) : known;
  }
  if (test.type !== 'LogicalExpression') return observer.tested?.(test, outcome, facts) ?? facts;
  const goesOn = test.operator === 'and';
  if (!goesOn && isFalsy(test.right)) return assume(test.left, outcome, facts, observer);
  const byRight = assume(test.right, outcome, assume(test.left, goesOn, facts, observer), observer);
  if (outcome === goesOn) return byRight;
  return common([byRight, assume(test.left, outcome, facts, observer)]) ?? facts;
}

class Follower {
  readonly returns: Reached[] = [];
  private readonly observer: Observer;
  private readonly jumps = new Map<string, Reached[]>();
  private breaks: Reached[] = [];

  constructor(observer: Observer) {
    this.observer = observer;
  }

  block(body: Lua.Statement[], start: Reached): Reached {
    let facts = start;
    for (const statement of body) {
      if (statement.type === 'LabelStatement') {
        facts = common([facts, ...(this.jumps.get(statement.label.name) ?? [])]);
        this.jumps.delete(statement.label.name);
      } else if (facts) {
        facts = this.statement(statement, facts);
      }
    }
    return facts;
  }

  private statement(node: Lua.Statement, facts: Facts): Reached {
    switch (node.type) {
      case 'LocalStatement':
        return this.expressions(node.init, facts);
      case 'AssignmentStatement':
        return this.assign(node.variables, this.expressions(node.init, facts));
      case 'FunctionDeclaration':
        return this.assign(node.identifier ? [node.identifier] : [], this.expression(node, facts));
      case 'CallStatement':
        return this.call(node.expression, facts);
      case 'ReturnStatement':
        this.returns.push(this.expressions(node.arguments, facts));
        return undefined;
      case 'BreakStatement':
        this.breaks.push(facts);
        return undefined;
      case 'GotoStatement':
        this.jumps.set(node.label.name, [...(this.jumps.get(node.label.name) ?? []), facts]);
        return undefined;
      case 'DoStatement':
        return this.block(node.body, facts);
      case 'IfStatement':
        return this.branches(node, facts);
      default:
        return this.loop(node, facts);
    }
  }

  private call(node: Lua.CallStatement['expression'], facts: Facts): Reached {
    const after = this.expression(node, facts);
    const callee = node.base.type === 'Identifier' ? node.base.name : '';
    const [claim] = callee === 'assert' && node.type === 'CallExpression' ? node.arguments : [];
    if (claim) return assume(claim, true, after, this.observer);
    return callee === 'error' ? undefined : after;
  }

  private branches({ clauses }: Lua.IfStatement, start: Facts): Reached {
    const ends: Reached[] = [];
    let rest: Reached = start;
    for (const clause of clauses) {
      const [taken, passed]: Reached[] =
        clause.type === 'ElseClause' ? [rest] : this.fork(clause.condition, rest);
      ends.push(this.block(clause.body, taken));
      rest = passed;
    }
    return common([...ends, rest]);
  }

  private loop(node: Lua.Statement, start: Facts): Reached {
    const outer = this.breaks;
    this.breaks = [];
    let end: Reached = start;
    if (node.type === 'WhileStatement') {
      const [entered, skipped] = this.fork(node.condition, start);
      this.block(node.body, entered);
      end = skipped;
    } else if (node.type === 'RepeatStatement') {
      [end] = this.fork(node.condition, this.block(node.body, start));
    } else if (node.type === 'ForGenericStatement') {
      end = this.rounds(node, this.expressions(node.iterators, start));
    } else if (node.type === 'ForNumericStatement') {
      const bounds = [node.start, node.end, ...(node.step ? [node.step] : [])];
      end = this.rounds(node, this.expressions(bounds, start));
    }
    const ends = [end, ...this.breaks];
    this.breaks = outer;
    return common(ends);
  }

  private rounds(loop: ForLoop, start: Facts): Reached {
    const afterRound = this.block(loop.body, this.observer.entered?.(loop, start) ?? start);
    if (loop.type === 'ForNumericStatement' && alwaysRuns(loop)) return afterRound;
    return (afterRound && this.observer.exhausted?.(afterRound, start)) ?? start;
  }

  /** What is known if the condition holds, and if it does not. */
  private fork(condition: Lua.Node, facts: Reached): Reached[] {
    if (!facts) return [];
    const after = this.expression(condition, facts);
    return [true, false].map((outcome) =>
      condition.type === 'BooleanLiteral' && condition.value !== outcome
        ? undefined
        : assume(condition, outcome, after, this.observer),
    );
  }

  private assign(targets: Lua.Node[], start: Facts): Facts {
    return targets.reduce((facts, target) => {
      const ready = target.type === 'Identifier' ? facts : this.expression(target, facts);
      return this.observer.assigned(target, ready);
    }, start);
  }

  private expressions(nodes: Lua.Node[], start: Facts): Facts {
    return nodes.reduce((facts, node) => this.expression(node, facts), start);
  }

  private expression(node: Lua.Node, facts: Facts): Facts {
    if (node.type !== 'LogicalExpression') {
      return this.observer.evaluated(node, this.expressions(operandsOf(node), facts));
    }
    const left = this.expression(node.left, facts);
    this.expression(node.right, assume(node.left, node.operator === 'and', left, this.observer));
    return left;
  }
}

function alwaysRuns({ start, end, step }: Lua.ForNumericStatement): boolean {
  const isFixed = !step && start.type === 'NumericLiteral' && end.type === 'NumericLiteral';
  return isFixed && start.value <= end.value;
}

function operandsOf(node: Lua.Node): Lua.Node[] {
  if (node.type === 'FunctionDeclaration') return [];
  if (node.type === 'MemberExpression') return [node.base];
  return node.type === 'TableKeyString' ? [node.value] : childrenOf(node);
}

/** Gives what is true whenever the body has run. */
export function follow(body: Lua.Statement[], start: Facts, observer: Observer): Facts {
  const follower = new Follower(observer);
  const end = follower.block(body, start);
  return common([end, ...follower.returns]) ?? start;
}
