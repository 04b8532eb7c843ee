// Rewrites a script so that Lua 5.4 runs it as Karmada's Lua 5.1 would. The helpers that the
// result calls are in runtime/karmada.lua.
import type * as Lua from 'luaparse';
import { Edits } from './edits.ts';
import type { Lines } from './lines.ts';
import { quote } from './literals.ts';
import { childrenOf, isLocal, parseScript, rangeOf } from './parse.ts';

const HELPERS = '__karmada';
const MAX_NAME_LENGTH = 60;

interface Translation {
  text: string;
  lines: Lines;
  edits: Edits;
  entry: string;
  /** The last part of each name under which the script declares a function. */
  ownFunctions: Set<string | undefined>;
}

interface FunctionScope {
  isEntry: boolean;
  locals: Set<string>;
}

/** With `counts`, each statement reports that it is reached. */
export function translate(text: string, lines: Lines, entry: string, counts: boolean): string {
  const { chunk, tokens, functions } = parseScript(text);
  const edits = new Edits(text, tokens);
  const ownFunctions = new Set(functions.map(({ identifier }) => lastName(identifier)));
  ownFunctions.delete(undefined);
  for (const node of counts ? countedNodes(chunk) : []) {
    const report = `${HELPERS}.reached(${rangeOf(node)[0]})`;
    if (node.type === 'ElseifClause') edits.replace(rangeOf(node), `elseif ${report} or`);
    else edits.wrap(rangeOf(node), `${report}; `);
  }
  visit(chunk, { isEntry: false, locals: new Set() }, { text, lines, edits, entry, ownFunctions });
  return `local ${HELPERS} = ... return function(...) ${edits.apply(lines)} end`;
}

function countedNodes(chunk: Lua.Chunk): Lua.Node[] {
  return [chunk, ...descendantsOf(chunk)]
    .flatMap((node): Lua.Node[] => [
      ...(node.type === 'ElseifClause' ? [node] : []),
      ...('body' in node ? node.body : []),
    ])
    .filter(({ type }) => type !== 'LabelStatement');
}

/** Where the statements that coverage counts begin. */
export function countedOffsets(chunk: Lua.Chunk): number[] {
  return countedNodes(chunk).map((node) => rangeOf(node)[0]);
}

function descendantsOf(node: Lua.Node, found: Lua.Node[] = []): Lua.Node[] {
  for (const child of childrenOf(node)) {
    found.push(child);
    descendantsOf(child, found);
  }
  return found;
}

function lastName(node: Lua.Node | null): string | undefined {
  if (node?.type === 'MemberExpression') return node.identifier.name;
  return node?.type === 'Identifier' ? node.name : undefined;
}

function visit(node: Lua.Node, outer: FunctionScope, translation: Translation): void {
  const scope = node.type === 'FunctionDeclaration' ? enterFunction(node, translation) : outer;
  rewrite(node, scope, translation);
  for (const child of childrenOf(node)) visit(child, scope, translation);
}

function rewrite(node: Lua.Node, scope: FunctionScope, translation: Translation): void {
  const { edits } = translation;
  switch (node.type) {
    case 'BinaryExpression':
      if (node.operator !== '..') break;
      for (const operand of [node.left, node.right]) {
        const isText = operand.type === 'BinaryExpression' && operand.operator === '..';
        if (!isText && operand.type !== 'StringLiteral') passThrough('text', operand, translation);
      }
      break;
    case 'UnaryExpression':
      if (node.operator !== '#') break;
      edits.replace(rangeOf(node), '');
      edits.wrap(rangeOf(node), `${HELPERS}.length(`, `, ${nameOf(node.argument, translation)})`);
      break;
    case 'ForNumericStatement':
      passThrough('bound', node.start, translation);
      passThrough('bound', node.end, translation);
      if (node.step) passThrough('step', node.step, translation);
      break;
    case 'TableCallExpression':
      edits.wrap(rangeOf(node.arguments), '(', ')');
      break;
    case 'TableConstructorExpression':
      rewriteTable(node, edits);
      break;
    case 'ReturnStatement':
      rewriteReturn(node, scope, translation);
      break;
    case 'LocalStatement':
      for (const { name } of node.variables) scope.locals.add(name);
      break;
    case 'AssignmentStatement':
      assignLocalsInTurn(node, scope, edits);
      break;
    default:
  }
}

