// Parses a script with luaparse, adjusted to Karmada's grammar.
import luaparse, { type Chunk, type FunctionDeclaration, type Node, type Token } from 'luaparse';
import { newerSyntax } from './hints.ts';
import { ScriptError } from './script-error.ts';

export type Range = readonly [start: number, end: number];

export interface ParsedScript {
  chunk: Chunk;
  /** Without comments. */
  tokens: Token[];
  functions: FunctionDeclaration[];
}

export const TOKEN = { end: 1, string: 2, keyword: 4, name: 8, number: 16, vararg: 256 };

// 5.2 is the oldest grammar with `goto`.
const GRAMMAR = { luaVersion: '5.2', ranges: true, scope: true, comments: true } as const;
const NOT_SYNTAX = new Set(['range', 'comments', 'globals']);
const MAY_FOLLOW_BREAK = new Set(['end', 'else', 'elseif', 'until', '<eof>']);

export function rangeOf(node: Node): Range {
  return (node as Node & { range: Range }).range;
}

export function isLocal(node: Node): boolean {
  return 'isLocal' in node && node.isLocal === true;
}

export function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  for (const field in node) {
    const value: unknown = node[field as keyof Node];
    if (typeof value !== 'object' || value === null || NOT_SYNTAX.has(field)) continue;
    if (!Array.isArray(value)) children.push(value as Node);
    else for (const child of value) children.push(child as Node);
  }
  return children;
}

/** Karmada accepts any escape and luaparse does not, so they are hidden from it. */
function maskEscapes(text: string): string {
  return text.replace(/\\([^])/g, (escape, next: string) =>
    /["'\\\r\n]/.test(next) ? escape : `\x7f${next}`,
  );
}

/** Parses a script by Karmada's grammar: Lua 5.1 with `goto`. */
export function parseScript(text: string): ParsedScript {
  const masked = maskEscapes(text);
  const functions: FunctionDeclaration[] = [];
  const onCreateNode = (node: Node) => {
    if (node.type === 'FunctionDeclaration') functions.push(node);
  };
  let chunk: Chunk;
  try {
    chunk = luaparse.parse(masked, { ...GRAMMAR, onCreateNode });
  } catch (error) {
    throw syntaxError(error, text);
  }
  const lexer = luaparse.parse(masked, { ...GRAMMAR, wait: true });
  const tokens = [lexer.lex()];
  while (tokens.at(-1)?.type !== TOKEN.end) tokens.push(lexer.lex());
  refuseNewerTokens(tokens, text);
  return { chunk, tokens, functions };
}

/** Where the comments are, as far as the script can be read. */
export function commentsIn(text: string): Range[] {
  const comments: Range[] = [];
  const onCreateNode = (node: Node) => {
    if (node.type === 'Comment') comments.push(rangeOf(node));
  };
  try {
    const lexer = luaparse.parse(maskEscapes(text), {
      ...GRAMMAR,
      luaVersion: '5.3',
      wait: true,
      onCreateNode,
    });
    while (lexer.lex().type !== TOKEN.end);
  } catch {
    // The comments before a broken token are still worth knowing.
  }
  return comments;
}

function syntaxError(error: unknown, text: string): ScriptError {
  if (error instanceof RangeError) return new ScriptError('the script is nested too deeply');
  if (!(error instanceof Error)) throw error;
  const offset = 'index' in error && typeof error.index === 'number' ? error.index : undefined;
  const newer = offset === undefined ? undefined : newerSyntax(text, offset);
  if (newer) return new ScriptError(newer.message, offset, newer.hint);
  const message = error.message.replace(/^\[\d+:\d+\] /, '').replaceAll('\x7f', '\\');
  return new ScriptError(`syntax error: ${message}`, offset);
}

function refuseNewerTokens(tokens: Token[], text: string): void {
  tokens.forEach((token, index) => {
    const start = token.range[0];
    if (token.type === TOKEN.number && /^0x.*[.p]/i.test(text.slice(...token.range))) {
      const hint = 'write the number in decimal';
      throw new ScriptError("Karmada's Lua 5.1 has no hexadecimal fractions", start, hint);
    }
    if (token.type !== TOKEN.keyword || token.value !== 'break') return;
    const next = tokens[tokens[index + 1]?.value === ';' ? index + 2 : index + 1];
    if (next && !MAY_FOLLOW_BREAK.has(next.value)) {
      const hint = 'remove what follows it, or write `do break end`';
      throw new ScriptError("in Karmada's Lua 5.1, `break` must end its block", start, hint);
    }
  });
}