/** A Lua literal that names a variable or field in an error message. */
function nameOf(node: Lua.Node, { text }: Translation): string {
  const spelling = text.slice(...rangeOf(node));
  const isNamed = ['Identifier', 'MemberExpression', 'IndexExpression'].includes(node.type);
  return isNamed && spelling.length <= MAX_NAME_LENGTH ? quote(spelling) : 'nil';
}

function passThrough(helper: string, node: Lua.Node, translation: Translation): void {
  translation.edits.wrap(rangeOf(node), `${HELPERS}.${helper}(`, `, ${nameOf(node, translation)})`);
}

function enterFunction(node: Lua.FunctionDeclaration, { edits, entry }: Translation) {
  const names = node.parameters.map(lastName).filter((name) => name !== undefined);
  let prologue = ` ${HELPERS}.enter();`;
  if (names.length < node.parameters.length) {
    // Lua 5.1 gives the table `arg` to a function that takes `...` and never mentions it.
    const body = node.body.flatMap((statement) => descendantsOf(statement));
    const usesDots = body.some(({ type }) => type === 'VarargLiteral');
    prologue += usesDots ? ' local arg;' : ` local arg = ${HELPERS}.varargs(...);`;
  }
  edits.wrap(edits.find(')', rangeOf(node)[0]), '', prologue);
  return { isEntry: lastName(node.identifier) === entry, locals: new Set(names) };
}

function rewriteTable(node: Lua.TableConstructorExpression, edits: Edits): void {
  const keyed = node.fields.filter((field) => field.type !== 'TableValue');
  const names = keyed.filter((field) => field.type === 'TableKeyString').map(({ key }) => key.name);
  if (names.length === keyed.length) {
    edits.wrap(rangeOf(node), `${HELPERS}.record(`, `, ${quote(names.join(' '))})`);
    return;
  }
  edits.wrap(rangeOf(node), `${HELPERS}.map(`, `, ${keyed.length})`);
  keyed.forEach((field, index) => {
    const keySlot = `[${-2 * index - 1}]`;
    const valueSlot = `[${-2 * index - 2}]`;
    if (field.type === 'TableKeyString') {
      edits.replace(rangeOf(field), `${keySlot} = ${quote(field.key.name)}, ${valueSlot}`);
    } else {
      edits.replace(rangeOf(field), `${keySlot} = (`);
      edits.replace(edits.find(']', rangeOf(field.key)[1]), `), ${valueSlot}`);
    }
  });
}

function rewriteReturn(node: Lua.ReturnStatement, scope: FunctionScope, translation: Translation) {
  const { edits, lines, ownFunctions } = translation;
  if (scope.isEntry) {
    edits.wrap(rangeOf(node), `${HELPERS}.returning(${lines.lineAt(rangeOf(node)[0])}); `);
  }
  // A tail call would lose the line of an error in a library function. One to the script's own
  // functions stays, because it must not count towards the call depth.
  const [only, second] = node.arguments;
  if (only && !second && only.type.endsWith('CallExpression') && 'base' in only) {
    if (!ownFunctions.has(lastName(only.base))) edits.wrap(rangeOf(only), `${HELPERS}.pass(`, ')');
  }
}

/** Karmada assigns to a function's own locals one by one, so that `a, b = b, a` is no swap. */
function assignLocalsInTurn(node: Lua.AssignmentStatement, scope: FunctionScope, edits: Edits) {
  const locals = node.variables
    .filter((variable) => variable.type === 'Identifier')
    .filter((variable) => isLocal(variable) && scope.locals.has(variable.name));
  if (locals.length !== node.variables.length || locals.length !== node.init.length) return;
  for (let index = 1; index < locals.length; index += 1) {
    const [previous, variable] = locals.slice(index - 1);
    const previousValue = node.init[index - 1];
    if (!previous || !variable || !previousValue) continue;
    edits.replace(edits.find(',', rangeOf(previous)[1]), '');
    edits.replace(rangeOf(variable), '');
    edits.replace(edits.find(',', rangeOf(previousValue)[1]), `; ${variable.name} =`);
  }
}
